// Which provider a repository is the source of, and how a user names a build of it.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../text/file.ts';

export function providerOfModule(folder: string): string | undefined {
  const manifest = join(folder, 'go.mod');
  return existsSync(manifest) ? /^module\s.*terraform-provider-([\w-]+)/m.exec(readText(manifest))?.[1] : undefined;
}

/** Whether `go build` makes a program of this folder. */
export const hasMainPackage = (folder: string): boolean =>
  readdirSync(folder)
    .filter((name) => /^[^._].*(?<!_test)\.go$/.test(name))
    .some((name) => /^package main\b/m.test(readText(join(folder, name))));

/** In place of a provider's version or path, `build:FOLDER` asks for a build of the source in that folder. */
export const BUILD_PREFIX = 'build:';

/** Absolute. Undefined for any other choice of a provider. */
export const folderToBuild = (choice: string | undefined, root: string): string | undefined =>
  choice?.startsWith(BUILD_PREFIX) ? resolve(root, choice.slice(BUILD_PREFIX.length)) : undefined;
