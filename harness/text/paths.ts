// Paths as results and reports show them, and the folder in which tfvcr keeps things in a project.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/** With forward slashes on every system. */
export const pathFrom = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

/** A folder is inside itself. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The folder, and then up to `levelsUp` of its ancestors. */
export function lineageOf(folder: string, levelsUp = Number.POSITIVE_INFINITY): string[] {
  const parent = dirname(folder);
  if (levelsUp < 1 || parent === folder) return [folder];
  return [folder, ...lineageOf(parent, levelsUp - 1)];
}

export const WORK_FOLDER = '.tfvcr';

/** Git ignores it, whatever the project's own `.gitignore` says. */
export function makeWorkFolder(root: string): void {
  mkdirSync(join(root, WORK_FOLDER), { recursive: true });
  writeFileSync(join(root, WORK_FOLDER, '.gitignore'), '*\n');
}

/** What follows the last slash of a URL's path, a resource's name or a provider's address. */
export const lastSegment = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
