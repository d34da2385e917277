// The child modules of a config, as `terraform get` has listed them.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** `dataFolder` is what TF_DATA_DIR sets. */
export function childModuleFolders(folder: string, dataFolder = '.terraform'): string[] {
  const manifest = resolve(folder, dataFolder, 'modules', 'modules.json');
  if (!existsSync(manifest)) return [];
  const { Modules } = JSON.parse(readFileSync(manifest, 'utf8')) as { Modules: { Key: string; Dir: string }[] };
  return [...new Set(Modules.filter(({ Key }) => Key !== '').map(({ Dir }) => resolve(folder, Dir)))];
}
