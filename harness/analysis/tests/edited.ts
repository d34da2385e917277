// Finds, by text alone, the Go test functions that a change adds or edits.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { GoFile } from '../../go/code/file.ts';
import { goTestNames } from '../../go/read-tests.ts';
import { readText } from '../../text/file.ts';
import type { RepositoryChange } from '../git/change.ts';

export interface EditedFunction {
  file: string;
  name: string;
  /** One that only moved to another file is not new. */
  isNew: boolean;
}

const isTestFile = (path: string): boolean => path.endsWith('_test.go') && !/(^|\/)(vendor|testdata)\//.test(path);

/** The code of each declaration, by name. A method is `Type.name`. */
function declarationsIn(text: string): Map<string, string> {
  const { declarations } = new GoFile('_test.go', text);
  return new Map([...declarations].map(([name, { start, end }]) => [name, text.slice(start, end).trim()]));
}

/** The declarations that differ from those at the base, and those that use one of them, at any distance. */
function editedAmong(now: ReadonlyMap<string, string>, before: ReadonlyMap<string, string>): Set<string> {
  const edited = new Set([...now.keys()].filter((name) => now.get(name) !== before.get(name)));
  const words = [...now].map(([name, code]) => [name, new Set(code.replace(/`[^`]*`/g, '').match(/\w+/g))] as const);
  // A Set visits what is added to it on the way.
  for (const name of edited) {
    const word = name.slice(name.indexOf('.') + 1);
    for (const [user, used] of words) if (used.has(word)) edited.add(user);
  }
  return edited;
}

export async function editedGoTests({ repository, paths }: RepositoryChange): Promise<EditedFunction[]> {
  const changed = paths.filter(isTestFile);
  const namesBefore = new Set<string>();
  const functions: Omit<EditedFunction, 'isNew'>[] = [];
  // By folder, because the files of a major release do not fit one command line.
  for (const folder of new Set(changed.map(posix.dirname))) {
    const inFolder = changed.filter((path) => posix.dirname(path) === folder);
    const pathspecs = inFolder.map((path) => `:(literal)${path}`);
    const baseText = (await repository.git('grep', '-h', '-e', '', repository.base, '--', ...pathspecs)) ?? '';
    const before = declarationsIn(`${baseText.replaceAll('\r\n', '\n')}\n`);
    for (const name of before.keys()) namesBefore.add(name);

    const files = inFolder.map((path) => join(repository.folder, path)).filter(existsSync);
    const texts = new Map(files.map((file) => [file, readText(file)]));
    const edited = editedAmong(new Map([...texts.values()].flatMap((text) => [...declarationsIn(text)])), before);
    for (const [file, text] of texts) {
      functions.push(...goTestNames(text).flatMap((name) => (edited.has(name) ? { file, name } : [])));
    }
  }
  return functions.map((it) => ({ ...it, isNew: !namesBefore.has(it.name) }));
}
