// A body as named values: JSON by its paths, a form by its fields, multipart by its parts, and text by its lines.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { PartPattern } from '../../model/config.ts';
import { formIn } from '../../text/form.ts';
import { isJsonObject, type Json, parseJson } from '../../text/json.ts';
import { makeRoomFor } from '../../text/large.ts';
import { fitsWildcard } from '../../text/wildcard.ts';
import { editJsonText } from '../json-text.ts';
import { fieldOf, type Message, readParts } from '../multipart.ts';

/** Deeper JSON is compared as text. */
const MAX_JSON_DEPTH = 200;
/** A part inside more multipart bodies than this is compared as text. */
const MAX_MULTIPART_DEPTH = 5;
/** JSON.parse may round a longer number, and so take two 64-bit ids for one. */
const LONGEST_EXACT_NUMBER = 15;
/** A longer text is one value. */
const MOST_LINES = 10_000;

export type Part = [name: string, value: string];

export function digestOf(data: Buffer | string): string {
  makeRoomFor(data);
  return createHash('sha256').update(data).digest('hex');
}

export const withoutIndexes = (name: string): string => name.replace(/\[\d+\]/g, '');

function pathToKey(parent: string, key: string): string {
  const isPlainKey = /^[\w-]+$/.test(key);
  if (!isPlainKey) return `${parent}[${JSON.stringify(key)}]`;
  return parent === '' ? key : `${parent}.${key}`;
}

/** A list of `{ key, value }` with no key twice is a map, which Go writes in a random order. */
function isMap(list: readonly Json[]): boolean {
  const keys = list.map((item) => {
    const pairs = isJsonObject(item) ? Object.entries(item) : [];
    return pairs.every(([name]) => /^(key|value)$/i.test(name))
      ? pairs.find(([name]) => /key/i.test(name))?.[1]
      : undefined;
  });
  return keys.every((key) => typeof key === 'string') && new Set(keys).size === keys.length;
}

/** In an order that depends neither on the order of keys nor on that of a set's elements. */
function leavesOf(value: Json, path: string, unordered: readonly PartPattern[], depth = 0): Part[] {
  if (depth > MAX_JSON_DEPTH) throw new RangeError();
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) {
    return [[path || '(body)', JSON.stringify(value)]];
  }
  if (!Array.isArray(value)) {
    const keys = Object.keys(value).sort();
    return keys.flatMap((key) => leavesOf(value[key] as Json, pathToKey(path, key), unordered, depth + 1));
  }
  const first = `${path}[0]`;
  const elements = value.map((item) => leavesOf(item, first, unordered, depth + 1));
  const isSet =
    isMap(value) || unordered.some((pattern) => fitsWildcard(withoutIndexes(pattern), withoutIndexes(path)));
  const inOrder = isSet ? sortedByContent(elements) : elements;
  return inOrder.flatMap((leaves, index) =>
    leaves.map(([name, leaf]): Part => [`${path}[${index}]${name.slice(first.length)}`, leaf]),
  );
}

function sortedByContent(elements: readonly Part[][]): Part[][] {
  const withTexts = elements.map((leaves) => ({ leaves, text: JSON.stringify(leaves) }));
  return withTexts.sort((a, b) => (a.text < b.text ? -1 : 1)).map(({ leaves }) => leaves);
}

/** Undefined where the text is not JSON, or is nested too deeply. */
function jsonParts(text: string, unordered: readonly PartPattern[]): Part[] | undefined {
  if (parseJson(text) === undefined) return undefined;
  const exactText = editJsonText(text, {
    number: (digits) => (digits.length > LONGEST_EXACT_NUMBER ? `"${digits} (number)"` : digits),
  });
  try {
    return leavesOf(JSON.parse(exactText) as Json, '', unordered);
  } catch {
    return undefined;
  }
}

/** A form writes a list as a repeated field, or as `Tags.member.1.Key`, `Tags.member.2.Key` and so on. */
function formParts(form: URLSearchParams, unordered: readonly PartPattern[]): Part[] {
  const fields = new Map<string, Json>();
  const lists = new Map<string, Record<string, Json>[]>();
  const names = [...new Set(form.keys())].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  for (const name of names) {
    const values = form.getAll(name);
    const value = values.length === 1 ? (values[0] as string) : values;
    const [, listName = '', number, key = 'value'] = /^(.+?)\.([1-9]\d*)(?:\.(.+))?$/.exec(name) ?? [];
    const list = lists.get(listName) ?? [];
    const index = Number(number) - 1;
    // A number that leaves a gap is no index.
    if (index <= list.length) {
      list[index] = { ...list[index], [key]: value };
      lists.set(listName, list);
    } else {
      fields.set(name, value);
    }
  }
  return [...fields, ...lists].flatMap(([name, value]) => leavesOf(value, name, unordered));
}

function multipartParts(parts: readonly Message[], unordered: readonly PartPattern[], depth: number): Part[] {
  const timesSeen = new Map<string, number>();
  const labelled = parts.map((part, index) => {
    const field = fieldOf(part) ?? String(index + 1);
    const times = (timesSeen.get(field) ?? 0) + 1;
    timesSeen.set(field, times);
    return { part, label: times === 1 ? `part ${field}` : `part ${field} (${times})` };
  });
  return labelled
    .sort((a, b) => (a.label < b.label ? -1 : 1))
    .flatMap(({ part, label }) => {
      const headers = Object.entries(part.headers).map(
        ([name, value]): Part => [`header ${name}`, JSON.stringify(value)],
      );
      const inner = [...headers.sort(), ...bodyParts(part, unordered, depth + 1)];
      return inner.map(([name, value]): Part => [`${label}: ${name}`, value]);
    });
}

function textParts(text: string): Part[] {
  const lines = text.split(/(?<=\n)/, MOST_LINES + 1);
  if (lines.length === 1 || lines.length > MOST_LINES) return [['(text)', JSON.stringify(text)]];
  return lines.map((line, index) => [`(line ${index + 1})`, JSON.stringify(line)]);
}

export function bodyParts(message: Message, unordered: readonly PartPattern[], depth = 0): Part[] {
  const { body } = message;
  if (body.length === 0) return [];
  const parts = depth < MAX_MULTIPART_DEPTH ? readParts(message) : undefined;
  if (parts) return multipartParts(parts, unordered, depth);
  if (!isUtf8(body)) return [['(bytes)', `${body.length} bytes, sha256 ${digestOf(body)}`]];
  const form = formIn(message);
  if (form) return formParts(form, unordered);
  return jsonParts(body.toString(), unordered) ?? textParts(body.toString());
}
