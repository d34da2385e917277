// Reads and writes the fields of a message by dotted path, so that defaults and rules can be tables.
import { isJsonObject, type Json, type JsonObject, jsonAt, listAt, stringAt } from '../../text/json.ts';

/** Values by dotted path. An undefined value is skipped. */
export type FieldTable = Record<string, Json | undefined>;

export const valueAt = (message: Json | undefined, path: string): Json | undefined =>
  jsonAt(message, ...path.split('.'));

export const textAt = (message: Json | undefined, path: string): string => stringAt(message, ...path.split('.')) ?? '';

export const numberAt = (message: Json | undefined, path: string): number => Number(valueAt(message, path) ?? 0);

export function objectAt(message: Json | undefined, path: string): JsonObject {
  const value = valueAt(message, path);
  return isJsonObject(value) ? value : {};
}

export const textsAt = (message: Json | undefined, path: string): string[] =>
  listAt(message, ...path.split('.')).map(String);

export const objectsAt = (message: Json | undefined, path: string): JsonObject[] =>
  listAt(message, ...path.split('.')).filter(isJsonObject);

/** Sets a field to a copy of `value`, and creates its parents. An undefined value removes the field. */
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
  for (const [path, value] of Object.entries(table)) {
    if (value !== undefined) setAt(message, path, value);
  }
  return message;
}

/** Sets the fields that the message lacks, in the order of the table. */
export function fillIn(message: JsonObject, table: FieldTable): JsonObject {
  for (const [path, value] of Object.entries(table)) {
    if (valueAt(message, path) === undefined) setAll(message, { [path]: value });
  }
  return message;
}

export const isEmptyAt = (message: Json | undefined, path: string): boolean =>
  Object.keys(objectAt(message, path)).length === 0;

/** The part of a link from `projects/` on. */
export const relativeName = (link: string): string => link.replace(/^.*?(?=projects\/)/, '');
