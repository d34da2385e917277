// Finds a binary that the user named by its path.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { shellCommand } from '../../text/shell.ts';
import { EXE, isBinaryOf } from './release.ts';

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

export function findOnPath(command: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, command + EXE)).find(isExecutable);
}

/** The binary at `choice`, or the one binary of these products in the folder at `choice`. */
export function findLocalBinary(choice: string, products: string[], root: string, env: Environment): string {
  // No shell expands the tilde of `google=~/go/bin`, or one in the config.
  const path = resolve(
    root,
    choice.replace(/^~(?=$|[/\\])/, () => env.HOME || homedir()),
  );
  if (!existsSync(path)) {
    throw new UsageError(
      `"${choice}" is neither an exact version of ${products[0]}, such as 1.2.3, nor a path: there is no ${path}.`,
    );
  }
  const binary = statSync(path).isDirectory() ? findInFolder(path, products) : path;
  if (binary.endsWith('.zip')) throw new UsageError(`${binary} is an archive. Unpack it and give the binary.`);
  if (!isExecutable(binary)) {
    throw new UsageError(`${binary} is not executable. If it is the binary: ${shellCommand(['chmod', '+x', binary])}`);
  }
  return binary;
}

function findInFolder(folder: string, products: string[]): string {
  const names = readdirSync(folder).filter(
    (name) => products.some((product) => isBinaryOf(product, name)) && isFile(join(folder, name)),
  );
  const [name, ...others] = names;
  if (!name) throw new UsageError(`${folder} holds no ${products.join(' or ')}. Build it, or give the binary's path.`);
  if (others.length > 0) throw new UsageError(`${folder} holds ${names.join(' and ')}. Give the path of one.`);
  return join(folder, name);
}
