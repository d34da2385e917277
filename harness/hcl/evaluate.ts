// The value of an expression, where that follows from literals, variables and locals alone.
import { isDeepStrictEqual } from 'node:util';
import type { Expression } from './expression.ts';

/** Undefined is a value, or a part of one, that only Terraform can work out. */
export type Value = undefined | null | string | number | boolean | Value[] | { [key: string]: Value };

/** Gives `var.NAME`, `local.NAME` and their kin. */
export type Lookup = (scope: string, name: string) => Value;

const isCollection = (value: Value): value is Value[] | Record<string, Value> =>
  typeof value === 'object' && value !== null;

export const isKnown = (value: Value): boolean =>
  value !== undefined && (!isCollection(value) || Object.values(value).every(isKnown));

export const isEmpty = (value: Value): boolean => isCollection(value) && Object.keys(value).length === 0;

/** Terraform takes the strings "true" and "false" as well. */
function asBoolean(value: Value): boolean | undefined {
  return ['true', 'false'].includes(String(value)) ? String(value) === 'true' : undefined;
}

/** `&&` and `||`: one side that has the deciding value is enough. */
function decidedBy(deciding: boolean, sides: readonly Value[]): Value {
  const values = sides.map(asBoolean);
  if (values.includes(deciding)) return deciding;
  return values.includes(undefined) ? undefined : !deciding;
}

function equals(a: Value, b: Value): boolean | undefined {
  if (isKnown(a) && isKnown(b)) return isDeepStrictEqual(a, b);
  // A collection is not null, whatever is in it.
  return [a, b].includes(null) && [a, b].some(isCollection) ? false : undefined;
}

const negation = (value: Value): Value => (asBoolean(value) === undefined ? undefined : !asBoolean(value));

const onNumbers =
  (operate: (a: number, b: number) => Value) =>
  (...sides: Value[]): Value => {
    const [a, b] = sides.length === 1 ? [0, ...sides] : sides;
    return typeof a === 'number' && typeof b === 'number' ? operate(a, b) : undefined;
  };

function choose(condition: Value, yes: Value, no: Value): Value {
  const holds = asBoolean(condition);
  if (holds === undefined) return undefined;
  return holds ? yes : no;
}

function lengthOf(value: Value): Value {
  if (typeof value === 'string') return value.length;
  return isCollection(value) ? Object.keys(value).length : undefined;
}

const unchanged = (value: Value): Value => value;

/** For functions of which only this matters here: they make nothing out of nothing. */
const emptyIfAllAre = (...args: Value[]): Value => (args.every(isEmpty) ? args[0] : undefined);

const FUNCTIONS = new Map<string, (...args: Value[]) => Value>([
  ['?', choose],
  ['!', negation],
  ['&&', (...sides) => decidedBy(false, sides)],
  ['||', (...sides) => decidedBy(true, sides)],
  ['==', equals],
  ['!=', (a, b) => negation(equals(a, b))],
  ['>', onNumbers((a, b) => a > b)],
  ['>=', onNumbers((a, b) => a >= b)],
  ['<', onNumbers((a, b) => a < b)],
  ['<=', onNumbers((a, b) => a <= b)],
  ['-', onNumbers((a, b) => a - b)],
  ['length', lengthOf],
  ['coalesce', (...args) => args.find((it) => it !== null && it !== '')],
  ...['toset', 'tolist', 'tomap', 'try', 'nonsensitive'].map((name) => [name, unchanged] as const),
  ...['keys', 'values', 'concat', 'merge', 'flatten', 'compact', 'distinct'].map(
    (name) => [name, emptyIfAllAre] as const,
  ),
]);

export function evaluate(expression: Expression, lookUp: Lookup = () => undefined): Value {
  const of = (part: Expression): Value => evaluate(part, lookUp);
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'list':
      return expression.items.map(of);
    case 'object': {
      const entries = expression.entries.map(([key, value]) => [of(key), of(value)]);
      return entries.some(([key]) => key === undefined) ? undefined : Object.fromEntries(entries);
    }
    case 'member': {
      const key = of(expression.key);
      if (key === undefined) return undefined;
      if (expression.of.kind === 'name') return lookUp(expression.of.name, String(key));
      const whole = of(expression.of);
      return isCollection(whole) ? new Map(Object.entries(whole)).get(String(key)) : undefined;
    }
    case 'call':
      return FUNCTIONS.get(expression.name)?.(...expression.args.map(of));
    case 'for':
      return isEmpty(of(expression.collection)) ? [] : undefined;
    default:
      return undefined;
  }
}
