// Evaluates Go expressions.
import type { Syntax } from '../code/syntax.ts';
import { evaluateCall } from './calls.ts';
import { evaluateComposite } from './composites.ts';
import { Constant } from './constants.ts';
import { assignable, convert, withDefaultType, zeroOf } from './conversions.ts';
import { floatLiteral, integerLiteral, runeLiteral, stringLiteral, textOfBytes } from './literals.ts';
import { findLocation, locate, locateElement, read } from './locations.ts';
import type { Scope } from './machine.ts';
import { applyOperator, applyUnaryOperator } from './operators.ts';
import { resolveType } from './resolve-type.ts';
import { indexIn, sliceIn } from './slices.ts';
import { ANY, areIdentical, INT } from './types.ts';
import {
  Closure,
  dynamicValue,
  Tuple,
  Typed,
  typeOf,
  Unknown,
  unknownResult,
  type Value,
  withoutType,
  withType,
} from './values.ts';

/** `undefined` becomes an unknown value that names the expression. */
type Evaluator = (node: Syntax, scope: Scope) => Value | undefined;

const EVALUATORS: Record<string, Evaluator> = {
  raw_string_literal: (node) => stringLiteral(node.text),
  interpreted_string_literal: (node) => stringLiteral(node.text),
  rune_literal: (node) => runeLiteral(node.text),
  int_literal: (node) => integerLiteral(node.text),
  float_literal: (node) => floatLiteral(node.text),
  true: () => true,
  false: () => false,
  nil: () => null,
  parenthesized_expression: (node, scope) => evaluateUntyped(node.get(0), scope),
  composite_literal: (node, scope) => evaluateComposite(node, scope),
  call_expression: (node, scope) => evaluateCall(node, scope),
  type_assertion_expression: evaluateAssertion,
  type_conversion_expression: evaluateConversion,
  func_literal: evaluateFunction,
  slice_expression: evaluateSlice,
  unary_expression: evaluateUnary,
  binary_expression: evaluateBinary,
};

/** Leaves a numeric constant without a type, for a caller that knows which type it takes. */
export function evaluateUntyped(node: Syntax, scope: Scope): Value {
  scope.machine.count(node);
  const location = findLocation(node, scope);
  if (location) return read(location, scope);
  const value = EVALUATORS[node.type]?.(node, scope);
  return value === undefined ? scope.machine.unknown(node) : value;
}

export const evaluate = (site: Syntax, scope: Scope): Value =>
  withDefaultType(evaluateUntyped(site, scope), { machine: scope.machine, site });

/** An index or a length, where a constant such as `2.0` is an int. */
export function evaluateIndex(site: Syntax, scope: Scope): Value {
  const value = evaluateUntyped(site, scope);
  return value instanceof Constant ? assignable(value, INT, { machine: scope.machine, site }) : value;
}

/** The values of the right side of an assignment to `count` names. Constants among them have no type yet. */
export function evaluateList(nodes: readonly Syntax[], count: number, scope: Scope): Value[] {
  const [site] = nodes;
  if (!site || nodes.length > 1 || count === 1) return nodes.map((node) => evaluateUntyped(node, scope));
  if (site.type === 'type_assertion_expression') return assertType(site, scope);
  if (site.type === 'index_expression') {
    const { pointer, isPresent } = locateElement(site, scope);
    return [pointer.value, isPresent];
  }
  const value = evaluate(site, scope);
  if (value instanceof Tuple) return value.values;
  return Array<Value>(count).fill(unknownResult([value], { machine: scope.machine, site }));
}

function evaluateFunction(node: Syntax, scope: Scope): Value {
  const { machine } = scope;
  return new Closure(machine.frame.name, scope.captured(), machine.blame(node), node, () => node);
}

function evaluateConversion(site: Syntax, scope: Scope): Value {
  // The grammar takes the call `f[x](y)` for a conversion to a generic type.
  if (site.get('type').type === 'generic_type') throw site.unsupported();
  const value = evaluateUntyped(site.get('operand'), scope);
  return convert(value, resolveType(site.get('type'), scope), { machine: scope.machine, site });
}

