// The module folders of a repository, and the sources by which its examples call them from outside.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathFrom } from '../../text/paths.ts';
import { callsIn, META_ARGUMENTS } from './calls.ts';
import { declarationsOf } from './declarations.ts';
import { isLocalSource, type ModuleMap, mappedFolder, packageOf } from './sources.ts';
import { filesOfModule, isModuleFolder, isTerraformFile } from './tree.ts';

const FOR_SHOW_OR_TEST = /(^|\/)(examples?|samples|tests?|testdata|(test[-_])?fixtures|suites)(\/|$)/i;

/** The folders with Terraform files, from `top` down. */
export function terraformFoldersUnder(top: string): string[] {
  const entries = readdirSync(top, { withFileTypes: true });
  const children = entries.filter((it) => it.isDirectory() && !/^(\..*|node_modules|vendor)$/.test(it.name));
  return [
    ...(entries.some(({ name }) => isTerraformFile(name)) ? [top] : []),
    ...children.flatMap(({ name }) => terraformFoldersUnder(join(top, name))),
  ].sort();
}

/** Whether it is an example or a part of a test, and so no module that users call. `path` has forward slashes. */
export const isForShowOrTest = (path: string): boolean => FOR_SHOW_OR_TEST.test(path);

/**
 * Examples call their module as its users do, by a registry or git source. A source is taken for the repository's own
 * where most of the arguments that the examples give it are variables of the folders that it would then mean.
 */
export async function ownSources(top: string): Promise<ModuleMap> {
  const examples = terraformFoldersUnder(top).filter((folder) => isForShowOrTest(pathFrom(top, folder)));
  const texts = examples.flatMap((folder) => [...filesOfModule(folder).values()]);
  const variables = new Map<string, ReadonlyMap<string, unknown>>();
  const fits = new Map<string, boolean[]>();
  for (const { source, block } of (await Promise.all(texts.map(callsIn))).flat()) {
    if (source === undefined || isLocalSource(source)) continue;
    const name = packageOf(source);
    const folder = mappedFolder(source, { [name]: top }) ?? top;
    if (!variables.has(folder) && isModuleFolder(folder)) {
      variables.set(folder, (await declarationsOf({ folder, files: filesOfModule(folder) })).fields);
    }
    const given = [...block.attributes.keys()].filter((it) => !META_ARGUMENTS.includes(it));
    const declared = given.map((it) => variables.get(folder)?.has(`var.${it}`) ?? false);
    fits.set(name, [...(fits.get(name) ?? []), ...declared]);
  }
  const share = (all: boolean[]): number => all.filter(Boolean).length / all.length;
  // Another module may well have a `name` and a `project_id` too, so only the package with the most hits counts.
  const [best] = [...fits].filter(([, all]) => share(all) >= 0.9).sort(([, a], [, b]) => b.length - a.length);
  return best ? { [best[0]]: top } : {};
}
