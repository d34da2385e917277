// Where record and live send requests: the cloud, the embedded emulator, or a URL.
import type { Duplex } from 'node:stream';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import type { Handler } from '../model/exchange.ts';
import type { CassetteSource } from '../model/result.ts';

export interface Upstream {
  source: CassetteSource;
  /** For one test. The embedded emulator gives each a cloud of its own. */
  open(): Handler;
  /** A bare connection, for token traffic that the proxy cannot decrypt. Only the cloud has one. */
  tunnel?(host: string, port: number): Promise<Duplex>;
  close(): Promise<void>;
}

/** The upstream could not be asked. Unless it is `passing`, asking again would not help. */
export class UpstreamError extends Error {
  readonly isPassing: boolean;

  constructor(message: string, isPassing: boolean) {
    super(message);
    this.isPassing = isPassing;
  }
}

/** `choice` is what `--upstream` takes. */
export async function openUpstream(choice: string, user: Environment): Promise<Upstream> {
  if (choice.toLowerCase() === 'emulator') {
    const { createEmulator } = await import('../emulator/emulator.ts');
    return { source: 'emulator', open: () => createEmulator(), close: async () => {} };
  }
  const isCloud = choice.toLowerCase() === 'cloud';
  if (!isCloud && !(/^https?:\/\//i.test(choice) && URL.canParse(choice))) {
    throw new UsageError(`--upstream takes cloud, emulator or an http(s) URL, not "${choice}".`);
  }
  const { openNetwork } = await import('./network.ts');
  return openNetwork(isCloud ? undefined : new URL(choice), user);
}
