// What makes two requests the same: method, host, path, query and JSON body, whatever the order of keys.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { TrafficRules } from '../../model/cloud.ts';
import type { HttpRequest } from '../../model/exchange.ts';
import { isJsonObject, type Json, parseJson } from '../../text/json.ts';
import { editJsonText } from '../json-text.ts';

/** Deeper JSON is compared as text. */
const MAX_JSON_DEPTH = 200;
/** JSON.parse may round a longer number, and so take two 64-bit ids for one. */
const LONGEST_EXACT_NUMBER = 15;
/** A longer text is shown by its size and digest. */
const LONGEST_SHOWN_TEXT = 200;

/** The names of the parts that say where a request goes. */
export const ADDRESS_PARTS = { method: '(method)', host: '(host)', path: '(path)' };

/** Values by names that a user can read, such as `?alt` or `nodePool.config.tags[0]`. */
type Parts = Map<string, string>;

const digestOf = (data: Buffer | string): string => createHash('sha256').update(data).digest('hex');

function pathToKey(parent: string, key: string): string {
  const isPlainKey = /^[\w-]+$/.test(key);
  if (!isPlainKey) return `${parent}[${JSON.stringify(key)}]`;
  return parent === '' ? key : `${parent}.${key}`;
}

/** What a list or an object holds, each with its path, in an order that does not depend on the order of keys. */
function childrenOf(value: Json, path: string, rules: TrafficRules): [path: string, child: Json][] {
  if (Array.isArray(value)) return value.map((item, index) => [`${path}[${index}]`, item]);
  if (!isJsonObject(value)) return [];
  const keys = Object.keys(value).sort();
  return keys.map((key) => {
    const child = value[key] as Json;
    const isSet = Array.isArray(child) && rules.unorderedKeys?.includes(key);
    return [pathToKey(path, key), isSet ? child.toSorted() : child];
  });
}

/** Undefined where the text is not JSON, or is nested too deeply. */
function jsonParts(text: string, rules: TrafficRules): Parts | undefined {
  if (parseJson(text) === undefined) return undefined;
  const exactText = editJsonText(text, {
    number: (digits) => (digits.length > LONGEST_EXACT_NUMBER ? `"${digits} (number)"` : digits),
  });
  const parts: Parts = new Map();
  const addLeaves = (value: Json, path: string, depth: number): void => {
    if (depth > MAX_JSON_DEPTH) throw new RangeError();
    const children = childrenOf(value, path, rules);
    if (children.length === 0) parts.set(path || '(body)', JSON.stringify(value));
    for (const [childPath, child] of children) addLeaves(child, childPath, depth + 1);
  };
  try {
    addLeaves(JSON.parse(exactText) as Json, '', 0);
  } catch {
    return undefined;
  }
  return parts;
}

function bodyParts(body: Buffer, rules: TrafficRules): Parts {
  if (body.length === 0) return new Map();
  const asDigest = (): Parts => new Map([['(text)', `${body.length} bytes, sha256 ${digestOf(body)}`]]);
  if (!isUtf8(body)) return asDigest();
  const text = body.toString();
  const parts = jsonParts(text, rules);
  if (parts) return parts;
  return text.length <= LONGEST_SHOWN_TEXT ? new Map([['(text)', JSON.stringify(text)]]) : asDigest();
}

function queryParts(query: URLSearchParams): Parts {
  const parts: Parts = new Map();
  for (const name of [...query.keys()].sort()) {
    const values = query.getAll(name).map((value) => JSON.stringify(value));
    parts.set(`?${name}`, values.join(','));
  }
  return parts;
}

/** Everything that counts in a match. Headers do not count. */
export function partsOf({ method, url, body }: HttpRequest, rules: TrafficRules): Parts {
  const { host, pathname, searchParams } = new URL(url);
  return new Map([
    [ADDRESS_PARTS.method, method],
    [ADDRESS_PARTS.host, host],
    [ADDRESS_PARTS.path, pathname],
    ...queryParts(searchParams),
    ...bodyParts(body, rules),
  ]);
}

/** Two requests match if they have the same key. */
export const keyOf = (request: HttpRequest, rules: TrafficRules): string =>
  digestOf(JSON.stringify([...partsOf(request, rules)]));
