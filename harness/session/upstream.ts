// Where record and live send requests: the cloud, the embedded emulator, a URL, or go-vcr cassettes.
import type { Duplex } from 'node:stream';
import { CLOUDS, trafficRulesOf } from '../clouds/clouds.ts';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import { asOwnError, errorResponse, type Handler } from '../model/exchange.ts';
import type { CassetteSource } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';

const GO_VCR_PREFIX = 'go-vcr:';

export interface Stage {
  /** The test's Go code is looking for shared resources, before its first Terraform command. */
  isSettingUp: boolean;
}

export interface Upstream {
  source: CassetteSource;
  /** For one test. An embedded upstream gives each a cloud of its own. */
  open(test: TestId, stage?: Stage): Handler;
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

export async function openUpstream(choice: string, env: Environment): Promise<Upstream> {
  const source = sourceOfUpstream(choice);
  if (source === 'emulator') {
    const { createEmulator } = await import('../emulator/emulator.ts');
    return { source, open: () => createEmulator(), close: async () => {} };
  }
  if (source === 'imported') return openGoVcr(choice.slice(GO_VCR_PREFIX.length));
  const { openNetwork } = await import('./network.ts');
  return openNetwork(source === 'cloud' ? undefined : new URL(choice), env);
}

async function openGoVcr(path: string): Promise<Upstream> {
  const { openCassettes } = await import('../go-vcr/find.ts');
  const { NoAnswerError, Player } = await import('../go-vcr/player.ts');
  const cassetteOf = openCassettes(path);

  function open(test: TestId): Handler {
    const player = new Player(cassetteOf(test), trafficRulesOf);
    const warnings = new Set<string>();
    return async (request) => {
      const tokenCloud = CLOUDS.find((cloud) => cloud.isTokenRequest(request));
      if (tokenCloud) return tokenCloud.answerTokenRequest(request);
      try {
        return player.answer(request);
      } catch (error) {
        if (!(error instanceof NoAnswerError)) throw error;
        if (!trafficRulesOf(request).isRead(request)) throw new UpstreamError(error.message, false);
        // A provider that is newer than its cassette may make an optional read. Whether it needs the answer is its to say.
        const warning = `tfvcr: ${error.message}`;
        if (!warnings.has(warning)) console.error(warning);
        warnings.add(warning);
        return asOwnError(errorResponse(400, warning));
      }
    };
  }

  return { source: 'imported', open, close: async () => {} };
}
