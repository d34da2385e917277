// Answers from an upstream, behind the project guard.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { cloudOfRequest, clusterIn, trafficRulesOf } from '../clouds/clouds.ts';
import type { KubernetesCluster } from '../model/cloud.ts';
import { TestFailure } from '../model/errors.ts';
import { asOwnError, errorResponse, type Handler, type HttpRequest, type HttpResponse } from '../model/exchange.ts';
import { sharedBytes } from '../text/large.ts';
import type { ProjectGuard } from './guard.ts';
import type { Responder } from './responder.ts';
import { type Line, type Upstream, UpstreamError } from './upstream.ts';

/** A provider sleeps 10 s after an unfinished poll. Holding the poll and asking again sooner saves most of that. */
const FIRST_POLL_PAUSE_MS = 50;
const LONGEST_POLL_PAUSE_MS = 3000;
/** A held poll is sent with the token that it came with, and Go's oauth2 renews one only 10 s before it expires. */
const LONGEST_HOLD_MS = 7000;

export interface Forwarding {
  upstream: Upstream;
  /** What `answering` gives. */
  ask: Handler;
  /** Absent for imported traffic, whose projects are those of somebody else's recording. */
  guard: ProjectGuard | undefined;
  scrubber: Scrubber;
  onWait(activity: string): void;
}

/** A request was sent, or may have been, and no answer to it could be read. */
export class UnansweredFailure extends TestFailure {}

function describeDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${seconds % 60}s`;
}

const ownError = (status: number, message: string): HttpResponse => asOwnError(errorResponse(status, message));

/** By host, the Kubernetes clusters that the upstream's answers have described. */
export type Clusters = Map<string, KubernetesCluster>;

async function sendNotingClusters(request: HttpRequest, line: Line, clusters: Clusters): Promise<HttpResponse> {
  const { host } = new URL(request.url);
  const addressed = clusters.get(host);
  const certificate = addressed?.vouchedHosts.includes(host) ? addressed.certificate : undefined;
  const authority = certificate && Buffer.from(certificate, 'base64').toString();
  const response = await line(trafficRulesOf(request).translation.forUpstream(request), authority);
  const described = clusterIn({ request, response });
  if (described) for (const it of described.hosts) clusters.set(it, described);
  return { ...response, body: sharedBytes(response.body) };
}

/** Turns the errors of the network into a 503 where asking again may help, and otherwise into an UnansweredFailure. */
export const answering =
  (line: Line, clusters: Clusters): Handler =>
  async (request) => {
    try {
      return await sendNotingClusters(request, line, clusters);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      // The provider retries a 503, as it would have retried the broken connection.
      if (error.isTransient) return ownError(503, `tfvcr: ${error.message}`);
      throw error.mayHaveArrived
        ? new UnansweredFailure('terraform', error.message)
        : new TestFailure('terraform', error.message);
    }
  };

export function forwardTo({ upstream, ask, guard, scrubber, onWait }: Forwarding): Responder {
  const firstPolledAt = new Map<string, number>();
  let waiting = new AbortController();

  async function askUntilDone(request: HttpRequest): Promise<HttpResponse> {
    const { signal } = waiting;
    const holdUntil = Date.now() + LONGEST_HOLD_MS;
    let response = await ask(request);
    for (let pause = FIRST_POLL_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_POLL_PAUSE_MS)) {
      // An interrupted provider goes on retrying, and would be killed before Terraform has saved its state.
      if (signal.aborted && response.status === 429) return ownError(400, 'tfvcr stopped waiting');
      const operation = cloudOfRequest(request)?.describeWait({ request, response });
      if (operation === undefined || Date.now() + pause > holdUntil) return response;
      const since = firstPolledAt.get(request.url) ?? Date.now();
      firstPolledAt.set(request.url, since);
      onWait(`waiting ${describeDuration(Date.now() - since)} for ${operation}`);
      await sleep(pause, undefined, { signal }).catch(() => {});
      if (signal.aborted) return ownError(400, `tfvcr stopped waiting for ${operation}`);
      const next = await ask(request);
      // The token has ended early. The provider polls again with a new one.
      if (next.status === 401) return response;
      response = next;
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
      const objection = await guard?.objectionTo(request);
      if (objection) throw new TestFailure('refused', objection);
      const response = await askUntilDone(request);
      guard?.observe({ request, response });
      const { translation } = trafficRulesOf(request);
      scrubber.learnExchange({ request, response: translation.readableResponse({ request, response }) });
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
