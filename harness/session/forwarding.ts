// Answers from an upstream, behind the project guard.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { cloudOfRequest } from '../clouds/clouds.ts';
import { messageOf, TestFailure } from '../model/errors.ts';
import { errorResponse, type Handler, type HttpRequest, type HttpResponse } from '../model/exchange.ts';
import type { ProjectGuard } from './guard.ts';
import type { Source } from './source.ts';
import { type Upstream, UpstreamError } from './upstream.ts';

/** A provider sleeps 10 s after an unfinished poll. Holding the poll and asking again sooner saves most of that. */
const POLL_PAUSES_MS = [50, 100, 200, 400, 800, 1500, 3000, 5000, 5000, 5000];

export interface Forwarding {
  upstream: Upstream;
  send: Handler;
  /** The embedded emulator needs none. */
  guard: ProjectGuard | undefined;
  scrubber: Scrubber;
  onWait(activity: string): void;
}

const describeDuration = (ms: number): string =>
  ms < 60_000 ? `${Math.floor(ms / 1000)}s` : `${Math.floor(ms / 60_000)}m${Math.floor((ms % 60_000) / 1000)}s`;

export function forwardTo({ upstream, send, guard, scrubber, onWait }: Forwarding): Source {
  const firstPolled = new Map<string, number>();
  let patience = new AbortController();

  async function ask(request: HttpRequest): Promise<HttpResponse> {
    try {
      return await send(request);
    } catch (error) {
      // The provider retries a 503, as it would have retried the broken connection.
      if (error instanceof UpstreamError && error.isPassing) return errorResponse(503, `tfvcr: ${error.message}`);
      throw new TestFailure('terraform', messageOf(error));
    }
  }

  async function askUntilDone(request: HttpRequest): Promise<HttpResponse> {
    const { signal } = patience;
    for (let polls = 0; ; polls++) {
      const response = await ask(request);
      // An interrupted provider goes on retrying, and would be killed before Terraform has saved its state.
      if (signal.aborted && response.status === 429) return errorResponse(400, 'tfvcr stopped waiting');
      const operation = cloudOfRequest(request)?.describeWait({ request, response });
      const pause = POLL_PAUSES_MS[polls];
      if (operation === undefined || pause === undefined) return response;
      const since = firstPolled.get(request.url) ?? Date.now();
      firstPolled.set(request.url, since);
      onWait(`waiting ${describeDuration(Date.now() - since)} for ${operation}`);
      await sleep(Date.now() - since > 60_000 ? 5000 : pause, undefined, { signal }).catch(() => {});
      if (signal.aborted) return errorResponse(400, `tfvcr stopped waiting for ${operation}`);
    }
  }

  return {
    isReal: upstream.source !== 'emulator',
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
      // Whether a token is needed is the provider's to say: it only logs a failed identity lookup.
      const response = await ask(request).catch((error: unknown) => errorResponse(400, `tfvcr: ${messageOf(error)}`));
      scrubber.learnTokenTraffic(response);
      return response;
    },
    tunnel: upstream.tunnel,
    enter() {
      patience = new AbortController();
    },
    hurry: () => patience.abort(),
  };
}
