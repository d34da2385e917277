// Go's untyped numeric constants. They are exact, so `0.1 + 0.2` is 0.3, and take a type only where they are used.
import { FLOAT, type GoType, INT, RUNE, wrapped } from './types.ts';

/** The Go compiler refuses integers of over 512 bits, and may round fractions that are far larger. */
const MAX_MAGNITUDE = 1n << 2048n;
const MAX_SHIFT = 512n;

/** More decimal places than the smallest float64 has digits that matter. */
const DECIMAL_PLACES = 1100n;

/** Of two constants in one operation, the result has the later of their default types. */
const DEFAULT_TYPES = [INT, RUNE, FLOAT];

export class Constant {
  /** The type that it takes where none is asked for, as in `x := 'a'`. */
  readonly defaultType: GoType;
  readonly numerator: bigint;
  /** Always positive. */
  readonly denominator: bigint;

  constructor(defaultType: GoType, numerator: bigint, denominator = 1n) {
    this.defaultType = defaultType;
    this.numerator = denominator < 0n ? -numerator : numerator;
    this.denominator = denominator < 0n ? -denominator : denominator;
  }

  get integer(): bigint | undefined {
    return this.numerator % this.denominator === 0n ? this.numerator / this.denominator : undefined;
  }

  /** Its value in a numeric type, if it has one. */
  as(type: GoType): bigint | number | undefined {
    if (type.kind === 'float') {
      return Number(`${(this.numerator * 10n ** DECIMAL_PLACES) / this.denominator}e-${DECIMAL_PLACES}`);
    }
    const { integer } = this;
    return type.kind === 'int' && integer !== undefined && wrapped(integer, type) === integer ? integer : undefined;
  }
}

/** Go's operators on integers, before any overflow. The caller rules out a divisor of zero and a negative shift. */
export const INTEGER_OPERATORS: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&^': (a, b) => a & ~b,
  '<<': (a, b) => (b > MAX_SHIFT ? undefined : a << b),
  '>>': (a, b) => a >> b,
};

export const isShift = (operator: string): boolean => operator === '<<' || operator === '>>';

/** Whether Go panics at this operation on integers. */
export const isInvalidOperand = (operator: string, right: bigint): boolean =>
  isShift(operator) ? right < 0n : right === 0n && (operator === '/' || operator === '%');

function calculateFraction(operator: string, left: Constant, right: Constant): Constant | undefined {
  const [a, b] = [left.numerator * right.denominator, right.numerator * left.denominator];
  const common = left.denominator * right.denominator;
  if (operator === '+') return new Constant(FLOAT, a + b, common);
  if (operator === '-') return new Constant(FLOAT, a - b, common);
  if (operator === '*') return new Constant(FLOAT, left.numerator * right.numerator, common);
  return operator === '/' && b !== 0n ? new Constant(FLOAT, a, b) : undefined;
}

function calculateInteger(operator: string, left: Constant, right: Constant, type: GoType): Constant | undefined {
  const [a, b] = [left.integer, right.integer];
  if (a === undefined || b === undefined || isInvalidOperand(operator, b)) return undefined;
  const result = INTEGER_OPERATORS[operator]?.(a, b);
  return result === undefined ? undefined : new Constant(type, result);
}

export function calculateConstant(operator: string, left: Constant, right: Constant): Constant | undefined {
  const parts = [left.numerator, left.denominator, right.numerator, right.denominator];
  if (parts.some((part) => part > MAX_MAGNITUDE || part < -MAX_MAGNITUDE)) return undefined;
  if (isShift(operator)) return calculateInteger(operator, left, right, left.defaultType === RUNE ? RUNE : INT);
  const type = DEFAULT_TYPES.findLast((one) => one === left.defaultType || one === right.defaultType) ?? INT;
  return type === FLOAT ? calculateFraction(operator, left, right) : calculateInteger(operator, left, right, type);
}
