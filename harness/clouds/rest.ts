// How to read the traffic of an API that tfvcr knows nothing of. A cloud's rules start from these.
import type { HttpRequest } from '../model/exchange.ts';
import type { TrafficRules } from '../model/traffic.ts';
import { formIn } from '../text/form.ts';
import { isJsonObject, parseJson } from '../text/json.ts';

/** They name an operation, a condition, the billed project, or the properties of an uploaded object. */
const COUNTED_HEADERS = [
  ...['x-amz-target', 'soapaction', 'x-http-method*', 'x-*-upload-command', 'x-*-copy-source'],
  ...['if-*', 'x-*-if-*', 'range'],
  ...['x-goog-user-project', 'x-amz-request-payer'],
  ...['x-*-meta-*', 'x-*-acl', 'x-*-tagging', 'x-*-storage-class'],
];

/** Some APIs post every call to one URL, and name the operation elsewhere. Undefined for any other request. */
export function operationOf(request: HttpRequest): string | undefined {
  const inHeader = request.headers['x-amz-target'] ?? request.headers.soapaction;
  if (inHeader !== undefined) return /(\w+)"?$/.exec(inHeader)?.[1];
  return formIn(request)?.get('Action') ?? new URL(request.url).searchParams.get('Action') ?? undefined;
}

/** Without the query. */
export function plainUrlOf({ url }: HttpRequest): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '');
}

/** The value of the first parameter, by name, that fits. */
function parameterIn(request: HttpRequest, name: RegExp): string | undefined {
  const json = parseJson(request.body);
  const parameters = isJsonObject(json) ? Object.entries(json) : [...(formIn(request) ?? [])];
  const fitting = parameters.filter(([key, value]) => name.test(key) && typeof value === 'string' && value !== '');
  return fitting.sort(([a], [b]) => a.localeCompare(b))[0]?.[1] as string | undefined;
}

/** A POST says in its body which resource it is about. */
function resourceOf(request: HttpRequest): string {
  if (request.method !== 'POST') return plainUrlOf(request);
  const name = parameterIn(request, operationOf(request) ? /^\w*(Name|Id|Arn)$/ : /^name$/i);
  return name === undefined ? plainUrlOf(request) : `${plainUrlOf(request)}/${name.split(/[:/]/).at(-1)}`;
}

export const restTraffic: TrafficRules = {
  isRead: (request) =>
    ['GET', 'HEAD', 'OPTIONS'].includes(request.method) || /^(Get|List|Describe)[A-Z]/.test(operationOf(request) ?? ''),
  isTransient: ({ response }) => [408, 429, 500, 502, 503, 504].includes(response.status),
  isConstant: () => false,
  isPoll: () => false,
  isDelete: (request) => request.method === 'DELETE' || /^Delete[A-Z]/.test(operationOf(request) ?? ''),
  commutes: () => false,
  resourceOf,
  headers: COUNTED_HEADERS,
  unordered: [],
  ignored: [],
  sharedSets: [],
  translation: {
    forUpstream: (request) => request,
    readableRequest: (request) => request,
    readableResponse: ({ response }) => response,
    forProvider: ({ response }) => response,
  },
};
