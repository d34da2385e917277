// The child modules of a config, as `terraform get` has listed them.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** The folders by call, such as `gke.network`. `dataFolder` is what TF_DATA_DIR sets. */
export function installedModules(folder: string, dataFolder = '.terraform'): Map<string, string> {
  const manifest = resolve(folder, dataFolder, 'modules', 'modules.json');
  if (!existsSync(manifest)) return new Map();
  const { Modules } = JSON.parse(readFileSync(manifest, 'utf8')) as { Modules: { Key: string; Dir: string }[] | null };
  return new Map((Modules ?? []).filter(({ Key }) => Key !== '').map(({ Key, Dir }) => [Key, resolve(folder, Dir)]));
}

export const childModuleFolders = (folder: string, dataFolder?: string): string[] => [
  ...new Set(installedModules(folder, dataFolder).values()),
];
