// Which calls to Azure Resource Manager are reads, polls and creations, and whose they are.
import { unescape as decodePercent } from 'node:querystring';
import type { Exchange, HttpRequest, HttpResponse } from '../../model/exchange.ts';
import type { TrafficRules } from '../../model/traffic.ts';
import { parseJson, stringAt } from '../../text/json.ts';
import { lastSegment } from '../../text/paths.ts';
import { plainUrlOf, restTraffic } from '../rest.ts';

const READ_BY_POST = /\/(list\w*|sharedKeys|checkNameAvailability)$/i;
const POLL = /\/(operations|operationResults|operationStatus(es)?|(azure)?asyncOperations?)\/[^/]+$/i;
const FAILED_DEPENDENCY = 424;
const BUSY = /OperationNotAllowed|AnotherOperationInProgress|RetryableError/;

export const ownsHost = (host: string): boolean =>
  /(^|\.)management\.(azure\.com|usgovcloudapi\.net|chinacloudapi\.cn)\.?$/.test(host);

const pathOf = ({ url }: HttpRequest): string => new URL(url).pathname;

const isPoll = (request: HttpRequest): boolean => request.method === 'GET' && POLL.test(pathOf(request));

/** Whether the answer to a poll says that the operation goes on, by HTTP 202 or by the `status` in its body. */
export function isRunning({ status, body }: HttpResponse): boolean {
  const state = stringAt(parseJson(body), 'status');
  return status === 202 || (state !== undefined && !/^(succeeded|failed|cancell?ed)$/i.test(state));
}

/** The provider waits for a deletion by reading the resource until it is gone. */
export function describeWait({ request, response }: Exchange): string | undefined {
  if (request.method !== 'GET') return undefined;
  const name = lastSegment(pathOf(request));
  if (isPoll(request)) return isRunning(response) ? `operation ${name}` : undefined;
  const state = stringAt(parseJson(response.body), 'properties', 'provisioningState');
  // Creating, Updating, Deleting and the like. The list differs from service to service.
  const isInProgress = state?.endsWith('ing');
  return isInProgress ? `${state} ${name}` : undefined;
}

export const traffic: TrafficRules = {
  ...restTraffic,
  isRead: (request) => restTraffic.isRead(request) || (request.method === 'POST' && READ_BY_POST.test(pathOf(request))),
  isTransient(exchange) {
    const { status, body } = exchange.response;
    return (
      restTraffic.isTransient(exchange) ||
      describeWait(exchange) !== undefined ||
      status === FAILED_DEPENDENCY ||
      (status === 404 && isPoll(exchange.request)) ||
      (status >= 400 && BUSY.test(body.toString()))
    );
  },
  isPoll,
  resourceOf(request) {
    // Azure ignores letter case in names. A POST's path is that of a resource, followed by an action.
    const url = plainUrlOf(request).toLowerCase();
    return request.method === 'POST' ? url.slice(0, url.lastIndexOf('/')) : url;
  },
};

/** What is named `default` or `current` is a setting of its parent, and cannot be deleted without it. */
export function createdBy(request: HttpRequest): string | undefined {
  const isResource = /\/resourceGroups\//i.test(request.url) && !/\/(default|current)$/i.test(pathOf(request));
  return request.method === 'PUT' && isResource ? request.url : undefined;
}

/** What Resource Manager writes outside any subscription is owned by its scope, such as a management group. */
export function ownersOf(request: HttpRequest): string[] {
  const path = decodePercent(pathOf(request));
  const movesTo = stringAt(parseJson(request.body), 'targetResourceGroup');
  return [path, ...(movesTo ? [movesTo] : [])].flatMap((id) => {
    const parts = id.split('/').filter(Boolean);
    const subscription = parts[0]?.toLowerCase() === 'subscriptions' ? parts[1]?.toLowerCase() : undefined;
    if (subscription !== undefined) return subscription;
    // Such as /providers/Microsoft.Management/managementGroups/NAME.
    const scope = `/${parts.slice(0, 4).join('/')}`;
    return ownsHost(new URL(request.url).hostname) ? scope : [];
  });
}
