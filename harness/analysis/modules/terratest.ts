// What a repository's Go tests reach in a module that they name by its path, as Terratest's do. Only their strings are read.
import { dirname, join, resolve } from 'node:path';
import { readText } from '../../text/file.ts';
import type { Repository } from '../git/repository.ts';
import type { OwnModules } from './modules.ts';
import { addTo, type ReachedFields } from './reach.ts';

export async function reachOfGoTests({ folder, git }: Repository, modules: OwnModules): Promise<ReachedFields> {
  const found = (await git('grep', '-lz', '--untracked', '-e', 'terratest/modules/terraform', '--', '*.go')) ?? '';
  const reach: ReachedFields = new Map();
  for (const file of found.split('\0').flatMap((path) => (path ? join(folder, path) : []))) {
    const strings = new Set([...readText(file).matchAll(/"((?:[^"\\\n]|\\.)*)"/g)].map(([, text = '']) => text));
    const paths = [...strings].filter((text) => text.startsWith('.')).map((path) => resolve(dirname(file), path));
    for (const module of [...modules.values()].filter((it) => paths.includes(it.folder))) {
      const fields = [...module.fields.values()];
      const reached = fields.filter(({ kind, name }) => kind === 'resource' || kind === 'module' || strings.has(name));
      addTo(
        reach,
        module.folder,
        reached.map(({ field }) => field),
      );
    }
  }
  return reach;
}
