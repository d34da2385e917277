// The values of Secrets. A cassette has them under a name of their own, since a ConfigMap calls its values `data` too.
import type { SecretRules } from '../../model/cloud.ts';
import { isJsonObject, type Json, type JsonObject, jsonAt, stringAt } from '../../text/json.ts';
import { REDACTED } from '../../text/redacted.ts';

const VALUES = 'secretData';
/** Helm keeps a release in a Secret, and labels it with the time. kubectl repeats the whole Secret in an annotation. */
const DROPPED = {
  labels: ['createdAt', 'modifiedAt'],
  annotations: ['kubectl.kubernetes.io/last-applied-configuration'],
};

const base64Of = (text: string): string => Buffer.from(text).toString('base64');

export const secrets: SecretRules = {
  fields: [{ path: `${VALUES}.*`, replace: () => base64Of(REDACTED) }],
  patterns: [],
  identifiers: [],
  inEnvironment: () => [],
};

const entriesOf = (value: Json | undefined): [string, Json][] => (isJsonObject(value) ? Object.entries(value) : []);

function withoutDropped(metadata: JsonObject): JsonObject {
  const maps = Object.entries(DROPPED).flatMap(([name, keys]) => {
    const kept = entriesOf(metadata[name]).filter(([key]) => !keys.includes(key));
    return isJsonObject(metadata[name]) ? [[name, Object.fromEntries(kept)]] : [];
  });
  return { ...metadata, ...Object.fromEntries(maps) };
}

function namedInObject({ data, stringData, ...rest }: JsonObject): JsonObject {
  const encoded = entriesOf(stringData).map(([key, value]) => [
    key,
    typeof value === 'string' ? base64Of(value) : value,
  ]);
  const values = [...entriesOf(data), ...encoded];
  const metadata = isJsonObject(rest.metadata) && { metadata: withoutDropped(rest.metadata) };
  // A merge patch removes all values with null.
  const others = { ...rest, ...(data === null && { data }), ...metadata };
  return values.length > 0 ? { ...others, [VALUES]: Object.fromEntries(values) } : others;
}

/** An operation of a JSON patch, such as `{ "op": "add", "path": "/data/password", "value": "…" }`. */
function namedInOperation(operation: Json): Json {
  const [, field = '', key] = stringAt(operation, 'path')?.split('/') ?? [];
  if (!isJsonObject(operation) || operation.value === undefined || !/^(data|stringData)$/.test(field)) return operation;
  const { value, ...rest } = operation;
  return { ...rest, ...namedInObject({ [field]: key === undefined ? value : { [key]: value } }) };
}

/** `json` is a Secret, a list of them, or a patch of one. */
export function withValuesNamed(json: Json): Json {
  if (Array.isArray(json)) return json.map(namedInOperation);
  if (!isJsonObject(json)) return json;
  return Array.isArray(json.items) ? { ...json, items: json.items.map(withValuesNamed) } : namedInObject(json);
}

/** By key, the values in what `withValuesNamed` made of a request. */
export const valuesIn = (json: Json | undefined): [key: string, value: string][] =>
  [json]
    .flat()
    .flatMap((it) => entriesOf(jsonAt(it, VALUES)))
    .flatMap(([key, value]) => (typeof value === 'string' ? [[key, value] as [string, string]] : []));

/** Turns an answer back. A value that `sentValueOf` does not know stays a stand-in. */
export function withValuesBack(json: Json, sentValueOf: (secret: JsonObject, key: string) => string | undefined): Json {
  if (!isJsonObject(json)) return json;
  const { [VALUES]: values, ...rest } = json;
  if (Array.isArray(rest.items)) return { ...rest, items: rest.items.map((it) => withValuesBack(it, sentValueOf)) };
  const data = entriesOf(values).map(([key, standIn]) => [key, sentValueOf(json, key) ?? standIn]);
  return values === undefined ? json : { ...rest, data: Object.fromEntries(data) };
}
