// Finds where the value of an expression is kept, so that it can be read, assigned to, or have its address taken.
import type { Syntax } from '../code/syntax.ts';
import { assignable, zeroOf } from './conversions.ts';
import { evaluate, evaluateIndex, evaluateUntyped } from './expressions.ts';
import type { Scope } from './machine.ts';
import { locateMember } from './members.ts';
import { importOf, locateImported, locateName } from './names.ts';
import { indexIn, sliceIn } from './slices.ts';
import { BYTE, elementOf, isBasic, keyOf, OPAQUE } from './types.ts';
import {
  dynamicValue,
  GoMap,
  isInterface,
  Pointer,
  type Site,
  Typed,
  typeOf,
  Unknown,
  unknownResult,
  type Value,
  variableOf,
  withoutType,
} from './values.ts';

/** `undefined` for an expression that only computes a value. */
export function findLocation(node: Syntax, scope: Scope): Pointer | undefined {
  const at = { machine: scope.machine, site: node };
  switch (node.type) {
    case 'identifier':
    case 'iota':
      return locateName(node, scope);
    case 'parenthesized_expression':
      return findLocation(node.get(0), scope);
    case 'selector_expression': {
      const path = importOf(node, scope);
      if (path) return locateImported(node, path, scope);
      return locateMember(locate(node.get('operand'), scope), node.get('field').text, at);
    }
    case 'index_expression':
      return locateElement(node, scope).pointer;
    case 'unary_expression':
      return node.get('operator').text === '*' ? follow(evaluate(node.get('operand'), scope), at) : undefined;
    default:
      return undefined;
  }
}

/** A computed value gets a variable of its own. */
export const locate = (node: Syntax, scope: Scope): Pointer =>
  findLocation(node, scope) ?? variableOf(evaluate(node, scope));

/** Reads for the running statement, which remembers the value in case a later call in it changes that. */
export function read(pointer: Pointer, { machine }: Pick<Site, 'machine'>): Value {
  const { value } = pointer;
  machine.frame.reads.push({ pointer, value });
  return value;
}

export function store(pointer: Pointer, value: Value, at: Site): void {
  pointer.value = assignable(value, pointer.type, at);
}

/** A write to a location that is not known may have changed anything. */
export const unknownLocation = (unknown: Unknown, { machine }: Site): Pointer =>
  Pointer.into(OPAQUE, { read: () => unknown, write: () => machine.host.doubt(unknown.note) });

/** `*pointer`. */
export function follow(pointer: Value, at: Site): Pointer {
  if (pointer instanceof Pointer) return pointer;
  const isNil = withoutType(pointer) === null;
  const unknown = isNil ? at.machine.runtimeError(at.site, 'nil pointer dereference') : unknownResult([pointer], at);
  return unknownLocation(unknown, at);
}

interface Element {
  pointer: Pointer;
  /** The second result of `value, ok := m[key]`. */
  isPresent: Value;
}

export function locateElement(node: Syntax, scope: Scope): Element {
  const at = { machine: scope.machine, site: node };
  const owner = locate(node.get('operand'), scope);
  // An array is not read here: only its element is, and that may be later.
  const container = owner.type.kind === 'array' ? owner.value : read(owner, at);
  const isMap = container instanceof Typed && container.type.kind === 'map';
  const key = isMap ? evaluateUntyped(node.get('index'), scope) : evaluateIndex(node.get('index'), scope);
  const element = isMap ? locateEntry(container, key, at) : locateListElement(owner, container, key, at);
  if (element) return element;
  const unknown = unknownResult([container, key], at);
  return { pointer: unknownLocation(unknown, at), isPresent: unknown };
}

/** A key as a GoMap holds it. Keys that differ only in their type, as `any` allows, are not supported. */
export function mapKey(key: Value): Value | undefined {
  const held = dynamicValue(key);
  if (held instanceof Unknown || !isBasic(typeOf(held))) return undefined;
  return isInterface(key) && held instanceof Typed ? undefined : withoutType(held);
}

/** The entries of a value of a map type, if they are known. A nil map gives an empty one. */
export function mapIn(value: Value): GoMap | undefined {
  if (!(value instanceof Typed) || value.type.kind !== 'map') return undefined;
  const map = value.value instanceof GoMap ? value.value : new GoMap();
  return map.forgotten ? undefined : map;
}

function locateEntry(container: Typed, index: Value, at: Site): Element | undefined {
  const map = mapIn(container);
  const key = mapKey(assignable(index, keyOf(container.type), at));
  if (!map || key === undefined) return undefined;
  const type = elementOf(container.type);
  let zero: Value | undefined;
  const pointer = Pointer.into(type, {
    read() {
      if (map.has(key)) return map.get(key) ?? null;
      zero ??= zeroOf(type, at);
      return zero;
    },
    write(value) {
      if (container.value === null) at.machine.runtimeError(at.site, 'assignment to entry in nil map');
      else map.set(key, value);
    },
  });
  return { pointer, isPresent: map.has(key) };
}

function locateListElement(owner: Pointer, container: Value, key: Value, at: Site): Element | undefined {
  const index = indexIn(key);
  const content = withoutType(container);
  const slice = sliceIn(container);
  const bytes = typeof content === 'string' ? Buffer.from(content) : undefined;
  const length = (slice ?? bytes ?? (Array.isArray(content) ? content : undefined))?.length;
  if (index === undefined || length === undefined) return undefined;
  const present = (pointer: Pointer): Element => ({ pointer, isPresent: true });
  if (index < 0 || index >= length) {
    return present(unknownLocation(at.machine.runtimeError(at.site, 'index out of range'), at));
  }
  if (bytes) {
    at.machine.reserve(bytes.length, at.site);
    return present(variableOf(new Typed(BYTE, BigInt(bytes.readUInt8(index)))));
  }
  if (!slice) return present(arrayElement(owner, index, at));
  const type = elementOf(typeOf(container));
  return present(Pointer.into(type, { read: () => slice.get(index), write: (value) => slice.set(index, value, at) }));
}

function arrayElement(owner: Pointer, index: number, at: Site): Pointer {
  const type = typeOf(owner.value);
  return Pointer.into(elementOf(type), {
    read() {
      const array = withoutType(owner.value);
      return Array.isArray(array) ? (array[index] ?? null) : unknownResult([array], at);
    },
    write(value) {
      const array = withoutType(owner.value);
      // An unknown array stays unknown.
      if (!Array.isArray(array)) return;
      at.machine.reserve(array.length, at.site);
      owner.value = new Typed(type, array.with(index, value));
    },
  });
}
