// The folders that `examples` in the config names, and the variables that it has for each.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { GivenVariables } from '../hcl/modules/own-tests.ts';
import { isFolder, isModuleFolder } from '../hcl/modules/tree.ts';
import type { Config } from '../model/config.ts';
import { UsageError } from '../model/errors.ts';
import { fitsWildcard } from '../text/wildcard.ts';

/** A `*` stands for any part of one folder's name. */
function foldersMatching(pattern: string, root: string): string[] {
  if (!pattern.includes('*')) return [resolve(root, pattern)].filter(isModuleFolder);
  let folders = [resolve(root, pattern.startsWith('/') ? '/' : '')];
  for (const part of pattern.split(/[/\\]/)) {
    const namesIn = (folder: string): string[] =>
      part.includes('*') ? readdirSync(folder).filter((name) => fitsWildcard(part, name) && name[0] !== '.') : [part];
    folders = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))).filter(isFolder);
  }
  return folders.filter(isModuleFolder).sort();
}

export function examplesOf({ examples = {} }: Config, root: string): string[] {
  const chosen = new Set<string>();
  for (const [pattern, variables] of Object.entries(examples)) {
    const folders = foldersMatching(pattern, root);
    if (folders.length === 0 && variables !== false) {
      throw new UsageError(`"examples" in the config has ${pattern}, but no such folder has a .tf file.`);
    }
    for (const folder of folders) {
      if (variables === false) chosen.delete(folder);
      else chosen.add(folder);
    }
  }
  return [...chosen];
}

export const variablesOfExample = (folder: string, { examples = {} }: Config, root: string): GivenVariables[] =>
  Object.entries(examples).flatMap(([pattern, variables]) =>
    variables && foldersMatching(pattern, root).includes(folder) ? { variables, isShared: pattern.includes('*') } : [],
  );
