// What makes two requests the same: method, host, path, query and JSON body, whatever the order of keys.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { TrafficRules } from '../../model/cloud.ts';
import type { HttpRequest } from '../../model/exchange.ts';
import { isJsonObject, type Json, parseJson } from '../../text/json.ts';
import { editJsonText } from '../json-text.ts';

/** Deeper JSON is compared as text. */
export const MAX_JSON_DEPTH = 200;

type Parts = Map<string, string>;

const digestOf = (data: Buffer | string): string => createHash('sha256').update(data).digest('hex');

function addJson(parts: Parts, value: Json, path: string, unordered: readonly string[], depth: number): void {
  if (depth > MAX_JSON_DEPTH) throw new RangeError('JSON is nested too deeply');
  if (Array.isArray(value) && value.length > 0) {
    for (const [index, item] of value.entries()) addJson(parts, item, `${path}[${index}]`, unordered, depth + 1);
  } else if (isJsonObject(value) && Object.keys(value).length > 0) {
    for (const [key, child] of Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) {
      const childPath = /^[\w-]+$/.test(key) ? `${path}${path && '.'}${key}` : `${path}[${JSON.stringify(key)}]`;
      const isSet = Array.isArray(child) && unordered.includes(key);
      addJson(parts, isSet ? child.toSorted() : child, childPath, unordered, depth + 1);
    }
  } else {
    parts.set(path || '(body)', JSON.stringify(value));
  }
}

function bodyParts(body: Buffer, unordered: readonly string[]): Parts {
  const parts: Parts = new Map();
  if (body.length === 0) return parts;
  const text = body.toString();
  if (isUtf8(body) && parseJson(text) !== undefined) {
    // JSON.parse would round 64-bit numbers, and so take two of them for one.
    const exact = editJsonText(text, {
      string: (it) => it,
      number: (it) => (it.length > 15 ? `"${it} (number)"` : it),
    });
    try {
      addJson(parts, JSON.parse(exact) as Json, '', unordered, 0);
      return parts;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  const isShortText = isUtf8(body) && text.length <= 200;
  return new Map([['(text)', isShortText ? JSON.stringify(text) : `${body.length} bytes, sha256 ${digestOf(body)}`]]);
}

/** Everything that counts in a match, by a name that a user can read. Headers do not count. */
export function partsOf({ method, url, body }: HttpRequest, rules: TrafficRules): Parts {
  const { host, pathname, searchParams } = new URL(url);
  const query = [...new Set(searchParams.keys())].sort();
  return new Map([
    ['(method)', method],
    ['(host)', host],
    ['(path)', pathname],
    ...query.map((name) => [`?${name}`, JSON.stringify(searchParams.getAll(name)).slice(1, -1)] as const),
    ...bodyParts(body, rules.unorderedKeys ?? []),
  ]);
}

export const keyOf = (request: HttpRequest, rules: TrafficRules): string =>
  digestOf(JSON.stringify([...partsOf(request, rules)]));
