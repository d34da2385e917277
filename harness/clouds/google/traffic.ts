// Which calls to Google's APIs are reads, polls and creations.
import type { Cloud } from '../../model/cloud.ts';
import type { Exchange, HttpRequest } from '../../model/exchange.ts';
import type { TrafficRules } from '../../model/traffic.ts';
import { isJsonObject, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { plainUrlOf, restTraffic } from '../rest.ts';
import { enabledServices, iamPolicies } from './shared-sets.ts';

const READ_BY_POST =
  /[:/](getIamPolicy|testIamPermissions|getAncestry|get(Effective)?OrgPolicy|search|list(Managed)?Instances|listNodes|listErrors|listPerInstanceConfigs|queryTestablePermissions|wait)$/;

/** Refusals that the provider answers by waiting and asking again. */
const BUSY =
  /incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|FAILED_PRECONDITION|operationInProgress|resourceNotReady|CONCURRENT_OPERATIONS_QUOTA_EXCEEDED|limit '[^']* per minute'|concurrent policy changes/;

const UNSETTLED = ['PENDING', 'PROVISIONING', 'RECONCILING', 'STOPPING'];

const isPoll = (request: HttpRequest): boolean =>
  /\/operations\/[^/]+(\/wait)?$/.test(new URL(request.url).pathname) && traffic.isRead(request);

function isUnfinished({ request, response }: Exchange): boolean {
  if (response.status !== 200 || !traffic.isRead(request)) return false;
  const json = parseJson(response.body);
  const status = stringAt(json, 'status');
  return isPoll(request) ? status !== 'DONE' && jsonAt(json, 'done') !== true : UNSETTLED.includes(status ?? '');
}

/** The name of what a POST to a collection makes: in the query, the body, or the object that the body wraps. */
function nameGivenIn({ method, url, body }: HttpRequest): string | undefined {
  const { pathname, searchParams } = new URL(url);
  // A collection's name is a plural, or Cloud Storage's `b` for buckets.
  const collection = /\/([a-zA-Z]+s|b)$/.exec(pathname)?.[1];
  if (method !== 'POST' || collection === undefined) return undefined;
  const json = parseJson(body);
  const inQuery = [...searchParams].find(([key]) => /(?<!request|project)(Id|_id)$/.test(key))?.[1];
  const kind = collection.slice(0, -1);
  // BigQuery has `datasetReference.datasetId`.
  const wrapped = stringAt(json, kind, 'name') ?? stringAt(json, `${kind}Reference`, `${kind}Id`);
  const account = stringAt(json, 'accountId');
  if (account) return `${account}@${/projects\/([^/]+)/.exec(pathname)?.[1]}.iam.gserviceaccount.com`;
  const name = inQuery ?? wrapped ?? stringAt(json, 'name');
  return name?.includes('/') ? undefined : name;
}

/** The resource's URL without a custom verb such as `:setLabels`. */
const withoutVerb = (request: HttpRequest): string =>
  plainUrlOf(request)
    .replace(/:[a-zA-Z]+$/, '')
    .replaceAll('%40', '@');

export const traffic: TrafficRules = {
  ...restTraffic,
  isRead: (request) =>
    restTraffic.isRead(request) || (request.method === 'POST' && READ_BY_POST.test(new URL(request.url).pathname)),
  isTransient: (exchange) =>
    restTraffic.isTransient(exchange) ||
    isUnfinished(exchange) ||
    (exchange.response.status >= 400 && BUSY.test(exchange.response.body.toString())),
  isPoll,
  resourceOf(request) {
    // An IAM policy counts as a resource of its own, since it changes independently of the one that it is attached to.
    const name = /:[gs]etIamPolicy\b/.test(request.url) ? 'iamPolicy' : nameGivenIn(request);
    return name === undefined ? withoutVerb(request) : `${withoutVerb(request)}/${name}`;
  },
  // Such as addPeering and removeRule: each is about one element of a list.
  commutes: ({ url }) => /[:/](add|remove|attach|detach)[A-Z]\w+$/.test(new URL(url).pathname),
  // The provider sorts members by name, and scrubbing changes names.
  unordered: ['members', '*.members', 'bindings', 'policy.bindings', 'serviceIds'],
  sharedSets: [iamPolicies, enabledServices],
};

export function createdBy(request: HttpRequest): string | undefined {
  // Cloud KMS has no way to delete a key ring or a key.
  if (request.url.startsWith('https://cloudkms.')) return undefined;
  const isMadeByPut = request.method === 'PUT' && request.url.startsWith('https://pubsub.');
  return isMadeByPut || nameGivenIn(request) !== undefined ? traffic.resourceOf(request) : undefined;
}

export function describeWait(exchange: Exchange): string | undefined {
  if (!isPoll(exchange.request) || !isUnfinished(exchange)) return undefined;
  const json = parseJson(exchange.response.body);
  const parts = [stringAt(json, 'operationType'), stringAt(json, 'targetLink'), stringAt(json, 'name')];
  return parts.flatMap((part) => part?.split('/').at(-1) ?? []).join(' ') || 'an operation';
}

/** Projects, roles and identity pools stay readable for weeks after their deletion. */
const SOFT_DELETED = /"(state|lifecycleState)":\s*"DELETE(D|_REQUESTED)"|"deleted":\s*true/;

export const isGone: Cloud['isGone'] = ({ status, body }, { isDeleteAccepted }) => {
  const json = parseJson(body);
  if (status === 200) return SOFT_DELETED.test(body.toString()) && stringAt(json, 'name') !== undefined;
  // Resource Manager and IAM do not tell what is gone from what is forbidden.
  if (status === 403) return isDeleteAccepted && /may not exist/.test(stringAt(json, 'error', 'message') ?? '');
  return status === 404 && isJsonObject(jsonAt(json, 'error'));
};
