// Where record and live send requests: the cloud, the embedded emulator, a URL, or go-vcr cassettes.
import type { Duplex } from 'node:stream';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import type { HttpRequest, HttpResponse } from '../model/exchange.ts';
import type { CassetteSource } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
import type { Programs } from '../terraform/install/programs.ts';

const GO_VCR_PREFIX = 'go-vcr:';

/** What a Go test does by itself, beside Terraform. A compiled test keeps it up to date. */
export interface GoCode {
  /** It has not come to its first Terraform command. */
  isSettingUp: boolean;
  /** Those that it has sent while no Terraform command ran. */
  requests: Set<HttpRequest>;
}

/** An upstream as one test has it. */
export interface Line {
  /** With `authority`, a CA in PEM, no other may vouch for the request's host. */
  (request: HttpRequest, authority?: string): Promise<HttpResponse>;
  /** For imported traffic: how the test has changed since that was recorded, apart from what `isChance` explains. */
  changesBeside?(isChance: (recorded: string, sent: string) => boolean): string[];
}

export interface Upstream {
  source: CassetteSource;
  /** For one test. An embedded upstream gives each a cloud of its own. */
  open(test: TestId, goCode?: GoCode): Line;
  /** A bare connection, for token traffic that the proxy cannot decrypt. Only the cloud has one. */
  tunnel?(host: string, port: number): Promise<Duplex>;
  close(): Promise<void>;
}

/** The upstream could not be asked. Unless it is transient, asking again would not help. */
export class UpstreamError extends Error {
  readonly isTransient: boolean;
  /** Whether the request may have taken effect all the same. */
  readonly mayHaveArrived: boolean;

  constructor(message: string, isTransient: boolean, mayHaveArrived = false) {
    super(message);
    this.isTransient = isTransient;
    this.mayHaveArrived = mayHaveArrived;
  }
}

/** Whether the upstream runs inside tfvcr, so that it needs no credentials and no write to it can do harm. */
export const isEmbedded = (source: CassetteSource): boolean => source === 'emulator' || source === 'imported';

/** `choice` is what `--upstream` takes. */
export function sourceOfUpstream(choice: string): CassetteSource {
  const word = choice.toLowerCase();
  if (word === 'cloud' || word === 'emulator') return word;
  if (/^https?:\/\//.test(word) && URL.canParse(choice)) return 'custom';
  if (word.startsWith(GO_VCR_PREFIX) && word !== GO_VCR_PREFIX) return 'imported';
  throw new UsageError(`--upstream takes cloud, emulator, an http(s) URL or go-vcr:PATH, not "${choice}".`);
}

export async function openUpstream(choice: string, env: Environment, programs: Programs): Promise<Upstream> {
  const source = sourceOfUpstream(choice);
  if (source === 'emulator') return (await import('./emulating.ts')).openEmulator(programs);
  if (source === 'imported') return (await import('./importing.ts')).openGoVcr(choice.slice(GO_VCR_PREFIX.length));
  const { openNetwork } = await import('./network.ts');
  return openNetwork(source === 'cloud' ? undefined : new URL(choice), env);
}
