// Finds what a name stands for: a variable, a function, or something of another package.
import { type Declaration, defaultImportName } from '../code/file.ts';
import type { Syntax } from '../code/syntax.ts';
import { globalVariable } from './globals.ts';
import { unknownLocation } from './locations.ts';
import { type Machine, Scope } from './machine.ts';
import { Closure, type Pointer, variableOf } from './values.ts';

/** Packages whose functions may have natives, so that another package called `strings` is not taken for Go's. */
const KNOWN_LIBRARY = /^[^./]+(\/|$)|^golang\.org\/x\/exp\/|terraform/;

export const functionOf = (declaration: Declaration, name: string, machine: Machine): Closure =>
  new Closure(name, new Scope(machine, declaration.file), declaration, declaration, () =>
    machine.codebase.syntax(declaration),
  );

export function locateDeclared(declaration: Declaration, name: string, machine: Machine): Pointer | undefined {
  if (declaration.keyword === 'func') return variableOf(functionOf(declaration, name, machine));
  return declaration.keyword === 'type' ? undefined : globalVariable(declaration, name, machine);
}

export function locateName(site: Syntax, scope: Scope): Pointer {
  const { machine, file } = scope;
  const name = site.text;
  const local = scope.variable(name);
  if (local) return local;
  const declaration = machine.codebase.find(file, name);
  const helper = machine.host.helper(name, declaration);
  if (helper) return variableOf(helper);
  const declared = declaration && locateDeclared(declaration, name, machine);
  return (
    declared ?? unknownLocation(machine.unknown(site, `${name} is not declared in this package`), { machine, site })
  );
}

/** The import path, if the operand of this selector names a package. */
export function importOf(selector: Syntax, scope: Scope): string | undefined {
  const { type, text } = selector.get('operand');
  return type === 'identifier' && !scope.variable(text) ? scope.file.imports.get(text) : undefined;
}

export function locateImported(site: Syntax, path: string, { machine, file }: Scope): Pointer {
  const name = site.get('field').text;
  const symbol = `${defaultImportName(path)}.${name}`;
  const home = () => machine.codebase.imported(file, path);
  const declaration = home()?.get(name);
  const isOfLibrary = !declaration && KNOWN_LIBRARY.test(path);
  const provided = isOfLibrary ? (machine.host.native(symbol) ?? machine.host.constant?.(symbol)) : undefined;
  if (provided) return variableOf(provided);
  const helper = declaration || path.includes('terraform') ? machine.host.helper(name, declaration) : undefined;
  if (helper) return variableOf((args, call) => helper(args, { ...call, home }));
  const declared = declaration && locateDeclared(declaration, name, machine);
  if (declared) return declared;
  return unknownLocation(machine.unknown(site, `${symbol} is not supported`).with({ symbol }), { machine, site });
}
