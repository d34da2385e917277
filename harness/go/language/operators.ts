// Go's binary operators on values that are already evaluated. `undefined` means that the result is not known.
import { assumedValue, isText, joinTexts, Struct, Unknown, type Value } from './values.ts';

const MAX_SHIFT = 64n;

/** A field of a type from outside the module is nil until it is set, whatever its type. */
const isZero = (value: Value): boolean => value === null || value === '' || value === 0n || value === false;

export function areEqual(first: Value, second: Value): boolean | undefined {
  const [left, right] = [assumedValue(first), assumedValue(second)];
  if (left instanceof Unknown || right instanceof Unknown) return undefined;
  if (left instanceof Struct && right instanceof Struct) return undefined;
  if (left === null || right === null) return isZero(left) && isZero(right);
  return isNumber(left) && isNumber(right) && typeof left !== typeof right
    ? Number(left) === Number(right)
    : left === right;
}

const isNumber = (value: Value): value is bigint | number => typeof value === 'bigint' || typeof value === 'number';

type Ordered = string | bigint | number;

const COMPARISONS: Record<string, (a: Ordered, b: Ordered) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

const INTEGER_OPERATORS: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? undefined : a / b),
  '%': (a, b) => (b === 0n ? undefined : a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => (b > MAX_SHIFT ? undefined : a << b),
  '>>': (a, b) => a >> b,
};

const FLOAT_OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export function applyOperator(operator: string, left: Value, right: Value): Value | undefined {
  if (operator === '==' || operator === '!=') {
    const equal = areEqual(left, right);
    return equal === undefined ? undefined : equal === (operator === '==');
  }
  if (operator === '+' && isText(left) && isText(right)) return joinTexts([left, right]);
  if (typeof left === 'string' && typeof right === 'string') return COMPARISONS[operator]?.(left, right);
  if (!isNumber(left) || !isNumber(right)) return undefined;
  if (operator in COMPARISONS) return COMPARISONS[operator]?.(left, right);
  if (typeof left === 'number' || typeof right === 'number') {
    return FLOAT_OPERATORS[operator]?.(Number(left), Number(right));
  }
  const result = INTEGER_OPERATORS[operator]?.(left, right);
  return result === undefined ? undefined : BigInt.asIntN(64, result);
}
