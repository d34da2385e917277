// The files that a user's command may read: those around the working folder, and those that its words name.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const DEEPEST_FOLDER = 4;
const MOST_FOLDERS = 5000;
const LARGEST_NAMED_BYTES = 2 ** 20;

function filesUnder(root: string, isWanted: (name: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      const child = join(path, entry.name);
      if (entry.isFile() && isWanted(entry.name)) files.push(child);
      const isSearched = entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name);
      if (isSearched && depth < DEEPEST_FOLDER && folders.length < MOST_FOLDERS) {
        folders.push({ path: child, depth: depth + 1 });
      }
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Terraform could not read it either.
    return [];
  }
}

/** An argument may be a whole command line for a shell. */
function pathsIn(command: readonly string[], root: string): string[] {
  const words = command.flatMap((argument) => [argument, ...argument.split(/[\s;&|'"]+/)]);
  const paths = words.filter(Boolean).map((word) => resolve(root, word.replace(/^-(chdir|var-file)=/, '')));
  return [...new Set(paths.filter((path) => existsSync(path)))];
}

/** Such as scripts. */
export const filesNamedIn = (command: readonly string[], root: string): string[] =>
  pathsIn(command, root).filter((path) => statSync(path).isFile() && statSync(path).size <= LARGEST_NAMED_BYTES);

export function filesNear(command: readonly string[], root: string, isWanted: (name: string) => boolean): string[] {
  const folders = [root, ...pathsIn(command, root).filter((path) => statSync(path).isDirectory())];
  const named = filesNamedIn(command, root).filter((path) => isWanted(basename(path)));
  return [...new Set([...folders.flatMap((folder) => filesUnder(folder, isWanted)), ...named])];
}
