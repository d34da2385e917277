// Copies a value into the plain form that natives and the translation of steps work with.
import { Slice } from './slices.ts';
import { GoMap, Pointer, type Site, Spread, Struct, Typed, Unknown, type Value } from './values.ts';

/**
 * The value as it is now, without types: a slice or an array is a JavaScript array, and any nil is null.
 * What the test changes later does not show in it.
 */
export const snapshot = (value: Value, at: Site): Value => copy(value, at, new Map());

/** The same for the arguments of a call, where `list...` stands for its elements. */
export const snapshotArguments = (args: readonly Value[], at: Site): Value[] => copyArguments(args, at, new Map());

/** The copies of pointers, so that a cycle of them ends. */
type Copies = Map<Pointer, Pointer>;

function copyArguments(args: readonly Value[], at: Site, copies: Copies): Value[] {
  return args.flatMap((arg) => {
    if (!(arg instanceof Spread)) return [copy(arg, at, copies)];
    return copy(arg.slice, at, copies) ?? [];
  });
}

function copy(value: Value, at: Site, copies: Copies): Value {
  if (typeof value !== 'object' || value === null) return value;
  at.machine.reserveElements(1, at.site);
  const inner = (part: Value): Value => copy(part, at, copies);
  if (value instanceof Typed) return inner(value.value);
  if (value instanceof Slice) return inner(value.elements);
  if (Array.isArray(value)) {
    at.machine.reserveElements(value.length, at.site);
    return value.map(inner);
  }
  if (value instanceof GoMap) return value.forgotten ?? new GoMap([...value].map(([key, part]) => [key, inner(part)]));
  if (value instanceof Struct) return value.withFields([...value.fields].map(([name, part]) => [name, inner(part)]));
  if (value instanceof Unknown) return value.args ? value.with({ args: copyArguments(value.args, at, copies) }) : value;
  return value instanceof Pointer ? copyPointer(value, at, copies) : value;
}

function copyPointer(pointer: Pointer, at: Site, copies: Copies): Pointer {
  const known = copies.get(pointer);
  if (known) return known;
  const duplicate = new Pointer(pointer.type, null);
  copies.set(pointer, duplicate);
  duplicate.value = copy(pointer.value, at, copies);
  return duplicate;
}
