// Which memory a value shares with the rest of the test. Code that is not followed may change all of that.
import { Slice } from './slices.ts';
import {
  Closure,
  dereference,
  GoMap,
  Pointer,
  type Site,
  Spread,
  Struct,
  Typed,
  Unknown,
  type Value,
} from './values.ts';

/** Whether this code may assign to the variable, take its address or call a method on it. It errs towards yes. */
export function mayAssign(code: string, name: string): boolean {
  const address = `&[(\\s]*(\\w+\\.)?${name}\\b`;
  const operator = '\\+\\+|--|[-+*/%&|^]*=(?!=)|<<=|>>=';
  const amongTargets = ',[^\\n]*[^:=!<>\\n]=(?!=)';
  const parts = '(\\.\\w+|\\[.*\\]|\\))*';
  const methodCall = '\\.\\w+\\(';
  return new RegExp(`${address}|\\b${name}${parts} *(${operator}|${methodCall}|${amongTargets})`).test(code);
}

/** The variables around a function literal that its code names. */
function capturedBy(closure: Closure): [string, Pointer][] {
  if (closure.scope.variables.size === 0) return [];
  const words = new Set(closure.syntax().text.match(/[\p{L}\p{N}_]+/gu));
  return [...closure.scope.variables].filter(([name]) => words.has(name));
}

function partsOf(value: Value): readonly Value[] {
  if (value instanceof Typed || value instanceof Pointer) return [value.value];
  if (value instanceof Slice) return value.elements;
  if (value instanceof GoMap) return [...value].flat();
  if (value instanceof Struct) return [...value.fields.values()];
  if (value instanceof Spread) return [value.slice];
  if (value instanceof Unknown) return [...(value.origins ?? []), ...(value.args ?? [])];
  if (value instanceof Closure) return [value.receiver ?? null, ...capturedBy(value).map(([, variable]) => variable)];
  return Array.isArray(value) ? value : [];
}

/** The value and all that can be reached from it, in an order that changes only when one of them does. */
export function reachableFrom(value: Value): Value[] {
  const found = [value];
  const visited = new Set<Value>();
  for (const next of found) {
    if (visited.has(next)) continue;
    visited.add(next);
    for (const part of partsOf(next)) found.push(part);
  }
  return found;
}

/** The state of `t` is kept by the host, so no write through a pointer to it changes a value. */
export const isTestingT = (value: Value): boolean => value instanceof Struct && value.type === 'testing.T';

const isWritable = (value: Value): boolean =>
  value instanceof Slice ||
  value instanceof GoMap ||
  value instanceof Closure ||
  (value instanceof Pointer && !isTestingT(value.value));

/** Whether a function that is given this value can change, through it, what the test sees later. */
export const isShared = (value: Value): boolean => reachableFrom(value).some(isWritable);

/** Makes unknown all that can be changed through this value. */
function forget(value: Value, unknown: Unknown, at: Site): void {
  for (const part of reachableFrom(value).filter(isWritable)) {
    if (part instanceof Pointer) part.value = unknown.with({ type: part.type });
    else if (part instanceof GoMap) part.forgotten = unknown;
    else if (part instanceof Slice) for (const index of part.elements.keys()) part.set(index, unknown, at);
  }
}

/** For closures that Go runs and the interpreter does not, or not in the same way. */
export function forgetWhatClosuresChange(value: Value, unknown: Unknown, at: Site): void {
  for (const closure of reachableFrom(value)) {
    if (!(closure instanceof Closure)) continue;
    for (const [name, variable] of capturedBy(closure)) {
      if (isTestingT(dereference(variable.value))) continue;
      forget(mayAssign(closure.syntax().text, name) ? variable : variable.value, unknown, at);
    }
  }
}

/** Returns a function that tells whether anything has changed that can be reached from the value. */
export function watch(value: Value): () => boolean {
  const before = reachableFrom(value);
  return () => {
    const now = reachableFrom(value);
    return now.length !== before.length || now.some((part, index) => part !== before[index]);
  };
}
