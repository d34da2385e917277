// Takes a request apart into the values that are compared.
import { unescape as unescapeUrl } from 'node:querystring';
import type { HttpRequest } from '../model/exchange.ts';
import { parseExactJson } from '../text/exact-json.ts';
import { isJsonObject, type Json, type JsonObject } from '../text/json.ts';

export interface RequestParts {
  method: string;
  host: string;
  /** The segments of the path, decoded. */
  path: string[];
  query: JsonObject;
  /** JSON, the fields of a form, or text. Null where there is none. */
  body: Json;
}

/** They only choose how the answer is laid out. */
const LAYOUT_PARAMETERS = ['alt', 'prettyPrint'];

function fieldsOf(parameters: URLSearchParams): JsonObject {
  return Object.fromEntries([...parameters.keys()].sort().map((key) => [key, parameters.getAll(key)]));
}

function bodyOf({ headers, body }: HttpRequest): Json {
  if (body.length === 0) return null;
  const text = body.toString();
  const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  return parseExactJson(text) ?? (isForm ? fieldsOf(new URLSearchParams(text)) : text);
}

export function partsOf(request: HttpRequest): RequestParts {
  const { host, pathname, searchParams } = new URL(request.url);
  for (const name of LAYOUT_PARAMETERS) searchParams.delete(name);
  const path = pathname.split('/').filter((segment) => segment !== '');
  return {
    method: request.method,
    host,
    path: path.map((segment) => unescapeUrl(segment)),
    query: fieldsOf(searchParams),
    body: bodyOf(request),
  };
}

/** Each string in `value`, with the key that it stands under. */
export function keyedStringsIn(value: Json | undefined, key = ''): { key: string; text: string }[] {
  if (typeof value === 'string') return [{ key, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => keyedStringsIn(item, key));
  return isJsonObject(value) ? Object.entries(value).flatMap(([name, item]) => keyedStringsIn(item, name)) : [];
}

/** A word is what can be a name or an id: `tf-test-a` in `projects/p/clusters/tf-test-a`. */
export const WORD = /[\w-]+/g;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
