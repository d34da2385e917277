// A module with all that it calls, found without running Terraform.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../../text/file.ts';
import { callsIn, type ModuleCall } from './calls.ts';
import { isLocalSource, type ModuleMap, mappedFolder } from './sources.ts';

export const isTerraformFile = (name: string): boolean => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name);

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const isModuleFolder = (folder: string): boolean =>
  isFolder(folder) && readdirSync(folder).some(isTerraformFile);

/** The texts by name. */
export function filesOfModule(folder: string): Map<string, string> {
  const names = readdirSync(folder).filter(isTerraformFile).sort();
  return new Map(names.map((name) => [name, readText(join(folder, name))]));
}

export interface FoundCall extends ModuleCall {
  /** The name of its file. */
  file: string;
  /** Where the called module is. Undefined where that is not known, or there is no such folder. */
  folder: string | undefined;
}

export interface Module {
  /** Absolute, with no symbolic link in it. */
  folder: string;
  files: ReadonlyMap<string, string>;
  calls: FoundCall[];
  /** It was downloaded, or lies in a package that was. */
  isRemote: boolean;
}

/** Each folder stands once, and the root first. */
export type ModuleTree = [root: Module, ...called: Module[]];

export interface Locations {
  modules: ModuleMap;
  /** Modules to use in the place of others, both by folder. */
  substitutes?: Readonly<Record<string, string>>;
  /** Gives the folder of any other remote module. Without it, such a module is left out. */
  download?(source: string, version: string | undefined): Promise<string>;
}

export async function readTree(
  root: Pick<Module, 'folder' | 'files'>,
  { modules, substitutes = {}, download }: Locations,
): Promise<ModuleTree> {
  async function locate({ source, version }: ModuleCall, caller: Module): Promise<[string | undefined, boolean]> {
    if (source === undefined) return [undefined, false];
    if (isLocalSource(source)) return [resolve(caller.folder, source), caller.isRemote];
    const mapped = mappedFolder(source, modules);
    return mapped === undefined ? [await download?.(source, version), true] : [mapped, false];
  }

  const tree: ModuleTree = [{ ...root, folder: realpathSync(root.folder), calls: [], isRemote: false }];
  for (const caller of tree) {
    for (const [file, text] of caller.files) {
      for (const call of await callsIn(text)) {
        const [path, isRemote] = await locate(call, caller);
        const real = path !== undefined && existsSync(path) ? realpathSync(path) : path;
        const chosen = real === undefined ? undefined : (substitutes[real] ?? real);
        const folder = chosen !== undefined && isFolder(chosen) ? chosen : undefined;
        caller.calls.push({ ...call, file, folder });
        if (folder === undefined || tree.some((it) => it.folder === folder)) continue;
        tree.push({ folder, files: filesOfModule(folder), calls: [], isRemote });
      }
    }
  }
  return tree;
}

/** Whether it calls a module that is not in the tree. */
export const hasGaps = (tree: ModuleTree): boolean =>
  tree.some(({ calls }) => calls.some(({ folder }) => folder === undefined));
