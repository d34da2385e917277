// Verifies a destroy on the wire: reads each resource that the test may have left, and expects it to be gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import { TestFailure } from '../model/errors.ts';
import { errorResponse, type HttpRequest, type HttpResponse, isSuccess } from '../model/exchange.ts';
import { credentialsOf } from './own-requests.ts';
import type { Recorder } from './recorder.ts';
import { type Suspect, suspectsAmong } from './suspects.ts';

/** How long a real cloud gets to agree with itself. */
const PATIENCE_MS = {
  /** A deleted resource can be read for a while, and a busy API gives no answer. */
  untilGone: 60_000,
  /** A create whose answer was lost may still be on its way. */
  untilMade: 10_000,
  untilOtherAnswer: 3000,
};
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;

/** A resource that is not known to be gone after the destroy. */
export interface Survivor extends Suspect {
  /** Its path, such as `/v1/projects/p/locations/l/clusters/tf-test-a`. */
  name: string;
  /** Of the read. Anything but a success means that it is not known whether the resource exists. */
  status: number;
}

/** With the newest credentials that the provider has sent to that cloud, since a token may last only minutes. */
function requestFor({ calls }: Recorder, method: string, url: string): HttpRequest {
  const request = { method, url, headers: {}, body: Buffer.alloc(0) };
  const cloud = cloudOfRequest(request);
  const latest = calls.findLast((call) =>
    cloud ? cloudOfRequest(call.request) === cloud : new URL(call.request.url).host === new URL(url).host,
  )?.request;
  // Which headers sign in to an API that tfvcr has no rules for is not known, so all are sent again.
  return { ...request, headers: latest && cloud ? credentialsOf(latest) : (latest?.headers ?? {}) };
}

/** Past the recorder, since a replay makes nothing that it would have to look for. */
async function send({ responder }: Recorder, request: HttpRequest): Promise<HttpResponse> {
  try {
    return await responder.answer(request);
  } catch (error) {
    if (!(error instanceof TestFailure)) throw error;
    return errorResponse(400, error.message);
  }
}

const isGone = (read: HttpRequest, response: HttpResponse, suspect: Pick<Suspect, 'isDeleteAccepted'>): boolean =>
  cloudOfRequest(read)?.isGone(response, suspect) ?? [404, 410].includes(response.status);

const isBusy = (request: HttpRequest, response: HttpResponse): boolean =>
  !isSuccess(response) && trafficRulesOf(request).isTransient({ request, response });

/** Until when another read may still give another answer than this one. */
function patienceEnd(suspect: Suspect, read: HttpRequest, response: HttpResponse, startedAt: number): number {
  if (isGone(read, response, suspect)) return (suspect.unclearAt ?? 0) + PATIENCE_MS.untilMade;
  if (isBusy(read, response)) return startedAt + PATIENCE_MS.untilGone;
  if (!isSuccess(response)) return startedAt + PATIENCE_MS.untilOtherAnswer;
  // Of an API that tfvcr has no rules for, it is not known that a DELETE removes what a GET reads.
  const patience = cloudOfRequest(read) ? PATIENCE_MS.untilGone : PATIENCE_MS.untilOtherAnswer;
  return suspect.isDeleteAccepted ? startedAt + patience : startedAt;
}

async function check(suspect: Suspect, recorder: Recorder): Promise<Survivor[]> {
  const read = requestFor(recorder, 'GET', suspect.url);
  const startedAt = Date.now();
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const response = await send(recorder, read);
    const timeLeft = recorder.responder.isRemote ? patienceEnd(suspect, read, response, startedAt) - Date.now() : 0;
    if (timeLeft <= 0) {
      const survivor = { ...suspect, name: new URL(suspect.url).pathname, status: response.status };
      return isGone(read, response, suspect) ? [] : [survivor];
    }
    await sleep(Math.min(pause, timeLeft));
  }
}

/** In the order in which they were made. `suspects` is asked once every write has its answer. */
export async function findSurvivors(
  recorder: Recorder,
  suspects = (): Suspect[] => suspectsAmong(recorder.calls),
): Promise<Survivor[]> {
  await recorder.settle();
  const found = await Promise.all(suspects().map((suspect) => check(suspect, recorder)));
  return found.flat();
}

/** Deletes what Terraform lost track of, and waits until it is gone. False where that did not work. */
async function remove({ url }: Survivor, recorder: Recorder, signal: AbortSignal): Promise<boolean> {
  const read = requestFor(recorder, 'GET', url);
  const request = { ...read, method: 'DELETE' };
  let acceptedAt: number | undefined;
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const answer = await send(recorder, read);
    if (isGone(read, answer, { isDeleteAccepted: acceptedAt !== undefined })) return true;
    if (!isSuccess(answer) && !isBusy(read, answer)) return false;
    const isSettled = !trafficRulesOf(read).isTransient({ request: read, response: answer });
    // The cloud took the delete, and nothing has come of it.
    if (acceptedAt !== undefined && isSettled && Date.now() > acceptedAt + PATIENCE_MS.untilGone) return false;
    if (acceptedAt === undefined) {
      const response = await send(recorder, request);
      // A network that is in use is refused as a busy cluster is, but waiting would not free it.
      const isInUse = /InUseBy/i.test(response.body.toString());
      if (isSuccess(response) || isGone(read, response, { isDeleteAccepted: false })) acceptedAt = Date.now();
      else if (isInUse || !isBusy(request, response)) return false;
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
  return false;
}

/** Deletes the survivors that the test made under a test name. Any other may have been there before the test. */
export async function removeStrays(
  survivors: readonly Survivor[],
  recorder: Recorder,
  signal: AbortSignal,
): Promise<{ removed: Survivor[]; remaining: Survivor[] }> {
  const removed: Survivor[] = [];
  const remaining: Survivor[] = [];
  // The last that was made goes first, since it may use the others.
  for (const survivor of survivors.toReversed()) {
    const isStray = survivor.isTestResource && survivor.status < 300 && !survivor.isDeleteAccepted;
    const isRemoved = isStray && (await remove(survivor, recorder, signal));
    (isRemoved ? removed : remaining).push(survivor);
  }
  return { removed, remaining };
}
