// Evaluates a call: of a built-in, a native, an interpreted function, or one that is not known.
import { type Syntax, UnreadableCode } from '../code/syntax.ts';
import { ALLOCATORS, BUILT_INS } from './builtins.ts';
import { convert, withDefaultType } from './conversions.ts';
import { evaluate, evaluateUntyped } from './expressions.ts';
import { runFunction } from './functions.ts';
import { read } from './locations.ts';
import { excerpt, LimitExceeded, type Scope } from './machine.ts';
import { findType } from './resolve-type.ts';
import { elementsIn, sliceIn } from './slices.ts';
import { snapshotArguments } from './snapshot.ts';
import type { GoType } from './types.ts';
import {
  type Call,
  Closure,
  type Native,
  Pointer,
  type Site,
  Spread,
  Tuple,
  Typed,
  Unknown,
  unknownResult,
  type Value,
  withoutType,
} from './values.ts';

/** The name of the called function, unless it is a variable or no name at all. */
function calledName(site: Syntax, scope: Scope): string | undefined {
  const { type, text } = site.get('function');
  return type === 'identifier' && !scope.variable(text) ? text : undefined;
}

/** A package may declare a `copy` of its own. */
function builtInOf<T>(table: ReadonlyMap<string, T>, site: Syntax, scope: Scope): T | undefined {
  const name = calledName(site, scope) ?? '';
  return table.has(name) && scope.machine.codebase.find(scope.file, name)?.keyword !== 'func'
    ? table.get(name)
    : undefined;
}

export function evaluateCall(site: Syntax, scope: Scope, discarded = false): Value {
  const at = { machine: scope.machine, site };
  const allocator = builtInOf(ALLOCATORS, site, scope);
  if (allocator) return allocator(site, scope);
  const name = calledName(site, scope);
  const type = name === undefined ? undefined : findType(name, scope);
  if (type) return readConverted(evaluateUntyped(site.get('arguments').get(0), scope), type, at);

  const { reads } = scope.machine.frame;
  const earlierReads = reads.length;
  const call = prepareCall(site, scope, discarded);
  reads.length = earlierReads;
  const result = call();
  doubtOrderOfReads(at);
  return result;
}

/** `string(bytes)` reads every element, which a later call in the statement may change. */
function readConverted(value: Value, type: GoType, at: Site): Value {
  if (type.kind !== 'string' || !sliceIn(value)) return convert(value, type, at);
  return read(Pointer.into(type, { read: () => convert(value, type, at), write() {} }), at);
}

/** In `x + f()`, Go does not say whether `x` is read before or after the call. That matters if the call changes it. */
function doubtOrderOfReads({ machine, site }: Site): void {
  if (machine.frame.reads.every(({ pointer, value }) => isSameRead(pointer.value, value))) return;
  machine.host.doubt(
    machine.note(site, `${excerpt(site)} changes what its statement reads, in an order that Go leaves open`),
  );
}

/** Reading twice may make two objects for one value, as for an absent field of a foreign struct. */
function isSameRead(now: Value, before: Value): boolean {
  if (now instanceof Typed && before instanceof Typed) return now.type === before.type && now.value === before.value;
  return now === before || before instanceof Unknown;
}

/** Evaluates the function and its arguments now, as `defer` does. */
export function prepareCall(site: Syntax, scope: Scope, discarded: boolean): () => Value {
  const call = { machine: scope.machine, site, discarded };
  const builtIn = builtInOf(BUILT_INS, site, scope);
  const target = builtIn ? null : evaluate(site.get('function'), scope);
  // The grammar takes the index of `functions[i](a, b)` for a type argument.
  if (site.optional('type_arguments') && !(target instanceof Closure)) throw site.unsupported();
  const args = site.get('arguments').children.flatMap((node) => evaluateArgument(node, scope));
  if (!builtIn) return () => invoke(target, args, call);
  return () => {
    const result = builtIn(args, call);
    return result === undefined ? unknownResult(args, call) : result;
  };
}

function evaluateArgument(site: Syntax, scope: Scope): Value[] {
  if (site.type !== 'variadic_argument') {
    const value = evaluateUntyped(site, scope);
    return value instanceof Tuple ? value.values : [value];
  }
  const list = evaluate(site.get(0), scope);
  if (list === null || sliceIn(list) || typeof withoutType(list) === 'string') return [new Spread(list)];
  // How many arguments there are is not known either.
  const unknown = unknownResult([list], { machine: scope.machine, site });
  scope.machine.host.doubt(unknown.note);
  return [unknown];
}

export function invoke(callee: Value, args: Value[], call: Call): Value {
  const { machine, site } = call;
  const target = withoutType(callee);
  if (target instanceof Closure) return machine.within(site, () => runGuarded(target, args, call));
  if (target === null) return machine.runtimeError(site, 'call of a nil function');
  const typedArgs = args.map((arg) => withDefaultType(arg, call));
  if (typeof target === 'function') return callNative(target, typedArgs, call);
  const unknown = target instanceof Unknown ? target : machine.unknown(site.optional('function') ?? site);
  machine.host.unknownCall(unknown, typedArgs, call);
  // In `f(a)(b)` the second call is not one of `f`.
  const symbol = unknown.args ? undefined : unknown.symbol;
  return new Unknown(unknown.note, { symbol, args: typedArgs, call: site });
}

function callNative(native: Native, args: Value[], call: Call): Value {
  const operands = args.flatMap((arg) => (arg instanceof Spread ? (elementsIn(arg.slice) ?? []) : [arg]));
  const { machine, site, discarded } = call;
  const result = native(snapshotArguments(args, call), { machine, site, discarded, operands });
  return result === undefined ? unknownResult(operands, call) : machine.measured(result, site);
}

/** Code that is not supported ends only the call that holds it, so that a review still sees the rest of the test. */
function runGuarded(closure: Closure, args: Value[], call: Call): Value {
  const { machine } = call;
  try {
    return runFunction(closure, args, call);
  } catch (error) {
    if (!(error instanceof UnreadableCode) || error instanceof LimitExceeded) throw error;
    const unknown = new Unknown(machine.note(error.position, error.message));
    machine.host.doubt(unknown.note);
    machine.host.unknownCall(unknown, args, call);
    return unknown;
  }
}
