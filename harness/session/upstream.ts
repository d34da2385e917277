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

/** The upstream could not be asked. Unless it is transient, asking again would not help. */
export class UpstreamError extends Error {
  readonly isTransient: boolean;

  constructor(message: string, isTransient: boolean) {
    super(message);
    this.isTransient = isTransient;
  }
}

/** `choice` is what `--upstream` takes. */
export function sourceOfUpstream(choice: string): CassetteSource {
  const word = choice.toLowerCase();
  if (word === 'cloud' || word === 'emulator') return word;
  if (/^https?:\/\//.test(word) && URL.canParse(choice)) return 'custom';
  throw new UsageError(`--upstream takes cloud, emulator or an http(s) URL, not "${choice}".`);
}

export async function openUpstream(choice: string, env: Environment): Promise<Upstream> {
  const source = sourceOfUpstream(choice);
  if (source === 'emulator') {
    const { createEmulator } = await import('../emulator/emulator.ts');
    return { source, open: () => createEmulator(), close: async () => {} };
  }
  const { openNetwork } = await import('./network.ts');
  return openNetwork(source === 'cloud' ? undefined : new URL(choice), env);
}
