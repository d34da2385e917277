// Runs an interpreted function: binds its parameters, executes its body, and then what it has deferred.
import { type Syntax, UnreadableCode } from '../code/syntax.ts';
import { assignable, zeroOf } from './conversions.ts';
import { type Frame, newFrame, Panic, type Scope } from './machine.ts';
import { resolveType } from './resolve-type.ts';
import { Slice } from './slices.ts';
import { executeAll } from './statements.ts';
import { ANY, type GoType, isBasic, OPAQUE, sliceType } from './types.ts';
import { type Closure, Pointer, type Site, Spread, Tuple, Typed, Unknown, type Value } from './values.ts';

interface Parameter {
  name: Syntax | undefined;
  type: GoType;
  isVariadic: boolean;
}

export function runFunction(closure: Closure, args: Value[], at: Site): Value {
  const { machine } = at;
  const syntax = closure.syntax();
  const scope = closure.scope.inner();
  hideTypeParameters(syntax, scope);
  const receiver = syntax.optional('receiver');
  if (receiver) bind(receiver, [closure.receiver ?? null], scope, at);
  bind(syntax.get('parameters'), args, scope, at);
  const frame = newFrame(closure.name);
  frame.results = declareResults(syntax.optional('result'), scope);
  machine.frames.push(frame);
  try {
    catchPanic(frame, () => executeAll(syntax.get('body').children, scope));
    for (const deferred of frame.deferred.toReversed()) catchPanic(frame, deferred);
  } finally {
    machine.frames.pop();
  }
  if (frame.panic) throw frame.panic;
  const values = frame.results.map((result) => result.value);
  return values.length > 1 ? new Tuple(...values) : (values[0] ?? null);
}

function catchPanic(frame: Frame, run: () => void): void {
  try {
    run();
  } catch (error) {
    if (!(error instanceof Panic)) throw error;
    frame.panic = error;
  }
}

/** Type arguments are not inferred, so a type parameter is an opaque type. */
function hideTypeParameters(syntax: Syntax, scope: Scope): void {
  const names = syntax.optional('type_parameters')?.children.flatMap((parameter) => parameter.all('name'));
  if (names) scope.types = new Map(names.map(({ text }) => [text, () => ({ ...OPAQUE, name: text })]));
}

/** One entry for each value in a list of parameters or results. */
function parametersOf(list: Syntax, scope: Scope): Parameter[] {
  const hasNames = list.children.some((child) => child.optional('name'));
  const parameters: Parameter[] = [];
  // The grammar takes the first names of a long `a, b, c, … string` for types.
  let earlierNames: Syntax[] = [];
  for (const child of list.children) {
    if (hasNames && !child.optional('name')) {
      earlierNames.push(child.get('type'));
      continue;
    }
    const type = resolveType(child.get('type'), scope);
    const isVariadic = child.type === 'variadic_parameter_declaration';
    const names = hasNames ? [...earlierNames, ...child.all('name')] : [undefined];
    for (const name of names) parameters.push({ name, type, isVariadic });
    earlierNames = [];
  }
  return parameters;
}

function bind(list: Syntax, args: Value[], scope: Scope, at: Site): void {
  for (const [index, { name, type, isVariadic }] of parametersOf(list, scope).entries()) {
    if (!name) continue;
    if (isVariadic && mayBeSeveral(args, type)) throw at.site.unsupported();
    const value = isVariadic ? variadicArgument(args.slice(index), type, at) : args[index];
    if (value === undefined) throw new UnreadableCode(`no argument is given for ${name.text}`, name);
    const declared = isVariadic ? sliceType(type) : type;
    scope.variables.set(name.text, new Pointer(declared, assignable(value, declared, at)));
  }
}

/** In `f(g())`, a `g` that is not known may give any number of arguments. A check or a step is always one. */
function mayBeSeveral([first, ...others]: Value[], element: GoType): boolean {
  const isUnknownCall = first instanceof Unknown && first.call !== undefined && first.type === OPAQUE;
  return isUnknownCall && others.length === 0 && (element === ANY || isBasic(element));
}

function variadicArgument(args: Value[], element: GoType, at: Site): Value {
  const [first] = args;
  if (first === undefined) return null;
  if (first instanceof Spread) return first.slice;
  const elements = args.map((arg) => assignable(arg, element, at));
  return new Typed(sliceType(element), Slice.of(elements, elements.length));
}

function declareResults(site: Syntax | undefined, scope: Scope): Pointer[] {
  if (!site) return [];
  const results =
    site.type === 'parameter_list' ? parametersOf(site, scope) : [{ name: undefined, type: resolveType(site, scope) }];
  return results.map(({ name, type }) => {
    const result = new Pointer(type, zeroOf(type, { machine: scope.machine, site }));
    if (name) scope.variables.set(name.text, result);
    return result;
  });
}
