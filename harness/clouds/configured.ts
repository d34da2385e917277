// Adds the `traffic` rules of the config to those that tfvcr has for a host.
import type { Config, ReadPattern, TrafficRule } from '../model/config.ts';
import type { HttpRequest } from '../model/exchange.ts';
import type { RulesOf, TrafficRules } from '../model/traffic.ts';
import { fitsWildcard } from '../text/wildcard.ts';
import { trafficRulesOf } from './clouds.ts';
import { operationOf } from './rest.ts';

function fits(wanted: string | RegExp | undefined, text: string | undefined): boolean {
  if (wanted === undefined) return true;
  return typeof wanted === 'string' ? wanted === text : text !== undefined && text.search(wanted) >= 0;
}

const describesRead = ({ path, operation, body }: ReadPattern, request: HttpRequest): boolean =>
  fits(path, new URL(request.url).pathname) &&
  fits(operation, operationOf(request)) &&
  fits(body, request.body.toString());

function extended(
  rules: TrafficRules,
  { reads = [], unordered = [], ignore = [], headers = [] }: TrafficRule,
): TrafficRules {
  return {
    ...rules,
    isRead: (request) => rules.isRead(request) || reads.some((pattern) => describesRead(pattern, request)),
    unordered: [...rules.unordered, ...unordered],
    ignored: [...rules.ignored, ...ignore],
    headers: [...rules.headers, ...headers],
  };
}

export const configuredRules =
  ({ traffic = [] }: Config): RulesOf =>
  (request) => {
    const { hostname } = new URL(request.url);
    return traffic.filter(({ host = '*' }) => fitsWildcard(host, hostname)).reduce(extended, trafficRulesOf(request));
  };
