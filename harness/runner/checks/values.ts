// What all checks share: finding a resource in the state, reading paths, and showing a value.
import type { FlatAttributes, StateEntry } from '../../terraform/state.ts';
import { stringifyExactJson } from '../../text/exact-json.ts';
import { escapeRegExp } from '../../text/regexp.ts';

const MOST_LISTED = 20;

export type Entries = ReadonlyMap<string, StateEntry>;

export function showValue(value: unknown): string {
  if (value === undefined || value === null) return 'not set';
  return value instanceof RegExp ? String(value) : stringifyExactJson(value);
}

export const listSome = (items: readonly string[]): string => items.slice(0, MOST_LISTED).join(', ') || 'nothing';

export const describeAbsent = (address: string, entries: Entries): string =>
  `${address} is not in the state, which has ${listSome([...entries.keys()])}`;

/** terraform-plugin-testing writes the instance `a.b[0]` as `a.b.0`, and a suite may too. */
export const withBrackets = (address: string): string => address.replace(/\.(\d+)$/, '[$1]');

export const isSize = (path: string): boolean => path.endsWith('.#') || path.endsWith('.%');

/** Undefined where the path holds no list and no map. */
export const sizeAt = (attributes: FlatAttributes, path: string): string | undefined =>
  attributes.get(`${path}.#`) ?? attributes.get(`${path}.%`);

/** What a message says that a path holds. */
export function describeAt(attributes: FlatAttributes, path: string): string {
  const size = sizeAt(attributes, path);
  return size === undefined ? showValue(attributes.get(path)) : `${size} elements`;
}

/** An empty list or map and one that is not set are the same to a provider. */
export const isEmptySize = ([path, value]: [string, string]): boolean => isSize(path) && value === '0';

/** All that is at or under a path, by the rest of its own path. */
export function contentAt(attributes: FlatAttributes, path: string): FlatAttributes {
  const inside = [...attributes].filter(([other]) => other === path || other.startsWith(`${path}.`));
  return new Map(inside.filter((it) => !isEmptySize(it)).map(([other, value]) => [other.slice(path.length), value]));
}

/** The paths at which two sets of attributes differ. */
export const differingPaths = (a: FlatAttributes, b: FlatAttributes): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));

/** The paths of the elements that a pattern such as `rule.*.port.*` stands for. `star` is what a `*` matches. */
export function elementsOf(attributes: FlatAttributes, pattern: string, star: RegExp): string[] {
  const element = new RegExp(`^${pattern.split('*').map(escapeRegExp).join(star.source)}(?=\\.|$)`);
  return [...new Set([...attributes.keys()].flatMap((path) => element.exec(path)?.[0] ?? []))];
}

/** What a message says that the list of a pattern holds. */
export function describeElements(attributes: FlatAttributes, pattern: string): string {
  const prefix = pattern.slice(0, pattern.indexOf('*'));
  const present = [...attributes].filter(([path]) => path.startsWith(prefix) && !isSize(path));
  return listSome(present.map(([path, value]) => `${path} = ${showValue(value)}`));
}
