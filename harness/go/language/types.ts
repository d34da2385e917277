// What the interpreter needs of Go's types: zero values, conversions and composite literals.
import { type Declaration, defaultImportName } from '../code/file.ts';
import type { Syntax } from '../code/syntax.ts';
import { evaluate } from './expressions.ts';
import { Scope } from './machine.ts';
import { copyOf, GoMap, Pointer, Struct, Unknown, type Value } from './values.ts';

const INTEGER = /^(u?int(8|16|32|64)?|byte|rune)$/;
const FLOAT = /^float(32|64)$/;
export const isBasicType = (name: string): boolean =>
  name === 'string' || name === 'bool' || INTEGER.test(name) || FLOAT.test(name);

interface Type {
  name: string;
  /** What the name stands for. A basic type and one from outside the module have none. */
  shape?: Syntax;
  scope: Scope;
}

function resolve(node: Syntax, scope: Scope): Type {
  const { machine, file } = scope;
  machine.count(node);
  let name = node.text;
  let declaration: Declaration | undefined;
  if (node.type === 'qualified_type') {
    const path = file.imports.get(node.get('package').text) ?? '';
    name = node.get('name').text;
    declaration = machine.codebase.imported(file, path)?.get(name);
    if (!declaration) return { name: `${defaultImportName(path)}.${name}`, scope };
  } else if (!node.type.endsWith('identifier')) return { name: '', shape: node, scope };
  else if (!isBasicType(name) && !scope.types?.has(name)) declaration = machine.codebase.find(file, name);

  const spec = declaration
    ? machine.codebase.syntax(declaration).children.find((child) => child.optional('name')?.text === name)
    : scope.types?.get(name);
  if (!spec?.type.startsWith('type_')) return { name, scope };
  const home = declaration ? new Scope(machine, declaration.file) : scope;
  const target = machine.within(node, () => resolve(spec.get('type'), home));
  return spec.type === 'type_alias' || !target.shape ? target : { ...target, name };
}

export const zeroOf = (node: Syntax, scope: Scope): Value => zeroOfType(resolve(node, scope));

function zeroOfType({ name, shape, scope }: Type): Value {
  if (name === 'string') return '';
  if (name === 'bool') return false;
  if (INTEGER.test(name) || name === 'time.Duration') return 0n;
  if (FLOAT.test(name)) return 0;
  if (shape?.type === 'array_type') return scope.machine.unknown(shape);
  if (shape?.type !== 'struct_type') return name.includes('.') ? new Struct(name) : null;
  const struct = new Struct(name);
  struct.home = scope.file;
  for (const field of shape.get(0).children) {
    const type = field.get('type');
    const names = field.all('name').map((node) => node.text);
    if (names.length === 0) struct.embedded.push(type.text.replace(/.*\./, ''));
    for (const key of names.length > 0 ? names : struct.embedded.slice(-1)) {
      const isPointer = field.text.startsWith('*');
      struct.fields.set(key, isPointer ? null : scope.machine.within(type, () => zeroOf(type, scope)));
    }
  }
  return struct;
}

/** An untyped constant becomes a float where one is declared. */
export const asDeclared = (value: Value, type: Syntax | undefined): Value =>
  typeof value === 'bigint' && type && FLOAT.test(type.text) ? Number(value) : value;

/** `T(value)`. Bytes are kept as a string. */
export function convert(type: Syntax, value: Value, scope: Scope): Value {
  const { name } = resolve(type, scope);
  if (type.text === '[]rune') return scope.machine.unknown(type);
  if (INTEGER.test(name) && typeof value === 'number') return BigInt(Math.trunc(value));
  if (FLOAT.test(name) && typeof value === 'bigint') return Number(value);
  if (name === 'string' && typeof value === 'bigint') return String.fromCodePoint(Number(value));
  return value;
}

export function makeValue(node: Syntax, length: Value, scope: Scope): Value {
  const { shape, scope: home } = resolve(node, scope);
  if (shape?.type === 'map_type') return Object.assign(new GoMap(), { zero: zeroOf(shape.get('value'), home) });
  if (shape?.type !== 'slice_type' || typeof length !== 'bigint') return scope.machine.unknown(node);
  scope.machine.reserveElements(Number(length), node);
  return Array.from({ length: Number(length) }, () => zeroOf(shape.get('element'), home));
}

export const evaluateComposite = (node: Syntax, scope: Scope): Value =>
  build(resolve(node.get('type'), scope), node.get('body'), scope);

function build(type: Type, body: Syntax, scope: Scope): Value {
  const { shape } = type;
  if (shape?.type === 'pointer_type') return new Pointer(build(resolve(shape.get(0), type.scope), body, scope));
  if (!shape || shape.type === 'struct_type') return buildStruct(type, body, scope);
  const element = (node: Syntax, role: string): Value =>
    node.get(0).type === 'literal_value'
      ? build(resolve(shape.get(role), type.scope), node.get(0), scope)
      : asDeclared(copyOf(evaluate(node.get(0), scope)), shape.get(role));
  if (shape.type !== 'map_type') {
    if (body.children.some((child) => child.type === 'keyed_element')) throw body.unsupported();
    return body.children.map((child) => element(child, 'element'));
  }
  const map = new GoMap(body.children.map((pair) => [element(pair.get(0), 'key'), element(pair.get(1), 'value')]));
  map.zero = zeroOf(shape.get('value'), type.scope);
  return [...map.keys()].find((key) => key instanceof Unknown) ?? map;
}

function buildStruct(type: Type, body: Syntax, scope: Scope): Value {
  const zero = zeroOfType(type);
  const struct = zero instanceof Struct ? zero : new Struct(type.name);
  struct.position = scope.machine.blame(body);
  const order = [...struct.fields.keys()];
  for (const [index, child] of body.children.entries()) {
    const isKeyed = child.type === 'keyed_element';
    const name = isKeyed ? child.get(0).text : order[index];
    const source = (isKeyed ? child.get(1) : child).get(0);
    if (name === undefined || source.type === 'literal_value') return scope.machine.unknown(body);
    if (scope.machine.host.skipsField(struct.type, name)) {
      if (source.text !== 'nil') struct.unread.add(name);
      continue;
    }
    const value = copyOf(evaluate(source, scope));
    const isFloat = typeof struct.fields.get(name) === 'number' && typeof value === 'bigint';
    struct.fields.set(name, isFloat ? Number(value) : value);
  }
  return struct;
}
