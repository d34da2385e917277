// A suite's checks on values in the state.
import type { ConfigStep, ExpectedValue, StateCheck } from '../../model/test.ts';
import { type FlatAttributes, flatten, type StateEntry } from '../../terraform/state.ts';
import type { TypeOfResource } from '../../terraform/types.ts';
import { findUnknownAttribute, isInState } from './paths.ts';
import {
  contentAt,
  describeAbsent,
  describeAt,
  describeElements,
  differingPaths,
  type Entries,
  elementsOf,
  isSize,
  showValue,
  withBrackets,
} from './values.ts';

const isUnset = (attributes: FlatAttributes, path: string): boolean => contentAt(attributes, path).size === 0;

function isAsExpected(attributes: FlatAttributes, path: string, expected: ExpectedValue): boolean {
  if (expected === null) return isUnset(attributes, path);
  const actual = attributes.get(path) ?? (isSize(path) ? '0' : undefined);
  if (actual === undefined) return false;
  if (expected instanceof RegExp) return actual.search(expected) >= 0;
  // JavaScript writes a small fraction as 1e-7, and Terraform as 0.0000001.
  if (typeof expected === 'number' && !Number.isInteger(expected)) return Number(actual) === expected;
  return actual === String(expected);
}

function isWantedElement(
  attributes: FlatAttributes,
  path: string,
  wanted: string | Record<string, ExpectedValue>,
): boolean {
  if (typeof wanted === 'string') return attributes.get(path) === wanted;
  return Object.entries(wanted).every(([key, value]) => {
    const inner = `${path}.${key}`;
    return isAsExpected(attributes, inner, value) || (value === '' && isUnset(attributes, inner));
  });
}

const showExpected = (value: ExpectedValue): string =>
  showValue(value instanceof RegExp || value === null ? value : String(value));

/** `attributesOf` is given only addresses that are in the state. */
function violationOf(check: StateCheck, attributesOf: (address: string) => FlatAttributes): string | undefined {
  const { address, attribute } = check;
  const attributes = attributesOf(address);
  const unlike = (expected: string, path = attribute): string =>
    `${address}: ${path}: expected ${expected}, got ${describeAt(attributes, path)}`;

  if ('equals' in check) {
    return isAsExpected(attributes, attribute, check.equals) ? undefined : unlike(showExpected(check.equals));
  }
  if ('isSet' in check) {
    return isUnset(attributes, attribute) || attributes.get(attribute) === '' ? unlike('a value') : undefined;
  }
  if ('sameAs' in check) {
    const other = attributesOf(check.sameAs.address);
    const [rest] = differingPaths(contentAt(attributes, attribute), contentAt(other, check.sameAs.attribute));
    if (rest === undefined) return undefined;
    const otherPath = check.sameAs.attribute + rest;
    return unlike(`${describeAt(other, otherPath)}, as in ${check.sameAs.address}: ${otherPath}`, attribute + rest);
  }
  const elements = elementsOf(attributes, attribute, /\d+/);
  if (elements.some((path) => isWantedElement(attributes, path, check.contains))) return undefined;
  return `${address}: ${attribute}: expected an element ${showValue(check.contains)}, got ${describeElements(attributes, attribute)}`;
}

/** Why a check would hold whatever the state is. Its addresses must be in the state. */
function whyHollow(check: StateCheck, entries: Entries): string | undefined {
  const sides = 'sameAs' in check ? [check, check.sameAs] : [check];
  const resolved = sides.map(({ address, attribute }) => ({
    entry: entries.get(withBrackets(address)) as StateEntry,
    attribute,
  }));
  const [first, second] = resolved;
  const subject = `${check.address}: ${check.attribute}`;
  const hasStar = resolved.some(
    ({ entry, attribute }) => attribute.split('.').includes('*') && !flatten(entry.attributes).has(attribute),
  );
  if (hasStar && !('contains' in check)) return `${subject}: a * stands for any element only with contains`;
  if (second === undefined) return undefined;
  if (first?.entry === second.entry && first.attribute === second.attribute)
    return `${subject}: it is compared with itself`;
  const isThere = resolved.some(({ entry, attribute }) => isInState(entry, attribute));
  return isThere ? undefined : `${subject}: neither it nor what it is compared with is in the state`;
}

/** Gives a line for every violation. */
export async function checkState(
  { expect = {}, checks = [] }: ConfigStep,
  entries: Entries,
  readTypes: () => Promise<TypeOfResource>,
): Promise<string[]> {
  const shortForms = Object.entries(expect).flatMap(([address, attributes]) =>
    Object.entries(attributes).map(([attribute, equals]): StateCheck => ({ address, attribute, equals })),
  );
  const addressesOf = (check: StateCheck): string[] =>
    'sameAs' in check ? [check.address, check.sameAs.address] : [check.address];
  const named = new Set([...Object.keys(expect), ...checks.flatMap(addressesOf)]);
  const absent = [...named].filter((address) => !entries.has(withBrackets(address)));
  const attributesOf = (address: string): FlatAttributes => flatten(entries.get(withBrackets(address))?.attributes);

  const violations = absent.map((address) => describeAbsent(address, entries));
  for (const check of [...shortForms, ...checks]) {
    if (addressesOf(check).some((address) => absent.includes(address))) continue;
    const violation =
      (await findUnknownAttribute(check, entries, readTypes)) ??
      whyHollow(check, entries) ??
      violationOf(check, attributesOf);
    if (violation) violations.push(violation);
  }
  return violations;
}
