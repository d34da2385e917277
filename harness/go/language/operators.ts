// Go's operators on values that are already evaluated.
import { Constant, calculateConstant, INTEGER_OPERATORS, isInvalidOperand, isShift } from './constants.ts';
import { assignable } from './conversions.ts';
import { areIdentical, type GoType, INT, isBasic, STRING, wrapped } from './types.ts';
import {
  assumedValue,
  dynamicValue,
  isInterface,
  isText,
  joinTexts,
  Pointer,
  type Site,
  Struct,
  typeOf,
  Unknown,
  unknownResult,
  type Value,
  withoutType,
  withType,
} from './values.ts';

/** Each takes the sign of `left - right`. */
const ORDERINGS: Record<string, (sign: number) => boolean> = {
  '<': (sign) => sign < 0,
  '<=': (sign) => sign <= 0,
  '>': (sign) => sign > 0,
  '>=': (sign) => sign >= 0,
  '==': (sign) => sign === 0,
  '!=': (sign) => sign !== 0,
};

const FLOAT_OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** Go orders strings by their bytes, and JavaScript by UTF-16 units. */
export const compareTexts = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

export function applyOperator(operator: string, left: Value, right: Value, at: Site): Value {
  const result = calculate(operator, left, right, at) ?? unknownResult([left, right], at).with({ origins: undefined });
  return at.machine.measured(result, at.site);
}

function calculate(operator: string, left: Value, right: Value, at: Site): Value | undefined {
  if (left instanceof Constant && right instanceof Constant) {
    if (!(operator in ORDERINGS)) return calculateConstant(operator, left, right);
    const difference = calculateConstant('-', left, right);
    return difference && ORDERINGS[operator]?.(Number(difference.numerator));
  }
  if (isShift(operator)) {
    // In `1 << n` the type of the 1 comes from the code around the shift.
    if (left instanceof Constant) return undefined;
    const count = right instanceof Constant ? assignable(right, INT, at) : right;
    return calculateInteger(operator, withoutType(left), withoutType(count), typeOf(left), at);
  }
  const first = left instanceof Constant ? assignable(left, typeOf(right), at) : left;
  const second = right instanceof Constant ? assignable(right, typeOf(left), at) : right;
  if (left instanceof Unknown && right instanceof Constant) return undefined;
  if (right instanceof Unknown && left instanceof Constant) return undefined;
  if (operator !== '==' && operator !== '!=') return calculateTyped(operator, first, second, at);
  const isEqual = areEqual(assumedValue(first), assumedValue(second));
  return isEqual === undefined ? undefined : isEqual === (operator === '==');
}

function calculateTyped(operator: string, left: Value, right: Value, at: Site): Value | undefined {
  // A string constant takes the type of the other operand.
  const type = typeOf(left) === STRING ? typeOf(right) : typeOf(left);
  const [a, b] = [withoutType(left), withoutType(right)];
  if (operator in ORDERINGS) {
    const sign = compare(a, b);
    return sign === undefined ? undefined : ORDERINGS[operator]?.(sign);
  }
  if (operator === '+' && isText(a) && isText(b)) return assignable(joinTexts([a, b]), type, at);
  if (typeof a !== 'number' || typeof b !== 'number') return calculateInteger(operator, a, b, type, at);
  return floatResult(FLOAT_OPERATORS[operator]?.(a, b), type);
}

/** Infinity and NaN are not supported. Nor is -0, which Go gives for variables but not for typed constants. */
const floatResult = (result: number | undefined, type: GoType): Value | undefined =>
  result !== undefined && Number.isFinite(result) && !Object.is(result, -0) ? withType(type, result) : undefined;

function calculateInteger(operator: string, a: Value, b: Value, type: GoType, at: Site): Value | undefined {
  if (typeof a !== 'bigint' || typeof b !== 'bigint') return undefined;
  if (isInvalidOperand(operator, b)) {
    return at.machine.runtimeError(at.site, isShift(operator) ? 'negative shift amount' : 'integer divide by zero');
  }
  const result = INTEGER_OPERATORS[operator]?.(a, b);
  return result === undefined ? undefined : withType(type, wrapped(result, type));
}

function compare(a: Value, b: Value): number | undefined {
  if (typeof a === 'string' && typeof b === 'string') return compareTexts(a, b);
  if (typeof a === 'bigint' && typeof b === 'bigint') return Number(a - b);
  return typeof a === 'number' && typeof b === 'number' ? a - b : undefined;
}

function areEqual(left: Value, right: Value): boolean | undefined {
  if (left instanceof Unknown || right instanceof Unknown) return undefined;
  if (left === null || right === null) return isNil(left ?? right);
  if (isInterface(left) || isInterface(right)) {
    const [first, second] = [dynamicValue(left), dynamicValue(right)];
    if (first === null || second === null) return first === second;
    return areIdentical(typeOf(first), typeOf(second)) && areContentsEqual(first, second);
  }
  return areContentsEqual(left, right);
}

/** An interface that holds a nil pointer is not nil itself. */
function isNil(value: Value): boolean | undefined {
  // What looks like a struct of an opaque type may be a map.
  if (value instanceof Struct) return undefined;
  return (isInterface(value) ? value.value : withoutType(value)) === null;
}

function areContentsEqual(left: Value, right: Value): boolean | undefined {
  const type = typeOf(left);
  const [a, b] = [withoutType(left), withoutType(right)];
  if (isBasic(type)) return a === b;
  if (type.kind !== 'pointer') return undefined;
  // Two Pointer objects may lead to the same field or element.
  return a !== b && a instanceof Pointer && b instanceof Pointer ? undefined : a === b;
}

export function applyUnaryOperator(operator: string, operand: Value, at: Site): Value | undefined {
  if (operator === '+') return operand;
  if (operand instanceof Constant) {
    return calculateConstant(operator, new Constant(INT, operator === '^' ? -1n : 0n), operand);
  }
  const type = typeOf(operand);
  const content = withoutType(operand);
  if (typeof content === 'boolean') return withType(type, !content);
  if (typeof content === 'number') return floatResult(-content, type);
  return calculateInteger(operator, operator === '^' ? -1n : 0n, content, type, at);
}
