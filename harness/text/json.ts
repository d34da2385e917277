// JSON values, and reading them without trusting their shape.
import { makeRoomFor } from './large.ts';
export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined where the text is not JSON. */
export function parseJson(text: string | Uint8Array): Json | undefined {
  makeRoomFor(text);
  try {
    return JSON.parse(
      typeof text === 'string' ? text : Buffer.from(text.buffer, text.byteOffset, text.length).toString(),
    ) as Json;
  } catch {
    return undefined;
  }
}

/** The value under a chain of keys, or undefined where one is absent. */
export function jsonAt(value: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.reduce((at, key) => (isJsonObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);
}

export function stringAt(value: Json | undefined, ...keys: string[]): string | undefined {
  const found = jsonAt(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}

/** Empty where there is no list. */
export function listAt(value: Json | undefined, ...keys: string[]): Json[] {
  const found = jsonAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** Every string in a value, by its dotted path. */
export function flattenStrings(value: Json, path = '', into = new Map<string, string>()): Map<string, string> {
  if (typeof value === 'string') into.set(path, value);
  if (typeof value !== 'object' || value === null) return into;
  for (const [key, child] of Object.entries(value)) flattenStrings(child, `${path}.${key}`, into);
  return into;
}
