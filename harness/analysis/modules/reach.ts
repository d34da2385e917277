// What one config reaches in the modules that it calls: the variables that it sets, the outputs that it reads, and the
// resources that it creates. It is read, not run. A `count` or `for_each` that cannot be worked out is taken to create.
import { evaluate, isEmpty, type Lookup, type Value } from '../../hcl/evaluate.ts';
import type { ReadExpression } from '../../hcl/expression.ts';
import { META_ARGUMENTS } from '../../hcl/modules/calls.ts';
import {
  type Declarations,
  type DeclaredField,
  declarationsOf,
  fieldsOfKind,
  isRequired,
} from '../../hcl/modules/declarations.ts';
import type { ModuleMap } from '../../hcl/modules/sources.ts';
import type { Module, ModuleTree } from '../../hcl/modules/tree.ts';
import { rootOf } from '../../hcl/outline.ts';
import type { HclExpression } from '../../hcl/parse.ts';
import { treeOfStep, variableFilesIn } from '../../hcl/step-files.ts';
import { SAMPLE_CONTEXT } from '../../model/test.ts';
import type { Use } from './uses.ts';

/** The fields by module folder. */
export type ReachedFields = Map<string, Set<string>>;

export interface ReadUse extends Use {
  tree: ModuleTree;
  reach: ReachedFields;
  /** The root's variables that the step or a variable file gives. */
  given: string[];
}

export interface Reading {
  read: ReadExpression;
  modules: ModuleMap;
  /** Whether a folder is one of the modules under review, as against an example or a test's own config. */
  isOwn(folder: string): boolean;
}

/** One call of a module. */
interface Instance {
  module: Module;
  values: ReadonlyMap<string, Value>;
  /** The variables that the test or example chooses, itself or through the modules between. */
  set: ReadonlySet<string>;
  isCreated: boolean;
}

function lookupIn(declarations: Declarations, { values }: Instance, read: ReadExpression): Lookup {
  const locals = new Map<string, Value>();
  const worthOf = (written: HclExpression | undefined): Value => written && evaluate(read(written), lookUp);
  function lookUp(scope: string, name: string): Value {
    if (scope === 'var') {
      return values.has(name)
        ? values.get(name)
        : worthOf(declarations.fields.get(`var.${name}`)?.attributes.get('default'));
    }
    if (scope !== 'local') return undefined;
    if (!locals.has(name)) {
      // A local that refers to itself then ends as unknown.
      locals.set(name, undefined);
      locals.set(name, worthOf(declarations.locals.get(name)));
    }
    return locals.get(name);
  }
  return lookUp;
}

/** The outputs of a call that its caller's text reads. A call that is used whole has all of them read. */
function outputsReadFrom(name: string, caller: Module, outputs: readonly DeclaredField[]): string[] {
  const text = [...caller.files.values()].join('\n').replace(/^\s*(#|\/\/).*|\bdepends_on\s*=\s*\[[^\]]*\]/gm, '');
  const references = [...text.matchAll(/(?<![\w.-])module\.([\w-]+)(?:\[[^\]]*\]|\.\*)*(?:\.([\w-]+))?/g)];
  const own = references.filter(([, call]) => call === name);
  const isRead = ({ name: output }: DeclaredField): boolean => own.some(([, , read = output]) => read === output);
  return outputs.filter(isRead).map(({ field }) => field);
}

/** A module that only hands on variables that nobody has set sets nothing. */
function isChosen({ text }: HclExpression, { set }: Instance): boolean {
  const names = [...text.matchAll(/\bvar\.([\w-]+)/g)].map(([, name = '']) => name);
  return names.length === 0 || names.some((name) => set.has(name));
}

export function useReader({ read, modules, isOwn }: Reading): (use: Use) => Promise<ReadUse> {
  const known = new Map<string, Declarations>();
  async function declared(module: Module): Promise<Declarations> {
    const key = [...module.files.values()].join('\0');
    const declarations = known.get(key) ?? (await declarationsOf(module));
    known.set(key, declarations);
    return declarations;
  }

  async function visit(instance: Instance, use: ReadUse, callers: readonly Module[]): Promise<void> {
    const { module } = instance;
    const declarations = await declared(module);
    const lookUp = lookupIn(declarations, instance, read);
    const worthOf = (written: HclExpression | undefined): Value => written && evaluate(read(written), lookUp);
    const isOff = ({ attributes }: DeclaredField): boolean =>
      worthOf(attributes.get('count')) === 0 || isEmpty(worthOf(attributes.get('for_each')));
    const created = instance.isCreated ? fieldsOfKind(declarations, 'resource').filter((it) => !isOff(it)) : [];
    addTo(use.reach, module.folder, [...[...instance.set].map((it) => `var.${it}`), ...created.map((it) => it.field)]);

    for (const call of fieldsOfKind(declarations, 'module').filter((it) => !isOff(it))) {
      if (instance.isCreated) addTo(use.reach, module.folder, [call.field]);
      const folder = module.calls.find(({ name }) => name === call.name)?.folder;
      const child = use.tree.find((it) => it.folder === folder);
      if (child === undefined || callers.includes(child)) continue;
      addTo(use.reach, child.folder, outputsReadFrom(call.name, module, fieldsOfKind(await declared(child), 'output')));
      const given = [...call.attributes].filter(([name]) => !META_ARGUMENTS.includes(name));
      const chosen = given.filter(([, written]) => !isOwn(module.folder) || isChosen(written, instance));
      const values = new Map(given.map(([name, written]) => [name, worthOf(written)]));
      const set = new Set(chosen.map(([name]) => name));
      await visit({ module: child, values, set, isCreated: instance.isCreated }, use, [...callers, child]);
    }
  }

  return async (use) => {
    const step = use.step(SAMPLE_CONTEXT);
    const tree = await treeOfStep(step, use, { modules });
    const [root] = tree;
    const files = await Promise.all((step.directory ? variableFilesIn(root.folder) : []).map(rootOf));
    const values = new Map<string, Value>([
      ...files.flatMap((file) =>
        [...(file?.attributes ?? [])].map(([name, it]) => [name, evaluate(read(it))] as const),
      ),
      ...Object.entries(step.variables ?? {}),
    ]);
    const result = { ...use, tree, given: [...values.keys()], reach: new Map([[root.folder, new Set(use.outputs)]]) };
    const required = fieldsOfKind(await declared(root), 'variable')
      .filter(isRequired)
      .map(({ name }) => name);
    await visit(
      { module: root, values, set: new Set([...values.keys(), ...required]), isCreated: use.isApplied },
      result,
      [root],
    );
    return result;
  };
}

export function addTo(reach: ReachedFields, folder: string, fields: readonly string[]): void {
  reach.set(folder, new Set([...(reach.get(folder) ?? []), ...fields]));
}
