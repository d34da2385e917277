// Calls Go's built-in functions, interpreted functions and natives.
import { type Syntax, UnreadableCode } from '../code/syntax.ts';
import { evaluate, unknownFrom } from './expressions.ts';
import { type Frame, LimitExceeded, type Scope } from './machine.ts';
import { executeAll } from './statements.ts';
import { asDeclared, convert, isBasicType, makeValue, zeroOf } from './types.ts';
import {
  assumedValue,
  type Call,
  Closure,
  copyOf,
  dereference,
  GoMap,
  type Native,
  Pointer,
  Tuple,
  Unknown,
  type Value,
} from './values.ts';

const BUILT_IN = new Map<string, Native>(
  Object.entries({
    len([argument = null]) {
      const value = assumedValue(argument);
      if (typeof value === 'string') return BigInt(Buffer.byteLength(value));
      if (value instanceof GoMap) return BigInt(value.size);
      return value === null ? 0n : Array.isArray(value) ? BigInt(value.length) : undefined;
    },
    append: ([slice = null, ...more]) =>
      slice === null || Array.isArray(slice) ? [...(slice ?? []), ...more.map(copyOf)] : undefined,
    delete([map, key = null]) {
      if (!(map instanceof GoMap) || key instanceof Unknown) return undefined;
      map.delete(key);
      return null;
    },
  } satisfies Record<string, Native>),
);

export function evaluateCall(site: Syntax, scope: Scope, discarded = false): Value {
  const callee = site.get('function');
  const name = callee.type === 'identifier' && !scope.cell(callee.text) ? callee.text : '';
  const argumentList = site.get('arguments');
  if (name === 'new') return new Pointer(zeroOf(argumentList.get(0), scope));
  if (name === 'make') {
    const length = argumentList.children[1];
    return makeValue(argumentList.get(0), length ? evaluate(length, scope) : 0n, scope);
  }
  const builtIn = BUILT_IN.get(name);
  if (name && !builtIn && isTypeName(name, scope)) return convert(callee, evaluate(argumentList.get(0), scope), scope);
  return prepareCall(site, scope, discarded, builtIn)();
}

function isTypeName(name: string, { types, machine, file }: Scope): boolean {
  return isBasicType(name) || Boolean(types?.has(name)) || machine.codebase.find(file, name)?.keyword === 'type';
}

/** Evaluates the function and its arguments now, as `defer` does. */
export function prepareCall(site: Syntax, scope: Scope, discarded: boolean, builtIn?: Native): () => Value {
  const target = builtIn ?? evaluate(site.get('function'), scope);
  const nodes = site.get('arguments').children;
  const args: Value[] = [];
  for (const node of nodes) {
    const isSpread = node.type === 'variadic_argument';
    const value = evaluate(isSpread ? node.get(0) : node, scope);
    if (value instanceof Tuple) args.push(...value.values);
    else if (!isSpread) args.push(value);
    else if (Array.isArray(value)) for (const element of value) args.push(element);
    else if (value !== null) {
      // How many arguments there are is not known either.
      const unknown = unknownFrom([value]) ?? scope.machine.unknown(node);
      scope.machine.host.doubt(unknown.note);
      args.push(unknown);
    }
  }
  return () => invoke(target, args, { machine: scope.machine, site, discarded });
}

export function invoke(target: Value, args: Value[], call: Call): Value {
  const { machine, site } = call;
  if (typeof target === 'function') {
    const result = target(args, call);
    return result === undefined ? (unknownFrom(args) ?? machine.unknown(site)) : machine.measured(result, site);
  }
  if (target instanceof Closure) return machine.within(site, () => runGuarded(target, args, call));
  const { note, symbol } = target instanceof Unknown ? target : machine.unknown(site.optional('function') ?? site);
  machine.host.unknownCall(args, note, call);
  return new Unknown(note, { symbol, args, call: site });
}

function runGuarded(closure: Closure, args: Value[], call: Call): Value {
  const { machine } = call;
  try {
    return run(closure, args);
  } catch (error) {
    if (!(error instanceof UnreadableCode) || error instanceof LimitExceeded) throw error;
    const note = machine.note(error.position, error.message);
    machine.host.doubt(note);
    machine.host.unknownCall(args, note, call);
    return new Unknown(note);
  }
}

function run(closure: Closure, args: Value[]): Value {
  const syntax = closure.syntax();
  const scope = closure.scope.inner();
  const frame: Frame = { name: closure.name, deferred: [] };
  scope.frame = frame;
  const receiver = syntax.optional('receiver');
  if (receiver) bind(receiver, [receiverFor(receiver, closure.receiver ?? null)], scope);
  bind(syntax.get('parameters'), args, scope);
  const results = declareResults(syntax.optional('result'), scope);
  const exit = executeAll(syntax.get('body').children, scope);
  for (const deferred of frame.deferred.reverse()) deferred();
  const values = exit?.values?.length ? exit.values : results.map((name) => scope.cell(name)?.value ?? null);
  return values.length > 1 ? new Tuple(...values) : (values[0] ?? null);
}

function receiverFor(list: Syntax, owner: Value): Value {
  if (list.get(0).get('type').type !== 'pointer_type') return dereference(owner);
  return owner instanceof Pointer ? owner : new Pointer(owner);
}

function bind(parameters: Syntax, args: Value[], scope: Scope): void {
  if (!parameters.children.some((parameter) => parameter.optional('name'))) return;
  let next = 0;
  for (const parameter of parameters.children) {
    // The grammar takes the first names of a long `a, b, c, … string` for types.
    const names = parameter.all(parameter.optional('name') ? 'name' : 'type');
    for (const name of names) {
      const value = parameter.type === 'variadic_parameter_declaration' ? args.slice(next) : args[next++];
      if (value === undefined) throw new UnreadableCode(`no argument is given for ${name.text}`, name);
      scope.define(name.text, asDeclared(value, parameter.optional('type')));
    }
  }
}

function declareResults(results: Syntax | undefined, scope: Scope): string[] {
  return (results?.type === 'parameter_list' ? results.children : []).flatMap((result) =>
    result.all('name').map(({ text }) => {
      scope.define(text, zeroOf(result.get('type'), scope));
      return text;
    }),
  );
}
