// Finds, by text alone, the Go tests that can reach a resource type. Reading all tests of a large provider takes minutes.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Declaration, GoFile } from '../../go/code/file.ts';
import { readUtf8 } from '../../text/file.ts';
import type { Repository } from '../git/repository.ts';

/** For each file, its test functions, each with the types that it can reach. */
export type ReachedTypes = Map<string, Map<string, Set<string>>>;

const NOT_VENDORED = [':(exclude,glob)**/vendor/**', ':(exclude,glob)**/testdata/**'];

export async function searchGoTests({ folder, git }: Repository, types: ReadonlySet<string>): Promise<ReachedTypes> {
  if (types.size === 0) return new Map();
  async function listed(...args: string[]): Promise<string[]> {
    const output = (await git(...args, ...NOT_VENDORED)) ?? '';
    const paths = new Set(output.split('\0').filter(Boolean));
    return [...paths].map((path) => join(folder, path)).filter(existsSync);
  }
  const [testFiles, filesWithHcl] = await Promise.all([
    listed('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', '*_test.go'),
    listed('grep', '-lz', '--untracked', '-E', '(resource|data) +\\\\?"', '--', '*.go', ':!*_test.go'),
  ]);
  const typesIn = typeFinder(types);
  // Helpers outside test files can be called from any package.
  const shared = filesWithHcl.map(openFile).filter(({ text }) => typesIn(text).length > 0);
  const sharedNames = [...reachIn(shared, typesIn).keys()].map(nameWithoutReceiver);
  const mayMatter = ({ text }: { text: string }): boolean =>
    typesIn(text).length > 0 || sharedNames.some((name) => text.includes(name));

  const reach: ReachedTypes = new Map();
  for (const paths of byFolder(testFiles)) {
    const texts = paths.map((path) => ({ path, text: readUtf8(path) }));
    if (!texts.some(mayMatter)) continue;
    const files = texts.map(({ path, text }) => new GoFile(path, text));
    for (const [{ name, declaration }, found] of reachIn([...shared, ...files], typesIn)) {
      const { path, isTest } = declaration.file;
      if (!isTest || !name.startsWith('Test')) continue;
      const testsOfFile = reach.get(path) ?? new Map<string, Set<string>>();
      testsOfFile.set(name, found);
      reach.set(path, testsOfFile);
    }
  }
  return reach;
}

const openFile = (path: string): GoFile => new GoFile(path, readUtf8(path));

function byFolder(paths: readonly string[]): string[][] {
  const folders = new Map<string, string[]>();
  for (const path of paths) folders.set(dirname(path), [...(folders.get(dirname(path)) ?? []), path]);
  return [...folders.values()];
}

/** Makes a function that finds the types in a text. It skips `type.name`, which only refers to a resource. */
function typeFinder(types: ReadonlySet<string>): (text: string) => string[] {
  const prefixes = new Set([...types].map((type) => /^[a-z\d]*/i.exec(type)?.[0]));
  const words = new RegExp(`\\b(?:${[...prefixes].join('|')})[\\w-]*(?![\\w.-])`, 'g');
  return (text) => (text.match(words) ?? []).filter((word) => types.has(word));
}

interface Named {
  /** A method is `Type.name`. */
  name: string;
  declaration: Declaration;
}

const nameWithoutReceiver = ({ name }: Named): string => name.slice(name.indexOf('.') + 1);

/** The declarations that hold one of the types, or use one that does, at any distance. */
function reachIn(files: readonly GoFile[], typesIn: (text: string) => string[]): Map<Named, Set<string>> {
  const reach = new Map<Named, Set<string>>();
  const declarationsByWord = new Map<string, (Named & { words: Set<string> })[]>();
  for (const [name, declaration] of files.flatMap((file) => [...file.declarations])) {
    const code = declaration.file.text.slice(declaration.start, declaration.end);
    const withoutRawStrings = code.replace(/`[^`]*`/g, '');
    const named = { name, declaration, words: new Set(withoutRawStrings.match(/\w+/g)) };
    for (const word of named.words) {
      const declarations = declarationsByWord.get(word) ?? [];
      declarations.push(named);
      declarationsByWord.set(word, declarations);
    }
    const own = typesIn(code);
    if (own.length > 0) reach.set(named, new Set(own));
  }
  const queue = [...reach.keys()];
  for (const used of queue) {
    const [receiver = ''] = used.name.split('.');
    for (const caller of declarationsByWord.get(nameWithoutReceiver(used)) ?? []) {
      // Many types have a method `basic`. A caller means this one if it names the type, or is in the same file.
      if (!caller.words.has(receiver) && caller.declaration.file !== used.declaration.file) continue;
      const known = reach.get(caller) ?? new Set<string>();
      const all = new Set([...known, ...(reach.get(used) ?? [])]);
      if (all.size === known.size) continue;
      reach.set(caller, all);
      queue.push(caller);
    }
  }
  return reach;
}
