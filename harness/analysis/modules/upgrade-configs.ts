// Which of the base's configs the upgrade test applies.
import { join } from 'node:path';
import { declarationsOf, fieldsOfKind, isRequired } from '../../hcl/modules/declarations.ts';
import type { Environment } from '../../model/environment.ts';
import { SAMPLE_CONTEXT } from '../../model/test.ts';
import type { ReadSide } from './change.ts';
import type { OwnModule } from './modules.ts';
import type { ReadUse } from './reach.ts';
import { type Use, useOfFolder } from './uses.ts';

export const modulesCalledBy = ({ reach }: ReadUse, modules: readonly OwnModule[]): OwnModule[] =>
  modules.filter(({ folder }) => reach.has(folder));

/** A module counts by itself too, since a config may call it with no variable at all. */
function fieldsReachedBy(use: ReadUse, modules: readonly OwnModule[]): string[] {
  return modulesCalledBy(use, modules).flatMap(({ folder }) =>
    ['', ...(use.reach.get(folder) ?? [])].filter((it) => !it.startsWith('output.')).map((it) => join(folder, it)),
  );
}

/** Of `candidates`, few that together set all the variables and create all the resources that `done` leave out. */
export function fewestCovering(
  candidates: readonly ReadUse[],
  done: readonly ReadUse[],
  modules: readonly OwnModule[],
): ReadUse[] {
  const covered = new Set(done.flatMap((use) => fieldsReachedBy(use, modules)));
  const gainOf = (use: ReadUse): string[] => fieldsReachedBy(use, modules).filter((field) => !covered.has(field));
  const chosen: ReadUse[] = [];
  for (;;) {
    const [best] = candidates.toSorted((a, b) => gainOf(b).length - gainOf(a).length);
    if (best === undefined || gainOf(best).length === 0) return chosen;
    for (const field of gainOf(best)) covered.add(field);
    chosen.push(best);
  }
}

/** The variables that the root of a config needs, and that nothing gives it. */
export async function variablesLackedBy(use: ReadUse, env: Environment): Promise<string[]> {
  const [root] = use.tree;
  const { inputs } = use.step(SAMPLE_CONTEXT);
  const isFromOutside = (name: string): boolean =>
    inputs !== undefined && (name in inputs || `TF_VAR_${name}` in env || name.startsWith('tfvcr_'));
  const required = fieldsOfKind(await declarationsOf(root), 'variable').filter(isRequired);
  return required.map(({ name }) => name).filter((name) => !use.given.includes(name) && !isFromOutside(name));
}

/** The module with its defaults. A required variable that holds a name gets one. */
export async function useOfBareModule(module: OwnModule, side: ReadSide): Promise<ReadUse[]> {
  const names = fieldsOfKind(module, 'variable').filter((it) => isRequired(it) && /(^|_)(name|prefix)$/.test(it.name));
  const withNames = (use: Use): Use => ({
    ...use,
    label: `${use.label}, with its defaults`,
    step(context) {
      const step = use.step(context);
      const named = Object.fromEntries(names.map(({ name }) => [name, context.uniqueName('up')]));
      return { ...step, variables: { ...named, ...step.variables } };
    },
  });
  return Promise.all((await useOfFolder(module.folder, side)).map((use) => side.readUse(withNames(use))));
}
