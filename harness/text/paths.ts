// Paths as results and reports show them, and the folder in which tfvcr keeps things in a project.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

/** With forward slashes on every system. */
export const pathFrom = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

export const WORK_FOLDER = '.tfvcr';

/** Git ignores it, whatever the project's own `.gitignore` says. */
export function makeWorkFolder(root: string): void {
  mkdirSync(join(root, WORK_FOLDER), { recursive: true });
  writeFileSync(join(root, WORK_FOLDER, '.gitignore'), '*\n');
}