/** The two results of `value, ok := x.(T)`. */
function assertType(site: Syntax, scope: Scope): [Value, Value] {
  const at = { machine: scope.machine, site };
  const value = dynamicValue(evaluate(site.get('operand'), scope));
  const type = resolveType(site.get('type'), scope);
  if (value instanceof Unknown) return [assignable(value, type, at), unknownResult([value], at)];
  if (value === null) return [zeroOf(type, at), false];
  if (type === ANY) return [new Typed(ANY, value), true];
  const holds = type.kind === 'interface' ? undefined : areIdentical(typeOf(value), type);
  if (holds !== undefined) return [holds ? value : zeroOf(type, at), holds];
  return [assignable(unknownResult([value], at), type, at), unknownResult([], at)];
}

function evaluateAssertion(node: Syntax, scope: Scope): Value {
  const [value, holds] = assertType(node, scope);
  return holds === false ? scope.machine.runtimeError(node, 'failed type assertion') : value;
}

function evaluateSlice(site: Syntax, scope: Scope): Value | undefined {
  const { machine } = scope;
  const location = locate(site.get('operand'), scope);
  const owner = read(location, scope);
  const bounds = ['start', 'end', 'capacity'].map((role) => {
    const bound = site.optional(role);
    return bound && evaluateIndex(bound, scope);
  });
  const given = bounds.filter((bound) => bound !== undefined);
  // A slice of an array shares the variable that holds the array.
  const unknown = (): Unknown =>
    unknownResult([owner, ...given, ...(typeOf(owner).kind === 'array' ? [location] : [])], { machine, site });
  const content = withoutType(owner);
  const sequence = typeof content === 'string' ? Buffer.from(content) : sliceIn(owner);
  if (!sequence || given.some((bound) => indexIn(bound) === undefined)) return unknown();

  const [start = 0, end = sequence.length, max] = bounds.map((bound) => indexIn(bound ?? null));
  const capacity = 'capacity' in sequence ? sequence.capacity : sequence.length;
  const limit = max ?? end;
  if (start < 0 || start > end || end > limit || limit > (capacity ?? limit)) {
    return machine.runtimeError(site, 'slice bounds out of range');
  }
  if (!('part' in sequence)) {
    machine.reserve(sequence.length, site);
    const text = textOfBytes(sequence.subarray(start, end));
    return text === undefined ? undefined : withType(typeOf(owner), text);
  }
  if (limit > sequence.knownCapacity) return unknown();
  return content === null ? owner : new Typed(typeOf(owner), sequence.part(start, end, max));
}

function evaluateUnary(site: Syntax, scope: Scope): Value | undefined {
  const operator = site.get('operator').text;
  if (operator === '&') return locate(site.get('operand'), scope);
  const at = { machine: scope.machine, site };
  const operand = evaluateUntyped(site.get('operand'), scope);
  return operand instanceof Unknown ? unknownResult([operand], at) : applyUnaryOperator(operator, operand, at);
}

function evaluateBinary(site: Syntax, scope: Scope): Value {
  const { machine } = scope;
  const operator = site.get('operator').text;
  const left = evaluateUntyped(site.get('left'), scope);
  if (operator !== '&&' && operator !== '||') {
    return applyOperator(operator, left, evaluateUntyped(site.get('right'), scope), { machine, site });
  }
  machine.branch();
  const decisive = operator === '||';
  if (withoutType(left) === decisive) return left;
  // Go may not evaluate the right side at all.
  if (left instanceof Unknown) machine.host.doubt(left.note);
  const right = evaluate(site.get('right'), scope);
  if (left instanceof Unknown && withoutType(right) !== decisive) return left;
  return left instanceof Typed ? assignable(right, left.type, { machine, site }) : right;
}
