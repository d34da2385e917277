// Verifies a destroy on the wire: reads each resource that the test made or deleted, and expects it to be gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import { type HttpRequest, type HttpResponse, isSuccess } from '../model/exchange.ts';
import { TEST_NAME_PREFIX } from '../model/test.ts';
import type { Call, Recorder } from './recorder.ts';

/** A real cloud may show a deleted resource a little longer, or be busy. */
const RECHECK_PAUSES_MS = [250, 500, 1000, 2000];
const LONGEST_RECHECK_MS = 30_000;
const LONGEST_PAUSE_MS = 10_000;

/** A resource that is not known to be gone after the destroy. */
export interface Survivor {
  /** Its path, such as `/v1/projects/p/locations/l/clusters/tf-test-a`. */
  name: string;
  /** Of the read. Anything but a success means that it is not known whether the resource exists. */
  status: number;
  read: HttpRequest;
  /** Made by this test under a test name, and never deleted by the provider. */
  isStray: boolean;
}

const isGone = (read: HttpRequest, response: HttpResponse): boolean =>
  cloudOfRequest(read)?.isGone(response) ?? [404, 410].includes(response.status);

/** Such as `…:getIamPolicy` or `…?tagging`, which read something beside the resource itself. */
const OTHER_ASPECT = /:[a-zA-Z]+(\?|$)|\?[a-zA-Z]+=?$/;
/** Such a signature holds for one request, so tfvcr cannot make a read of its own. */
const SIGNED = /^AWS4-/;

const canAskAgain = ({ method, url, headers }: HttpRequest): boolean =>
  method === 'GET' && !OTHER_ASPECT.test(url) && !SIGNED.test(headers.authorization ?? '');

/** The resources that the calls made or deleted, in the order in which they were made. */
function suspectsAmong(calls: readonly Call[]): Omit<Survivor, 'status'>[] {
  const resourceOf = (request: HttpRequest): string => trafficRulesOf(request).resourceOf(request);
  const gets = calls.filter(({ request }) => canAskAgain(request));
  const lastReads = new Map(gets.map(({ request }) => [resourceOf(request), request.url]));
  const lastHeaders = new Map(calls.map(({ request }) => [new URL(request.url).host, request.headers]));
  const suspects = new Map<string, Omit<Survivor, 'status'>>();
  for (const { request, response } of calls.filter(({ isIntercepted }) => !isIntercepted)) {
    // A write without a clear answer may have taken effect.
    if (response && response.status >= 300 && response.status < 500) continue;
    const resource = resourceOf(request);
    const created = cloudOfRequest(request)?.createdBy(request);
    const isTestResource = created !== undefined && resource.split('/').at(-1)?.startsWith(TEST_NAME_PREFIX) === true;
    const url = lastReads.get(resource) ?? (isTestResource ? created : undefined);
    if (url === undefined || (created === undefined && request.method !== 'DELETE')) continue;
    const { host, pathname } = new URL(url);
    const read = { method: 'GET', url, headers: lastHeaders.get(host) ?? {}, body: Buffer.alloc(0) };
    suspects.set(resource, { name: pathname, read, isStray: isTestResource });
  }
  return [...suspects.values()];
}

/** `calls` are those of the test. `recorder` sends the reads. */
export async function findSurvivors(calls: readonly Call[], recorder: Recorder): Promise<Survivor[]> {
  const pauses = recorder.responder.isRemote ? RECHECK_PAUSES_MS : [];
  const deadline = Date.now() + LONGEST_RECHECK_MS;
  const found = suspectsAmong(calls).map(async (suspect): Promise<Survivor[]> => {
    for (let attempt = 0; ; attempt++) {
      const response = await recorder.handle(suspect.read);
      if (isGone(suspect.read, response)) return [];
      if (attempt === pauses.length || Date.now() > deadline) return [{ ...suspect, status: response.status }];
      await sleep(pauses[attempt]);
    }
  });
  return (await Promise.all(found)).flat();
}

/** Deletes what Terraform lost track of, and waits until it is gone. False where that did not work. */
export async function removeStray(recorder: Recorder, { read }: Survivor, signal: AbortSignal): Promise<boolean> {
  const request = { ...read, method: 'DELETE' };
  let isAccepted = false;
  for (let pause = 100; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const answer = await recorder.handle(read);
    if (isGone(read, answer)) return true;
    if (!isSuccess(answer) && !trafficRulesOf(read).isTransient({ request: read, response: answer })) return false;
    if (!isAccepted) {
      const response = await recorder.handle(request);
      isAccepted = isSuccess(response) || response.status === 404;
      if (!isAccepted && !trafficRulesOf(request).isTransient({ request, response })) return false;
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
  return false;
}
