// Turns the Go values that a schema holds into traits.
import type { SourceLine } from '../../model/findings.ts';
import type { Trait } from '../../model/traits.ts';
import { type Position, Syntax } from '../code/syntax.ts';
import { Closure, dereference, GoMap, Struct, Unknown, type Value } from '../language/values.ts';

export const lineOf = ({ file, start }: Position): SourceLine => ({ file: file.path, line: file.lineAt(start) });

/** The line of a key in the struct's literal. Where other code sets it, the literal's first line. */
export function lineOfKey({ position }: Struct, key: string, otherwise: SourceLine): SourceLine {
  if (!(position instanceof Syntax)) return otherwise;
  return lineOf(position.children.find((element) => element.children[0]?.text === key) ?? position);
}

export function structIn(value: Value | undefined): Struct | undefined {
  const struct = dereference(value ?? null);
  return struct instanceof Struct ? struct : undefined;
}

export const entriesIn = (value: Value | undefined): [string, Value][] =>
  value instanceof GoMap ? [...value].map(([key, entry]) => [String(key), entry]) : [];

/** A list that is not known stands for its elements. */
export const listIn = (value: Value | undefined): Value[] => [value ?? []].flat();

/** The name and the arguments, if the value comes from a call into a library. */
export const callIn = (value: Value | undefined): { name: string; args: Value[] } =>
  value instanceof Unknown && value.args ? { name: value.symbol ?? '', args: value.args } : { name: '', args: [] };

export const isLiteral = (value: Value): boolean => value === null || !['object', 'function'].includes(typeof value);

/** A literal as HCL spells it. Anything else gets a text that stays the same for as long as its code does. */
export function describe(value: Value): string {
  const content = dereference(value);
  if (typeof content === 'string') return JSON.stringify(content);
  if (Array.isArray(content)) return `[${content.map(describe).join(', ')}]`;
  if (content instanceof GoMap) return describe([...content]);
  if (content instanceof Struct) return `${content.type}${describe([...content.fields])}`;
  if (content instanceof Closure) return content.syntax().text;
  if (!(content instanceof Unknown)) return String(content);
  if (content.symbol === undefined) return content.call?.text ?? content.note.message;
  return content.args ? `${content.symbol}(${content.args.map(describe).join(', ')})` : content.symbol;
}

export const exactly = <T>(value: T, at: SourceLine): Trait<T> => ({ value, isExact: true, at });

export function enumOf(values: readonly Value[], at: SourceLine): Trait<string[]> {
  return { value: values.map(describe), isExact: values.every(isLiteral), at };
}

/** `pathOf` gives undefined for a path that is not known. An empty list is no trait. */
export function pathsOf(
  values: readonly Value[],
  pathOf: (value: Value) => string | undefined,
  at: SourceLine,
): Trait<string[]> | undefined {
  if (values.length === 0) return undefined;
  const paths = values.map((value) => pathOf(value) ?? describe(value));
  return { value: [...new Set(paths)].sort(), isExact: values.every((value) => pathOf(value) !== undefined), at };
}

/** Both libraries count the field that declares a group among its members. */
export const including = (path: string, group: Trait<string[]> | undefined): Trait<string[]> | undefined =>
  group && { ...group, value: [...new Set([path, ...group.value])].sort() };
