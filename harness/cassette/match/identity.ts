// What makes two requests the same: method, host, path, query, the headers that count, and what the body says.

import type { IgnoredPart } from '../../model/config.ts';
import type { HttpRequest } from '../../model/exchange.ts';
import type { TrafficRules } from '../../model/traffic.ts';
import { isLarge } from '../../text/large.ts';
import { fitsWildcard } from '../../text/wildcard.ts';
import { countedHeaders } from '../headers.ts';
import { bodyParts, digestOf, type Part, withoutIndexes } from './body-parts.ts';

/** The names of the parts that say where a request goes. */
export const ADDRESS_PARTS = { method: '(method)', host: '(host)', path: '(path)' };
export const HEADER_PART = 'header ';

/** They only choose how the answer is written, and providers add and drop them from release to release. */
const MEANINGLESS: readonly IgnoredPart[] = [{ path: '?alt', value: 'json' }, '?prettyPrint'];

/** Values by names that a user can read, such as `?updateMask` or `nodePool.config.tags[0]`. */
export type Parts = Map<string, string>;

function queryParts(query: URLSearchParams): Part[] {
  const names = [...new Set(query.keys())].sort();
  return names.map((name) => [
    `?${name}`,
    query
      .getAll(name)
      .map((value) => JSON.stringify(value))
      .join(','),
  ]);
}

function isIgnored([indexedName, value]: Part, ignored: IgnoredPart): boolean {
  const name = withoutIndexes(indexedName);
  const pattern = withoutIndexes(typeof ignored === 'string' ? ignored : ignored.path);
  // An object that would hold only the ignored part may be empty in one request and absent from the other.
  if (value === '{}' && (name === '(body)' || pattern.startsWith(`${name}.`))) return true;
  if (typeof ignored === 'string')
    return [pattern, `${pattern}.*`, `${pattern}[*`].some((it) => fitsWildcard(it, name));
  // A query, a header and a form have only text.
  const spellings = [JSON.stringify(ignored.value), JSON.stringify(String(ignored.value))];
  return fitsWildcard(pattern, name) && spellings.includes(value);
}

const without = (parts: Part[], ignored: readonly IgnoredPart[]): Part[] =>
  ignored.length === 0 ? parts : parts.filter((part) => !ignored.some((it) => isIgnored(part, it)));

/** Everything that counts in a match. */
export function partsOf(request: HttpRequest, rules: TrafficRules): Parts {
  const { host, pathname, searchParams } = new URL(request.url);
  const headers = Object.entries(countedHeaders(request.headers, rules));
  const content = [
    ...without(queryParts(searchParams), MEANINGLESS),
    ...headers.map(([name, value]): Part => [HEADER_PART + name, JSON.stringify(value)]),
    ...bodyParts(request, rules.unordered),
  ];
  return new Map([
    [ADDRESS_PARTS.method, request.method],
    [ADDRESS_PARTS.host, host],
    [ADDRESS_PARTS.path, pathname],
    ...without(content, rules.ignored),
  ]);
}

/** Two requests match if they have the same key. */
export function keyOf(request: HttpRequest, rules: TrafficRules): string {
  const parts = [...partsOf(request, rules)].map(([name, value]) => [name, isLarge(value) ? digestOf(value) : value]);
  return digestOf(JSON.stringify(parts));
}

/** The names of the parts that one request lacks, or that have different values. */
export const differingParts = (a: Parts, b: Parts): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((name) => a.get(name) !== b.get(name));
