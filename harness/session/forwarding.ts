// Answers from an upstream, behind the project guard.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { cloudOfRequest } from '../clouds/clouds.ts';
import { TestFailure } from '../model/errors.ts';
import { asOwnError, errorResponse, type Handler, type HttpRequest, type HttpResponse } from '../model/exchange.ts';
import type { ProjectGuard } from './guard.ts';
import type { Responder } from './responder.ts';
import { type Upstream, UpstreamError } from './upstream.ts';

/** A provider sleeps 10 s after an unfinished poll. Holding the poll and asking again sooner saves most of that. */
const POLL_PAUSES_MS = [50, 100, 200, 400, 800, 1500, 3000, 5000, 5000, 5000];
/** An operation that has taken this long is unlikely to end in the next moment. */
const SLOW_OPERATION_MS = 60_000;
const SLOW_POLL_PAUSE_MS = 5000;

export interface Forwarding {
  upstream: Upstream;
  send: Handler;
  /** Absent for an embedded upstream, where no write can do harm. */
  guard: ProjectGuard | undefined;
  scrubber: Scrubber;
  onWait(activity: string): void;
}

function describeDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${seconds % 60}s`;
}

const ownError = (status: number, message: string): HttpResponse => asOwnError(errorResponse(status, message));

export function forwardTo({ upstream, send, guard, scrubber, onWait }: Forwarding): Responder {
  const firstPolledAt = new Map<string, number>();
  let waiting = new AbortController();

  async function ask(request: HttpRequest): Promise<HttpResponse> {
    try {
      return await send(request);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      // The provider retries a 503, as it would have retried the broken connection.
      if (error.isTransient) return ownError(503, `tfvcr: ${error.message}`);
      throw new TestFailure('terraform', error.message);
    }
  }

  async function askUntilDone(request: HttpRequest): Promise<HttpResponse> {
    const { signal } = waiting;
    for (let polls = 0; ; polls++) {
      const response = await ask(request);
      // An interrupted provider goes on retrying, and would be killed before Terraform has saved its state.
      if (signal.aborted && response.status === 429) return ownError(400, 'tfvcr stopped waiting');
      const operation = cloudOfRequest(request)?.describeWait({ request, response });
      const pause = POLL_PAUSES_MS[polls];
      if (operation === undefined || pause === undefined) return response;
      const since = firstPolledAt.get(request.url) ?? Date.now();
      firstPolledAt.set(request.url, since);
      const waitedMs = Date.now() - since;
      onWait(`waiting ${describeDuration(waitedMs)} for ${operation}`);
      await sleep(waitedMs > SLOW_OPERATION_MS ? SLOW_POLL_PAUSE_MS : pause, undefined, { signal }).catch(() => {});
      if (signal.aborted) return ownError(400, `tfvcr stopped waiting for ${operation}`);
    }
  }

  async function askForToken(request: HttpRequest): Promise<HttpResponse> {
    try {
      return await ask(request);
    } catch (error) {
      if (!(error instanceof TestFailure)) throw error;
      // Whether a token is needed is the provider's to say: it only logs a failed identity lookup.
      return ownError(400, `tfvcr: ${error.message}`);
    }
  }

  return {
    isRemote: upstream.source !== 'emulator',
    async answer(request) {
      const objection = guard?.objectionTo(request);
      if (objection) throw new TestFailure('refused', objection);
      const response = await askUntilDone(request);
      guard?.observe({ request, response });
      scrubber.learnExchange({ request, response });
      return response;
    },
    async answerToken(request, cloud) {
      if (upstream.source === 'emulator') return cloud.answerTokenRequest(request);
      scrubber.learnTokenTraffic(request);
      const response = await askForToken(request);
      scrubber.learnTokenTraffic(response);
      return response;
    },
    tunnel: upstream.tunnel,
    enter() {
      waiting = new AbortController();
    },
    stopWaiting: () => waiting.abort(),
  };
}
