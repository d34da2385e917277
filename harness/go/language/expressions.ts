// Evaluates Go expressions.
import type { Syntax } from '../code/syntax.ts';
import { evaluateCall } from './calls.ts';
import { integerOf, unquote } from './literals.ts';
import type { Scope } from './machine.ts';
import { evaluateImported, evaluateName, findCell, importOf, memberOf } from './names.ts';
import { applyOperator } from './operators.ts';
import { convert, evaluateComposite } from './types.ts';
import { Closure, copyOf, dereference, GoMap, Pointer, Struct, Tuple, Unknown, type Value } from './values.ts';

/** `undefined` becomes an unknown value that names the expression. */
type Evaluator = (node: Syntax, scope: Scope) => Value | undefined;

const EVALUATORS: Record<string, Evaluator> = {
  raw_string_literal: (node) => unquote(node.text),
  interpreted_string_literal: (node) => unquote(node.text),
  rune_literal: (node) => BigInt(unquote(node.text).codePointAt(0) ?? 0),
  int_literal: (node) => integerOf(node.text),
  float_literal: (node) => Number(node.text.replaceAll('_', '')),
  true: () => true,
  false: () => false,
  nil: () => null,
  iota: (node, scope) => evaluateName(node, scope),
  identifier: (node, scope) => evaluateName(node, scope),
  parenthesized_expression: (node, scope) => evaluate(node.get(0), scope),
  composite_literal: (node, scope) => evaluateComposite(node, scope),
  call_expression: (node, scope) => evaluateCall(node, scope),
  type_assertion_expression: (node, scope) => evaluate(node.get('operand'), scope),
  type_conversion_expression: (node, scope) => convert(node.get('type'), evaluate(node.get('operand'), scope), scope),
  func_literal: (node, scope) => new Closure(scope.frame?.name ?? 'func', scope, scope.machine.blame(node), () => node),
  selector_expression: evaluateSelector,
  index_expression: (node, scope) => lookUp(node, scope)?.[0],
  slice_expression: evaluateSlice,
  unary_expression: evaluateUnary,
  binary_expression: evaluateBinary,
};

export function evaluate(node: Syntax, scope: Scope): Value {
  scope.machine.count(node);
  const value = EVALUATORS[node.type]?.(node, scope);
  return value === undefined ? scope.machine.unknown(node) : value;
}

/** The values of the right side of an assignment to `count` names. */
export function evaluateList(nodes: readonly Syntax[], count: number, scope: Scope): Value[] {
  const [first] = nodes;
  if (!first || nodes.length > 1 || count === 1) return nodes.map((node) => copyOf(evaluate(node, scope)));
  if (first.type === 'index_expression') {
    return lookUp(first, scope) ?? Array<Value>(count).fill(scope.machine.unknown(first));
  }
  const value = evaluate(first, scope);
  if (value instanceof Tuple) return value.values;
  if (value instanceof Unknown) return Array<Value>(count).fill(unknownFrom([value]) ?? value);
  return [value, assertionHolds(first, value) ?? scope.machine.unknown(first)];
}

const JS_TYPES: Record<string, string> = { string: 'string', bool: 'boolean' };

function assertionHolds(node: Syntax, value: Value): boolean | undefined {
  const expected = node.type === 'type_assertion_expression' ? JS_TYPES[node.get('type').text] : undefined;
  return expected === undefined ? undefined : typeof value === expected;
}

/** Keeps the first cause, but not its guess, which no longer describes the result. */
export function unknownFrom(values: readonly Value[]): Unknown | undefined {
  const cause = values.find((value) => value instanceof Unknown);
  return cause && new Unknown(cause.note);
}

function evaluateSelector(node: Syntax, scope: Scope): Value | undefined {
  const path = importOf(node, scope);
  if (path) return evaluateImported(node, path, scope);
  const owner = evaluate(node.get('operand'), scope);
  return unknownFrom([dereference(owner)]) ?? memberOf(owner, node.get('field').text, scope.machine);
}

/** Go indexes a string by bytes. */
const isAscii = (value: Value): value is string =>
  typeof value === 'string' && Buffer.byteLength(value) === value.length;

/** The element, and whether it is there. */
function lookUp(node: Syntax, scope: Scope): [Value, Value] | undefined {
  const owner = evaluate(node.get('operand'), scope);
  const key = evaluate(node.get('index'), scope);
  const unknown = unknownFrom([owner, key]);
  if (unknown) return [unknown, unknown];
  if (owner === null) return [null, false];
  if (owner instanceof GoMap) return owner.has(key) ? [owner.get(key) ?? null, true] : [copyOf(owner.zero), false];
  if (typeof key !== 'bigint') return undefined;
  const code = isAscii(owner) ? owner.codePointAt(Number(key)) : undefined;
  const element = Array.isArray(owner) ? owner[Number(key)] : code && BigInt(code);
  return element === undefined ? undefined : [element, true];
}

function evaluateSlice(node: Syntax, scope: Scope): Value | undefined {
  const owner = evaluate(node.get('operand'), scope);
  if (!isAscii(owner) && !Array.isArray(owner)) return unknownFrom([owner]);
  const [start = 0n, end = BigInt(owner.length)] = ['start', 'end'].map((role) => {
    const bound = node.optional(role);
    return bound && evaluate(bound, scope);
  });
  if (typeof start !== 'bigint' || typeof end !== 'bigint' || start > end || end > owner.length) return undefined;
  return scope.machine.measured(owner.slice(Number(start), Number(end)), node);
}

function evaluateUnary(node: Syntax, scope: Scope): Value | undefined {
  const operator = node.get('operator').text;
  const operand = node.get('operand');
  if (operator === '&' && operand.type === 'identifier') return findCell(operand.text, scope);
  const value = evaluate(operand, scope);
  // A pointer to a plain field or element would not write through to it.
  if (operator === '&')
    return operand.type === 'composite_literal' || value instanceof Struct ? new Pointer(value) : undefined;
  if (value instanceof Unknown) return unknownFrom([value]);
  if (operator === '*') return value instanceof Pointer ? value.value : undefined;
  return operator === '!' ? !value : operator === '^' ? undefined : applyOperator(operator, 0n, value);
}

function evaluateBinary(node: Syntax, scope: Scope): Value | undefined {
  const operator = node.get('operator').text;
  const left = evaluate(node.get('left'), scope);
  if (operator !== '&&' && operator !== '||')
    return combine(operator, left, evaluate(node.get('right'), scope), node, scope);
  const decisive = operator === '||';
  if (!(left instanceof Unknown) && Boolean(left) === decisive) return decisive;
  const right = evaluate(node.get('right'), scope);
  return left instanceof Unknown && right !== decisive ? left : right;
}

export function combine(operator: string, left: Value, right: Value, node: Syntax, scope: Scope): Value {
  const result = applyOperator(operator, left, right) ?? unknownFrom([left, right]) ?? scope.machine.unknown(node);
  return scope.machine.measured(result, node);
}
