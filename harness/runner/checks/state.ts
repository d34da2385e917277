// Checks on values in the state. Each gives a line for every violation.

import type { AttributeRef, ConfigStep, ExpectedValue, StateCheck } from '../../model/test.ts';
import { type FlatAttributes, flatten } from '../../terraform/state.ts';
import { isJsonObject, type Json, type JsonObject } from '../../text/json.ts';
import { escapeRegExp } from '../../text/regexp.ts';

type Values = ReadonlyMap<string, JsonObject>;

export const showValue = (value: unknown): string =>
  value === undefined || value === null ? 'not set' : value instanceof RegExp ? `${value}` : JSON.stringify(value);

const isSize = (path: string): boolean => /\.[#%]$/.test(path);

/** Terraform's own test framework writes an index as `.0`. */
export const findValues = (values: Values, address: string): JsonObject | undefined =>
  values.get(address) ?? values.get(address.replace(/\.(\d+)$/, '[$1]'));

export function describeAbsent(address: string, values: Values): string {
  return `${address} is not in the state, which has ${[...values.keys()].slice(0, 20).join(', ') || 'nothing'}`;
}

/** An empty list or map and one that is not set are the same to a provider. */
function isAsExpected(attributes: FlatAttributes, path: string, expected: ExpectedValue): boolean {
  const actual = attributes.get(path) ?? (isSize(path) ? '0' : undefined);
  if (expected === null) {
    const size = isSize(path) ? actual : (attributes.get(`${path}.#`) ?? attributes.get(`${path}.%`));
    return size === undefined ? actual === undefined : size === '0';
  }
  if (actual === undefined) return false;
  return expected instanceof RegExp ? actual.search(expected) >= 0 : actual === String(expected);
}

function hasElement(
  attributes: FlatAttributes,
  pattern: string,
  wanted: string | Record<string, ExpectedValue>,
): boolean {
  const element = new RegExp(`^${pattern.split('*').map(escapeRegExp).join('\\d+')}(?=\\.|$)`);
  const elements = new Set([...attributes.keys()].flatMap((path) => element.exec(path)?.[0] ?? []));
  return [...elements].some((path) =>
    typeof wanted === 'string'
      ? attributes.get(path) === wanted
      : Object.entries(wanted).every(
          ([key, value]) =>
            isAsExpected(attributes, `${path}.${key}`, value) || (value === '' && !attributes.has(`${path}.${key}`)),
        ),
  );
}

function violationOf(check: StateCheck, values: Values): string | undefined {
  const absent = [check, ...('sameAs' in check ? [check.sameAs] : [])].find((it) => !findValues(values, it.address));
  if (absent) return describeAbsent(absent.address, values);
  const attributes = flatten(findValues(values, check.address));
  const valueAt = ({ address, attribute }: AttributeRef): string | undefined =>
    flatten(findValues(values, address)).get(attribute) ?? (isSize(attribute) ? '0' : undefined);
  const size = attributes.get(`${check.attribute}.#`) ?? attributes.get(`${check.attribute}.%`);
  const actual = size === undefined ? showValue(valueAt(check)) : `${size} elements`;
  const unlike = (expected: string): string =>
    `${check.address}: ${check.attribute}: expected ${expected}, got ${actual}`;

  if ('equals' in check) {
    const expected = check.equals instanceof RegExp || check.equals === null ? check.equals : String(check.equals);
    return isAsExpected(attributes, check.attribute, expected) ? undefined : unlike(showValue(expected));
  }
  if ('isSet' in check) return attributes.get(check.attribute) ? undefined : unlike('a value');
  if ('sameAs' in check) {
    const { address, attribute } = check.sameAs;
    const other = valueAt(check.sameAs);
    return other === valueAt(check) ? undefined : unlike(`${showValue(other)}, as in ${address}: ${attribute}`);
  }
  if (hasElement(attributes, check.attribute, check.contains)) return undefined;
  const prefix = check.attribute.split('*')[0] ?? '';
  const present = [...attributes].filter(([path]) => path.startsWith(prefix) && !isSize(path));
  const got = present.slice(0, 20).map(([path, value]) => `${path} = ${showValue(value)}`);
  return `${check.address}: ${check.attribute}: expected an element ${showValue(check.contains)}, got ${got.join(', ') || 'none'}`;
}

/** The state has every attribute of a resource and of its blocks, set or not. A map has only its own keys. */
function unknownNameIn(value: Json | undefined, [name, ...rest]: string[], isBlock: boolean): string | undefined {
  if (name === undefined) return undefined;
  if (Array.isArray(value))
    return /^(\d+|#)$/.test(name)
      ? unknownNameIn(value[Number(name)], rest, true)
      : `${name} in a list: give an index first`;
  if (!isBlock || !isJsonObject(value) || name === '%') return undefined;
  return Object.hasOwn(value, name) ? unknownNameIn(value[name], rest, false) : name;
}

export function checkState({ expect = {}, checks = [] }: ConfigStep, values: Values): string[] {
  const expected = Object.entries(expect).flatMap(([address, attributes]) => {
    const found = findValues(values, address);
    if (found === undefined) return [describeAbsent(address, values)];
    return Object.entries(attributes).flatMap(([attribute, equals]) => {
      // Otherwise a misspelt attribute would pass as "not set".
      const name = unknownNameIn(
        found,
        attribute.split('.').slice(0, address.startsWith('output.') ? 1 : undefined),
        true,
      );
      if (name !== undefined)
        return `${address}: ${attribute}: expected ${showValue(equals)}, but there is no attribute ${name}`;
      return violationOf({ address, attribute, equals }, values) ?? [];
    });
  });
  return [...expected, ...checks.flatMap((check) => violationOf(check, values) ?? [])];
}
