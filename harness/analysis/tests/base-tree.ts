// A work tree as it was before a change, made of links to the unchanged files, so that even a large one takes no time.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix, relative } from 'node:path';
import { pathFrom } from '../../text/paths.ts';
import { filesAtBase } from '../git/base-files.ts';
import type { Repository } from '../git/repository.ts';

/** Node follows a link before it resolves a script's imports, and would find the changed files beside the original. */
const SCRIPT = /\.[cm]?[jt]s$/i;

const foldersAbove = (path: string): string[] => {
  const parent = posix.dirname(path);
  return parent === '.' ? [parent] : [...foldersAbove(parent), parent];
};

/**
 * `files` are absolute. Each is put back as it was at the base, and all else stays as it is in the work tree.
 * `work` gets a function from a path in the work tree to that in the copy, which is gone afterwards.
 */
export async function inBaseTree<T>(
  repository: Repository,
  files: readonly string[],
  work: (atBase: (path: string) => string) => Promise<T>,
): Promise<T> {
  const { git, base } = repository;
  const top = realpathSync((await git('rev-parse', '--show-toplevel')) ?? '');
  const restored = new Set(files.map((file) => pathFrom(top, file)));
  const folders = new Set([...restored].flatMap(foldersAbove));
  const tracked = new Set((await git('ls-tree', '-r', '-z', '--full-tree', '--name-only', base))?.split('\0'));
  const changed = await filesAtBase(repository, (path) => restored.has(path));
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'tfvcr-')));
  try {
    for (const folder of folders) {
      mkdirSync(join(copy, folder), { recursive: true });
      const entries = existsSync(join(top, folder)) ? readdirSync(join(top, folder), { withFileTypes: true }) : [];
      for (const entry of entries) {
        const path = posix.join(folder, entry.name);
        if (folders.has(path) || restored.has(path)) continue;
        const put = entry.isFile() && SCRIPT.test(path) ? copyFileSync : symlinkSync;
        put(join(top, path), join(copy, path));
      }
    }
    for (const path of restored) {
      if (tracked.has(path))
        writeFileSync(join(copy, path), changed.get(join(top, path)) ?? readFileSync(join(top, path)));
    }
    return await work((path) => join(copy, relative(top, path)));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
