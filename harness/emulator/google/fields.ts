// Reads and writes the fields of a message by dotted path, so that defaults and rules can be tables.
import { isJsonObject, type Json, type JsonObject, jsonAt, stringAt } from '../../text/json.ts';

/** Values by dotted path. Undefined ones are passed over. */
export type FieldTable = Record<string, Json | undefined>;

export const valueAt = (message: Json | undefined, path: string): Json | undefined =>
  jsonAt(message, ...path.split('.'));

export const textAt = (message: Json | undefined, path: string): string => stringAt(message, ...path.split('.')) ?? '';

export const numberAt = (message: Json | undefined, path: string): number => Number(valueAt(message, path) ?? 0);

export function objectAt(message: Json | undefined, path: string): JsonObject {
  const value = valueAt(message, path);
  return isJsonObject(value) ? value : {};
}

function listAt(message: Json | undefined, path: string): Json[] {
  const value = valueAt(message, path);
  return Array.isArray(value) ? value : [];
}

export const textsAt = (message: Json | undefined, path: string): string[] => listAt(message, path).map(String);

export const objectsAt = (message: Json | undefined, path: string): JsonObject[] =>
  listAt(message, path).filter(isJsonObject);

/** Undefined removes the field. */
export function setAt(message: JsonObject, path: string, value: Json | undefined): void {
  const [key = '', ...rest] = path.split('.');
  if (rest.length > 0) {
    const child = objectAt(message, key);
    if (value !== undefined) message[key] = child;
    setAt(child, rest.join('.'), value);
  } else if (value === undefined) {
    delete message[key];
  } else {
    message[key] = structuredClone(value);
  }
}

export function setAll(message: JsonObject, table: FieldTable): JsonObject {
  for (const [path, value] of Object.entries(table)) if (value !== undefined) setAt(message, path, value);
  return message;
}

/** Sets those that the message lacks, in the order of the table. */
export function fillIn(message: JsonObject, table: FieldTable): JsonObject {
  for (const [path, value] of Object.entries(table)) {
    if (valueAt(message, path) === undefined) setAll(message, { [path]: value });
  }
  return message;
}

export const lastSegment = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** `projects/…` of a link. */
export const relativeName = (link: string): string => link.replace(/^.*?(?=projects\/)/, '');
