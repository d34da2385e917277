// What a test may have left in the cloud, going by the requests that it sent.
import { cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import { isKubernetesRequest } from '../clouds/kubernetes/addresses.ts';
import { describeRequest, type HttpRequest, isSuccess } from '../model/exchange.ts';
import { isTestName } from '../model/sweep.ts';
import { lastSegment } from '../text/paths.ts';
import type { Call } from './recorder.ts';

/** A resource that the test made, may have made, or deleted. */
export interface Suspect {
  /** A GET of this reads it, and a DELETE deletes it. */
  url: string;
  /** Whether this test asked for it under a test name, so that tfvcr may delete it. */
  isTestResource: boolean;
  /** Whether the cloud has accepted a delete since the last create. */
  isDeleteAccepted: boolean;
  /** Where its last create got no clear answer: when that was. It may still appear. */
  unclearAt?: number;
}

/** A client that gave up, a gateway that gave up, and a server that does not know. */
const UNCLEAR_STATUSES = [408, 499];

/** Whether a write may have taken effect although its answer does not say so. */
function isUnclear({ request, response, isAnswerUnreadable }: Call): boolean {
  if (response === undefined || isAnswerUnreadable) return true;
  // No cloud's API answers with a page. Something on the way to it did.
  const isPage = cloudOfRequest(request) !== undefined && /^\s*<(!doctype|html)/i.test(response.body.toString());
  return isPage || response.status >= 500 || UNCLEAR_STATUSES.includes(response.status);
}

/** Such as `…:getIamPolicy`, `…?tagging` or `…?alt=media`, which read something beside the resource itself. */
const OTHER_ASPECT = /:[a-zA-Z]+(\?|$)|\?[a-zA-Z]+=?$|[?&]alt=media/;
/** Such a signature holds for one request, so tfvcr cannot make a read of its own. */
const SIGNED = /^AWS4-/;

const canAskAgain = ({ method, url, headers }: HttpRequest): boolean =>
  method === 'GET' && !OTHER_ASPECT.test(url) && !SIGNED.test(headers.authorization ?? '');

const resourceOf = (request: HttpRequest): string => trafficRulesOf(request).resourceOf(request);
/** What is inside a cluster goes with it, and cannot be asked for afterwards. */
const sentAmong = (calls: readonly Call[]): Call[] =>
  calls.filter(({ request, isIntercepted }) => !isIntercepted && !isKubernetesRequest(request));

/** In the order in which they were made. */
export function suspectsAmong(calls: readonly Call[]): Suspect[] {
  const gets = calls.filter(({ request }) => canAskAgain(request));
  const lastReads = new Map(gets.map(({ request }) => [resourceOf(request), request.url]));
  const suspects = new Map<string, Suspect>();
  for (const call of sentAmong(calls)) {
    const { request, response, answeredAt = Date.now() } = call;
    const isAccepted = !isUnclear(call) && response !== undefined && isSuccess(response);
    if (!isAccepted && !isUnclear(call)) continue;
    const resource = resourceOf(request);
    const created = cloudOfRequest(request)?.createdBy(request);
    const url = lastReads.get(resource) ?? created;
    if (url === undefined) continue;
    if (created !== undefined) {
      const isTestResource = isTestName(lastSegment(resource));
      suspects.set(resource, {
        url,
        isTestResource,
        isDeleteAccepted: false,
        unclearAt: isAccepted ? undefined : answeredAt,
      });
    } else if (request.method === 'DELETE') {
      const earlier = suspects.get(resource) ?? { url, isTestResource: false, isDeleteAccepted: false };
      suspects.set(resource, {
        ...earlier,
        isDeleteAccepted: earlier.isDeleteAccepted || isAccepted,
        unclearAt: undefined,
      });
    }
  }
  return [...suspects.values()];
}

/** A warning for each create without a clear answer whose resource the cloud would have named, so that nothing can read it. */
export function notesOnNameless(calls: readonly Call[]): string[] {
  const nameless = sentAmong(calls).filter((call) => {
    const { request } = call;
    const cloud = cloudOfRequest(request);
    const isToCollection = request.method === 'POST' && /\/[a-zA-Z]+s$/.test(new URL(request.url).pathname);
    return cloud && isToCollection && !cloud.traffic.isRead(request) && !cloud.createdBy(request) && isUnclear(call);
  });
  const requests = new Set(nameless.map(({ request }) => describeRequest(request)));
  return [...requests].map(
    (it) => `${it} got no clear answer and gives no name. Look by hand for what it may have made.`,
  );
}
