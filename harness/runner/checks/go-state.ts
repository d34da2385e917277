// A Go test's checks on values in the state, each judged as terraform-plugin-testing 1.15 judges it.
import type { ExpectedValue, StateCheck } from '../../model/test.ts';
import { type FlatAttributes, flatten, type State } from '../../terraform/state.ts';
import type { TypeOfResource } from '../../terraform/types.ts';
import { findUnknownAttribute } from './paths.ts';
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
  sizeAt,
  withBrackets,
} from './values.ts';

/** In Go a `*` also stands for a map's key, and for the sign of a size. */
const ANY_PART = /[^.]*/;

/** The framework turns the state into a flat form of its own, and stops the test at what that cannot hold. */
export function findUnsupportedState({ resources, outputs = {} }: State): string | undefined {
  const withNull = Object.entries(outputs).find(([, { value }]) => Array.isArray(value) && value[0] === null);
  if (withNull) return `terraform-plugin-testing cannot read an output whose list begins with null (${withNull[0]})`;
  const inModule = resources.find(({ module }) => module !== undefined);
  if (inModule) return `terraform-plugin-testing cannot read a state with a child module (${inModule.module})`;
  const keyed = resources.find(({ instances }) => instances.some(({ index_key }) => typeof index_key === 'string'));
  return keyed && `terraform-plugin-testing cannot read a state with for_each (${keyed.type}.${keyed.name})`;
}

/** Undefined where Go finds no such resource. It knows an instance only as `a.b.0`, never as `a.b[0]`. */
function attributesOf(address: string, entries: Entries): FlatAttributes | undefined {
  const entry = address.includes('[') ? undefined : entries.get(withBrackets(address));
  return entry && flatten(entry.attributes).set('%', String(Object.keys(entry.attributes).length));
}

/** A size of 0 counts as no size. */
function valueAt(attributes: FlatAttributes, path: string): string | undefined {
  const value = attributes.get(path);
  return isSize(path) && value === '0' ? undefined : value;
}

function isAsExpected(
  attributes: FlatAttributes,
  { address, attribute }: StateCheck,
  expected: ExpectedValue,
): boolean {
  const actual = attributes.get(attribute);
  // Go refuses to check a whole list or map, even an empty one.
  if (expected === null) return valueAt(attributes, attribute) === undefined && !sizeAt(attributes, attribute);
  if (!(expected instanceof RegExp)) return (actual ?? (isSize(attribute) ? '0' : undefined)) === expected;
  // A pattern is tried on empty text where an attribute is absent, but an output must be text.
  if (actual === undefined && address.startsWith('output.')) return false;
  return (actual ?? '').search(expected) >= 0;
}

/**
 * Go counts the attributes that match, under the last index of the pattern, until they are as many as the wanted values
 * that are not empty. So an empty value that matches can make up for another that does not.
 */
function hasNestedElement(attributes: FlatAttributes, pattern: string, wanted: Record<string, ExpectedValue>): boolean {
  const needed = Object.values(wanted).filter((value) => value !== '').length;
  const counts = new Map<string, number>();
  for (const element of elementsOf(attributes, pattern, ANY_PART)) {
    const index = element.slice(element.lastIndexOf('.'));
    const matching = Object.entries(wanted).filter(([key, value]) => {
      const actual = attributes.get(`${element}.${key}`);
      return actual !== undefined && (value instanceof RegExp ? actual.search(value) >= 0 : actual === value);
    });
    counts.set(index, (counts.get(index) ?? 0) + matching.length);
  }
  return [...counts.values()].some((count) => count >= needed);
}

function violationOfContains(
  attributes: FlatAttributes,
  check: Extract<StateCheck, { contains: unknown }>,
): string | undefined {
  const { attribute, contains } = check;
  if (attribute.split('.').at(-1) !== '*') return 'the path of a check of elements must end in *';
  if (typeof contains !== 'string' && Object.values(contains).every((value) => value === '')) {
    return 'the check wants no value that is not empty';
  }
  const isThere =
    typeof contains === 'string'
      ? elementsOf(attributes, attribute, ANY_PART).some((path) => attributes.get(path) === contains)
      : hasNestedElement(attributes, attribute, contains);
  return isThere
    ? undefined
    : `expected an element ${showValue(contains)}, got ${describeElements(attributes, attribute)}`;
}

function violationOfPair(
  attributes: FlatAttributes,
  other: FlatAttributes,
  check: Extract<StateCheck, { sameAs: unknown }>,
): string | undefined {
  const { address, attribute, sameAs } = check;
  if (address === sameAs.address && attribute === sameAs.attribute) return 'it is compared with itself';
  const areSizes = attribute.slice(-2) === sameAs.attribute.slice(-2);
  const read = (from: FlatAttributes, path: string): string | undefined =>
    areSizes ? valueAt(from, path) : from.get(path);
  if (read(attributes, attribute) === read(other, sameAs.attribute)) return undefined;
  const expected = `${describeAt(other, sameAs.attribute)}, as in ${sameAs.address}: ${sameAs.attribute}`;
  return `expected ${expected}, got ${describeAt(attributes, attribute)}`;
}

function violationOf(check: StateCheck, entries: Entries): string | undefined {
  const { address, attribute } = check;
  const attributes = attributesOf(address, entries);
  if (attributes === undefined) return describeAbsent(address, entries);
  const unlike = (expected: string): string => `expected ${expected}, got ${describeAt(attributes, attribute)}`;
  let violation: string | undefined;
  if ('equals' in check) {
    violation = isAsExpected(attributes, check, check.equals) ? undefined : unlike(showValue(check.equals));
  } else if ('isSet' in check) {
    violation = attributes.get(attribute) ? undefined : unlike('a single value');
  } else if ('contains' in check) {
    violation = violationOfContains(attributes, check);
  } else {
    const other = attributesOf(check.sameAs.address, entries);
    if (other === undefined) return describeAbsent(check.sameAs.address, entries);
    violation = violationOfPair(attributes, other, check);
  }
  return violation && `${address}: ${attribute}: ${violation}`;
}

/** Go compares two lists or maps as two values that are both absent. */
function findUncomparedPair(check: StateCheck, entries: Entries): string | undefined {
  if (!('sameAs' in check)) return undefined;
  const [first, second] = [check, check.sameAs].map(({ address, attribute }) =>
    contentAt(flatten(entries.get(withBrackets(address))?.attributes), attribute),
  ) as [FlatAttributes, FlatAttributes];
  if (differingPaths(first, second).length === 0) return undefined;
  return `${check.address}: ${check.attribute}: it differs from ${check.sameAs.address}: ${check.sameAs.attribute}`;
}

export interface GoStateOutcome {
  violations: string[];
  /** Checks that Go passes, though they name no attribute or compare values that differ. */
  unproven: string[];
}

export async function checkGoState(
  checks: readonly StateCheck[],
  entries: Entries,
  readTypes: () => Promise<TypeOfResource>,
): Promise<GoStateOutcome> {
  const violations = checks.flatMap((check) => violationOf(check, entries) ?? []);
  const unproven: string[] = [];
  for (const check of violations.length === 0 ? checks : []) {
    const flaw = (await findUnknownAttribute(check, entries, readTypes)) ?? findUncomparedPair(check, entries);
    if (flaw) unproven.push(`${flaw}, yet Go passes this check`);
  }
  return { violations, unproven };
}
