// Go's built-in functions.
import type { Syntax } from '../code/syntax.ts';
import { assignable, listOfText, withDefaultType, zeroOf, zeros } from './conversions.ts';
import { evaluateIndex } from './expressions.ts';
import { mapIn, mapKey } from './locations.ts';
import { excerpt, RUNTIME_ERROR, type Scope } from './machine.ts';
import { resolveType } from './resolve-type.ts';
import { isShared } from './sharing.ts';
import { indexIn, Slice, sliceIn } from './slices.ts';
import { ANY, BYTE, elementOf, keyOf } from './types.ts';
import {
  assumedValue,
  GoMap,
  Pointer,
  type Site,
  Spread,
  Struct,
  Typed,
  typeOf,
  unknownResult,
  type Value,
  withoutType,
} from './values.ts';

/** Its arguments may be untyped constants. `undefined` means that it cannot tell the result. */
export type BuiltIn = (args: Value[], at: Site) => Value | undefined;

function lengthOf(value: Value): number | undefined {
  const content = withoutType(assumedValue(value));
  if (typeof content === 'string') return Buffer.byteLength(content);
  return Array.isArray(content) ? content.length : (sliceIn(value)?.length ?? mapIn(value)?.size);
}

const asInt = (count: number | undefined): bigint | undefined => (count === undefined ? undefined : BigInt(count));

/** A string stands for its bytes in `append` and `copy`. */
function elementsToCopy(value: Value, at: Site): Value[] | undefined {
  const content = withoutType(value);
  if (value === null) return [];
  return (typeof content === 'string' ? listOfText(content, BYTE, at) : sliceIn(value))?.elements;
}

/** For a built-in that writes to memory which is not known. */
function lostWrite(args: Value[], at: Site): Value {
  const unknown = unknownResult(args, at);
  at.machine.host.doubt(unknown.note);
  return unknown;
}

const append: BuiltIn = ([list = null, ...more], at) => {
  const slice = sliceIn(list);
  const [first] = more;
  const values = first instanceof Spread ? elementsToCopy(first.slice, at) : more;
  if (!slice || !values) return isShared(list) ? lostWrite([list, ...more], at) : undefined;
  if (values.length === 0) return list;
  const type = typeOf(list);
  const elements = values.map((value) => assignable(value, elementOf(type), at));
  return new Typed(type, slice.append(elements, at));
};

const copy: BuiltIn = ([to = null, from = null], at) => {
  const target = sliceIn(to);
  const values = elementsToCopy(from, at)?.slice(0, target?.length);
  if (!target || !values) return lostWrite([to, from], at);
  for (const [index, value] of values.entries()) target.set(index, value, at);
  return BigInt(values.length);
};

const deleteKey: BuiltIn = ([container = null, index = null], at) => {
  const map = mapIn(container);
  const key = mapKey(assignable(index, keyOf(typeOf(container)), at));
  if (!map || key === undefined) return lostWrite([container, index], at);
  map.delete(key);
  return null;
};

const panic: BuiltIn = ([argument = null], at) => {
  const value = withDefaultType(argument, at);
  // What `panic(nil)` does depends on the version of Go.
  if (withoutType(value) === null) return undefined;
  return at.machine.panic(at.site, typeof value === 'string' ? value : excerpt(at.site), value);
};

/** Only a function that a panicking function has deferred can recover, so the panic is its caller's. */
const recover: BuiltIn = (_args, at) => {
  const caller = at.machine.frames.at(-2);
  if (!caller?.panic) return new Typed(ANY, null);
  const { value, note } = caller.panic;
  // Go does not say how much of a statement is done when the runtime panics in it.
  if (value instanceof Struct && value.type === RUNTIME_ERROR) at.machine.host.doubt(note);
  caller.panic = undefined;
  return assignable(value, ANY, at);
};

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    len: ([value = null]) => asInt(lengthOf(value)),
    cap: ([value = null]) => asInt(sliceIn(value)?.capacity),
    append,
    copy,
    delete: deleteKey,
    panic,
    recover,
  } satisfies Record<string, BuiltIn>),
);

function make(site: Syntax, scope: Scope): Value {
  const at = { machine: scope.machine, site };
  const argumentList = site.get('arguments');
  const type = resolveType(argumentList.get(0), scope);
  const sizes = argumentList.children.slice(1).map((size) => evaluateIndex(size, scope));
  if (type.kind === 'map') return new Typed(type, new GoMap());
  const [length, capacity] = [indexIn(sizes[0] ?? null), indexIn(sizes.at(-1) ?? null)];
  if (type.kind !== 'slice' || length === undefined || capacity === undefined) return unknownResult(sizes, at);
  if (length < 0 || length > capacity) return scope.machine.runtimeError(site, 'length out of range');
  return new Typed(type, Slice.of(zeros(elementOf(type), capacity, at), capacity, length));
}

function allocate(site: Syntax, scope: Scope): Value {
  const argument = site.get('arguments').get(0);
  // Since Go 1.26 the argument may be an expression.
  const isVariable = scope.variable(argument.text) !== undefined;
  if (isVariable || !/type|^identifier$/.test(argument.type)) throw site.unsupported();
  const type = resolveType(argument, scope);
  return new Pointer(type, zeroOf(type, { machine: scope.machine, site }));
}

/** The built-ins whose first argument is a type. They get the syntax of the call. */
export const ALLOCATORS: ReadonlyMap<string, (site: Syntax, scope: Scope) => Value> = new Map([
  ['make', make],
  ['new', allocate],
]);
