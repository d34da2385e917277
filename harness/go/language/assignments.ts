// Declares variables and stores values in them.
import type { Syntax } from '../code/syntax.ts';
import { combine, evaluate, evaluateList, unknownFrom } from './expressions.ts';
import type { Scope } from './machine.ts';
import { findCell } from './names.ts';
import { asDeclared, zeroOf } from './types.ts';
import { dereference, GoMap, Pointer, Struct, Unknown, type Value } from './values.ts';

/** One line of a `var` or `const` group. A constant without a value repeats the one before it. */
export function declareSpec(group: Syntax, index: number, scope: Scope): void {
  const spec = group.get(index);
  const isConstant = group.type === 'const_declaration';
  const source = isConstant ? group.children.findLast((other, at) => at <= index && other.optional('value')) : spec;
  const expressions = source?.optional('value')?.children;
  const names = spec.all('name');
  const inner = scope.inner();
  if (isConstant) inner.define('iota', BigInt(index));
  const values = expressions
    ? evaluateList(expressions, names.length, inner).map((value) => asDeclared(value, spec.optional('type')))
    : names.map(() => zeroOf(spec.get('type'), scope));
  defineAll(names, values, scope);
}

export function defineAll(names: readonly Syntax[], values: readonly Value[], scope: Scope): void {
  for (const [index, name] of names.entries()) {
    const value = values[index];
    if (value === undefined) throw name.unsupported();
    if (name.text === '_') discard(value, scope);
    else scope.define(name.text, value);
  }
}

/** A call whose unknown result nobody looks at was made for an effect, which is now missing. */
export function discard(value: Value, scope: Scope): void {
  if (value instanceof Unknown) scope.machine.host.doubt(value.note);
}

export function executeAssignment(node: Syntax, scope: Scope): void {
  const targets = node.get('left').children;
  const operator = node.get('operator').text.slice(0, -1);
  const values = evaluateList(node.get('right').children, targets.length, scope);
  for (const [index, target] of targets.entries()) {
    const value = values[index] ?? null;
    assign(target, operator ? combine(operator, evaluate(target, scope), value, node, scope) : value, scope);
  }
}

export function assign(target: Syntax, value: Value, scope: Scope): void {
  if (target.text === '_') discard(value, scope);
  else if (target.type === 'identifier') store(target, findCell(target.text, scope) ?? null, null, value, scope);
  else if (target.type === 'unary_expression')
    store(target, evaluate(target.get('operand'), scope), null, value, scope);
  else {
    const owner = dereference(evaluate(target.get('operand'), scope));
    const key = target.optional('field')?.text ?? evaluate(target.get('index'), scope);
    store(target, owner, key, value, scope);
  }
}

function store(target: Syntax, owner: Value, key: Value, value: Value, { machine }: Scope): void {
  if (owner instanceof Pointer) owner.value = value;
  else if (owner instanceof Struct && typeof key === 'string') holderOf(owner, key).fields.set(key, value);
  else if (owner instanceof GoMap && !(key instanceof Unknown)) owner.set(key, value);
  else if (Array.isArray(owner) && typeof key === 'bigint' && key >= 0 && key < owner.length)
    owner[Number(key)] = value;
  else machine.host.doubt((unknownFrom([owner, key]) ?? machine.unknown(target)).note);
}

/** A promoted field lives in the embedded struct. */
function holderOf(struct: Struct, field: string): Struct {
  if (struct.fields.has(field)) return struct;
  const embedded = struct.embedded.map((name) => dereference(struct.fields.get(name) ?? null));
  const holders = embedded.flatMap((inner) => (inner instanceof Struct ? [holderOf(inner, field)] : []));
  return holders.find((holder) => holder.fields.has(field)) ?? struct;
}
