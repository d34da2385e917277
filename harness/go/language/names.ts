// Finds what a name stands for: a variable, a function, a field, a method, or something of another package.
import { type Declaration, defaultImportName } from '../code/file.ts';
import type { Syntax } from '../code/syntax.ts';
import { declareSpec } from './assignments.ts';
import { type Machine, Scope } from './machine.ts';
import { Closure, dereference, type Native, type Pointer, Struct, Unknown, type Value } from './values.ts';

/** A variable or constant of the package is evaluated when it is first used. */
function globalCell(declaration: Declaration, name: string, machine: Machine): Pointer | undefined {
  const scope = machine.globals.get(declaration) ?? new Scope(machine, declaration.file);
  machine.globals.set(declaration, scope);
  if (!scope.cell(name)) {
    const group = machine.codebase.syntax(declaration);
    const index = group.children.findIndex((spec) => spec.all('name').some((node) => node.text === name));
    const spec = group.children[index];
    if (spec && declaration.keyword === 'var' && !spec.optional('value')) {
      scope.define(name, machine.unknown(spec, `${name} gets its value outside the test`));
    } else if (spec) machine.within(group, () => declareSpec(group, index, scope));
  }
  return scope.cell(name);
}

const isVariable = ({ keyword }: Declaration): boolean => keyword === 'var' || keyword === 'const';

export function declaredValue(declaration: Declaration, name: string, machine: Machine): Value | undefined {
  if (isVariable(declaration)) return globalCell(declaration, name, machine)?.value;
  if (declaration.keyword !== 'func') return undefined;
  const scope = new Scope(machine, declaration.file);
  return new Closure(name, scope, declaration, () => machine.codebase.syntax(declaration));
}

export function findCell(name: string, scope: Scope): Pointer | undefined {
  const local = scope.cell(name);
  if (local) return local;
  const declaration = scope.machine.codebase.find(scope.file, name);
  return declaration && isVariable(declaration) ? globalCell(declaration, name, scope.machine) : undefined;
}

export function evaluateName(node: Syntax, scope: Scope): Value {
  const { machine, file } = scope;
  const name = node.text;
  const local = scope.cell(name);
  if (local) return local.value;
  const declaration = machine.codebase.find(file, name);
  const native = declaration && isVariable(declaration) ? undefined : machine.host.native(name);
  if (native) return native;
  const value = declaration && declaredValue(declaration, name, machine);
  return value === undefined ? machine.unknown(node, `${name} is not declared in this package`) : value;
}

/** The import path, if the operand of this selector names a package. */
export function importOf(selector: Syntax, scope: Scope): string | undefined {
  const operand = selector.get('operand');
  return operand.type === 'identifier' && !scope.cell(operand.text) ? scope.file.imports.get(operand.text) : undefined;
}

export function evaluateImported(node: Syntax, path: string, scope: Scope): Value {
  const { machine, file } = scope;
  const name = node.get('field').text;
  const symbol = `${defaultImportName(path)}.${name}`;
  const isStandard = !path.split('/', 1)[0]?.includes('.') && !path.includes('terraform');
  const native = machine.host.native(symbol) ?? (isStandard ? undefined : machine.host.native(name));
  if (native) return (args, call) => native(args, { ...call, home: () => machine.codebase.imported(file, path) });
  const declaration = machine.codebase.imported(file, path)?.get(name);
  const value = declaration && declaredValue(declaration, name, machine);
  return value === undefined ? new Unknown(machine.note(node, `${symbol} is not supported`), { symbol }) : value;
}

export function memberOf(owner: Value, name: string, machine: Machine): Value | undefined {
  const target = dereference(owner);
  const bind = (native: Native | undefined): Native | undefined =>
    native && ((args, call) => native([target, ...args], call));
  if (!(target instanceof Struct)) return undefined;
  if (target.fields.has(name)) return target.fields.get(name);
  const methodName = `${target.type}.${name}`;
  const native = bind(machine.host.native(methodName));
  if (native) return native;
  const declaration = target.home && machine.codebase.find(target.home, methodName);
  const method = declaration && declaredValue(declaration, methodName, machine);
  if (method instanceof Closure) return Object.assign(method, { receiver: owner });
  for (const embedded of target.embedded) {
    const promoted = memberOf(target.fields.get(embedded) ?? null, name, machine);
    if (promoted !== undefined) return promoted;
  }
  return target.position && !target.home ? null : undefined;
}
