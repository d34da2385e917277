// Which headers a cassette keeps. The scrubber takes out those that may hold a secret.
import type { Headers, HttpRequest, HttpResponse } from '../model/exchange.ts';
import type { TrafficRules } from '../model/traffic.ts';
import { fitsWildcard } from '../text/wildcard.ts';

/** They say how to read the body. */
const ABOUT_THE_BODY = ['content-type', 'content-encoding'];

/** They are about one moment, one server or a browser. Without Retry-After and rate limits, a replay never sleeps. */
const NOISE = [
  ...['date', 'age', 'expires', 'retry-after*', '*-retry-after*', '*ratelimit*', '*rate-limit*'],
  ...['server', 'via', 'vary', 'alt-svc', 'pragma', 'x-cache*', 'x-served-by', 'x-powered-by', 'x-msedge-ref', 'cf-*'],
  ...['*request-id', '*requestid', '*correlation*', '*trace*', '*timing', '*-time', 'x-runtime', 'x-amz-id-2'],
  ...['x-guploader-uploadid', 'x-debug-*', 'x-envoy-*', 'x-ms-operation-identifier'],
  ...['strict-transport-security', 'content-security-policy*', 'referrer-policy', 'access-control-*'],
  ...['x-frame-options', 'x-xss-protection', 'x-content-type-options'],
];

const isAmong = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => fitsWildcard(pattern, name));

function only(headers: Headers, isKept: (name: string) => boolean): Headers {
  const names = Object.keys(headers).filter(isKept).sort();
  return Object.fromEntries(names.map((name) => [name, headers[name] as string]));
}

export const countedHeaders = (headers: Headers, rules: TrafficRules): Headers =>
  only(headers, (name) => isAmong(rules.headers, name));

export const requestToKeep = (request: HttpRequest, rules: TrafficRules): HttpRequest => ({
  ...request,
  headers: only(request.headers, (name) => ABOUT_THE_BODY.includes(name) || isAmong(rules.headers, name)),
});

export const responseToKeep = (response: HttpResponse): HttpResponse => ({
  ...response,
  headers: only(response.headers, (name) => name.includes('-meta-') || !isAmong(NOISE, name)),
});
