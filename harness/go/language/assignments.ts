// Declares variables and stores values in them.
import type { Syntax } from '../code/syntax.ts';
import { Constant } from './constants.ts';
import { assignable, withDefaultType, zeroOf } from './conversions.ts';
import { evaluateList, evaluateUntyped } from './expressions.ts';
import { locate, read, store } from './locations.ts';
import type { Scope } from './machine.ts';
import { applyOperator } from './operators.ts';
import { resolveType } from './resolve-type.ts';
import { INT } from './types.ts';
import { Pointer, Unknown, type Value, variableOf } from './values.ts';

/** One line of a `var` or `const` group. A constant without a value repeats the one before it, with its type. */
export function declareSpec(group: Syntax, spec: Syntax, scope: Scope): void {
  const index = group.children.indexOf(spec);
  const isConstant = group.type === 'const_declaration';
  const model = isConstant ? group.children.slice(0, index + 1).findLast((other) => other.optional('value')) : spec;
  const expressions = model?.optional('value')?.children;
  const typeNode = model?.optional('type');
  const type = typeNode && resolveType(typeNode, scope);
  const names = spec.all('name');
  const inner = scope.inner();
  if (isConstant) inner.variables.set('iota', variableOf(new Constant(INT, BigInt(index))));
  const values = expressions ? evaluateList(expressions, names.length, inner) : [];
  for (const [at, site] of names.entries()) {
    const here = { machine: scope.machine, site };
    const value = expressions || !type ? values[at] : zeroOf(type, here);
    if (value === undefined) throw spec.unsupported();
    if (site.text === '_') discard(value, scope);
    else if (type) scope.variables.set(site.text, new Pointer(type, assignable(value, type, here)));
    else scope.variables.set(site.text, variableOf(isConstant ? value : withDefaultType(value, here)));
  }
}

/** `:=`, which assigns to a variable that the same block has declared already. */
export function defineAll(names: readonly Syntax[], values: readonly Value[], scope: Scope): void {
  for (const [index, site] of names.entries()) {
    const at = { machine: scope.machine, site };
    const value = values[index];
    if (value === undefined) throw site.unsupported();
    const existing = scope.variables.get(site.text);
    if (site.text === '_') discard(value, scope);
    else if (existing) store(existing, value, at);
    else scope.variables.set(site.text, variableOf(withDefaultType(value, at)));
  }
}

/** A call whose unknown result nobody looks at was made for an effect, which is now missing. */
export function discard(value: Value, scope: Scope): void {
  if (value instanceof Unknown) scope.machine.host.doubt(value.note);
}

/** Go finds every target, then evaluates the values, and only then assigns. So `i, a[i] = 1, 2` uses the old `i`. */
export function assignAll(targets: readonly Syntax[], evaluateValues: () => Value[], scope: Scope): void {
  const pointers = targets.map((target) => (target.text === '_' ? undefined : locate(target, scope)));
  const values = evaluateValues();
  for (const [index, site] of targets.entries()) {
    const [pointer, value] = [pointers[index], values[index]];
    if (value === undefined) throw site.unsupported();
    if (pointer) store(pointer, value, { machine: scope.machine, site });
    else discard(value, scope);
  }
}

/** `x += y` and `x++`. */
export function update(site: Syntax, target: Syntax, operator: string, operand: () => Value, scope: Scope): void {
  const at = { machine: scope.machine, site };
  const pointer = locate(target, scope);
  const before = read(pointer, at);
  store(pointer, applyOperator(operator, before, operand(), at), at);
}

export function executeAssignment(node: Syntax, scope: Scope): void {
  const [left, right] = [node.get('left'), node.get('right')];
  const operator = node.get('operator').text.slice(0, -1);
  if (operator) update(node, left.get(0), operator, () => evaluateUntyped(right.get(0), scope), scope);
  else assignAll(left.children, () => evaluateList(right.children, left.children.length, scope), scope);
}
