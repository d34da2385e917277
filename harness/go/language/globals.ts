// The variables and constants of a package. Go sets them all before any test. Here each is set when it is first used.

import { dirname } from 'node:path';
import type { Declaration } from '../code/file.ts';
import type { User } from '../code/startup.ts';
import type { Syntax } from '../code/syntax.ts';
import { declareSpec } from './assignments.ts';
import { type Machine, newFrame, Scope } from './machine.ts';
import { isShared, mayAssign } from './sharing.ts';
import { Pointer, Unknown } from './values.ts';

/** The names of one line of a `var` or `const` declaration. */
export interface Global {
  /** What the initial values of other variables see, because Go evaluates those before the test changes anything. */
  initial: ReadonlyMap<string, Pointer>;
  current: ReadonlyMap<string, Pointer>;
}

export function globalVariable(declaration: Declaration, name: string, machine: Machine): Pointer | undefined {
  const group = machine.codebase.syntax(declaration);
  const spec = group.children.find((child) => child.all('name').some((node) => node.text === name));
  if (!spec) return undefined;
  const global = machine.globals.get(spec) ?? initialize(declaration, group, spec, machine);
  machine.globals.set(spec, global);
  return (machine.initializerDepth > 0 ? global.initial : global.current).get(name);
}

function initialize(declaration: Declaration, group: Syntax, spec: Syntax, machine: Machine): Global {
  const scope = new Scope(machine, declaration.file);
  machine.initializerDepth++;
  machine.frames.push(newFrame('func'));
  try {
    machine.within(group, () => declareSpec(group, spec, scope));
  } finally {
    machine.frames.pop();
    machine.initializerDepth--;
  }
  const initial = scope.variables;
  if (declaration.keyword === 'const') return { initial, current: initial };
  for (const [name, variable] of initial) {
    if (spec.optional('value') && !mayChangeAtStartup(declaration, name, variable, machine)) continue;
    const { note } = machine.unknown(spec, `${name} gets its value outside the test`);
    const guess = typeof variable.value === 'string' && variable.value ? { guess: variable.value } : {};
    variable.value = new Unknown(note, { type: variable.type, ...guess });
  }
  const current = new Map([...initial].map(([name, { type, value }]) => [name, new Pointer(type, value)]));
  return { initial, current };
}

/** `init`, `TestMain` and the initial values of other variables are not run, so what they may change is not known. */
function mayChangeAtStartup(declaration: Declaration, name: string, variable: Pointer, machine: Machine): boolean {
  // A provider's `init` functions name every schema to register it, so only a test is wary of them.
  if (!machine.testFile) return false;
  const folders = new Set([declaration.file, machine.testFile].map(({ path }) => dirname(path)));
  const files = declaration.file.isTest ? 'tests' : 'all';
  // A map or a slice can be changed by whatever gets hold of it.
  const isOpenToChange = isShared(variable.value);
  const mayChange = (user: User): boolean =>
    user.declaration !== declaration && (isOpenToChange || mayAssign(user.code, name));
  return [...folders].some((folder) => machine.codebase.startup(folder, files).findRunnerOf(name, mayChange));
}
