// Proto3 JSON by Google's API definition: requests are checked against it, and answers are written by it.

import { isJsonObject, type Json, type JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { type ApiField, type ApiVersion, fieldOf, gkeApi } from './api.ts';
import { canonicalScalar } from './scalars.ts';

const camelCase = (name: string): string => name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
export const snakeCase = (name: string): string => name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const badPayload = (detail: string) => invalid(`Invalid JSON payload received. ${detail}`);

function badValue(version: ApiVersion, { type }: ApiField, path: string, value: Json): Error {
  const named = /^[A-Z]/.test(type) ? `type.googleapis.com/google.container.${version}.${type}` : undefined;
  return invalid(`Invalid value at '${path}' (${named ?? `TYPE_${type.toUpperCase()}`}), ${JSON.stringify(value)}`);
}

function enumName(values: Record<string, number>, value: Json): string | undefined {
  return Object.keys(values).find((name) => name === value || values[name] === value);
}

function parseValue(version: ApiVersion, field: ApiField, value: Json, path: string): Json {
  const { messages, enums } = gkeApi(version);
  if (messages[field.type] && isJsonObject(value)) return parseMessage(version, field.type, value, path);
  const values = enums[field.type];
  const parsed = values ? enumName(values, value) : canonicalScalar(field.type, value);
  if (parsed === undefined) throw badValue(version, field, path, value);
  return parsed;
}

function parseField(version: ApiVersion, field: ApiField, value: Json, path: string): Json {
  const parse = (item: Json, at: string): Json => parseValue(version, field, item, at);
  if (!field.shape) return parse(value, path);
  if (field.shape === 'list' && Array.isArray(value)) return value.map((item, i) => parse(item, `${path}[${i}]`));
  if (field.shape === 'map' && isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item], i) => [key, parse(item, `${path}[${i}].value`)]));
  }
  throw badValue(version, field, path, value);
}

function isDefault(version: ApiVersion, field: ApiField, value: Json): boolean {
  if (field.shape) return Object.keys(value ?? {}).length === 0;
  if (field.hasPresence || isJsonObject(value)) return false;
  const isZeroInt64 = field.type === 'int64' && value === '0';
  const isZeroEnum = gkeApi(version).enums[field.type]?.[`${value}`] === 0;
  return !value || isZeroInt64 || isZeroEnum;
}

/** The message as the server sees it: checked, with canonical names and values, and without defaults. */
export function parseMessage(version: ApiVersion, type: string, json: JsonObject, path = ''): JsonObject {
  const message: JsonObject = {};
  const oneofs = new Set<string>();
  for (const [key, value] of Object.entries(json)) {
    const name = camelCase(key);
    const field = fieldOf(gkeApi(version), type, name);
    if (!field) throw badPayload(`Unknown name "${key}"${path && ` at '${path}'`}: Cannot find field.`);
    if (value === null) continue;
    if (field.oneof && oneofs.has(field.oneof)) {
      throw badPayload(`Oneof field '${snakeCase(field.oneof)}' is already set. Cannot set '${key}'.`);
    }
    if (field.oneof) oneofs.add(field.oneof);
    const fieldPath = path === '' ? snakeCase(name) : `${path}.${snakeCase(name)}`;
    const parsed = parseField(version, field, value, fieldPath);
    if (!isDefault(version, field, parsed)) message[name] = parsed;
  }
  return message;
}

function printField(version: ApiVersion, field: ApiField, value: Json): Json {
  const print = (item: Json): Json => (isJsonObject(item) ? printMessage(version, field.type, item) : item);
  if (Array.isArray(value)) return value.map(print);
  if (field.shape === 'map' && isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, print(item)]));
  }
  return field.type === 'int64' ? String(value) : print(value);
}

/** The fields that this version knows, in the order of the definition, without defaults. */
export function printMessage(version: ApiVersion, type: string, message: JsonObject): JsonObject {
  const json: JsonObject = {};
  for (const [name, field] of Object.entries(gkeApi(version).messages[type] ?? {})) {
    const value = message[name];
    if (value !== undefined && !isDefault(version, field, value)) json[name] = printField(version, field, value);
  }
  return json;
}
