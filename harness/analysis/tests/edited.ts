// Finds, by text alone, the Go test functions that a change adds or edits.
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { GoFile } from '../../go/code/file.ts';
import { goTestNames } from '../../go/read-tests.ts';
import { decodeText, readUtf8 } from '../../text/file.ts';
import { filesAtBase } from '../git/base-files.ts';
import type { RepositoryChange } from '../git/change.ts';
import type { Repository } from '../git/repository.ts';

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

/** The declarations of these names, and those that use one of them, at any distance. */
function withTheirUsers(names: Iterable<string>, declarations: ReadonlyMap<string, string>): Set<string> {
  const found = new Set(names);
  const words = [...declarations].map(
    ([name, code]) => [name, new Set(code.replace(/`[^`]*`/g, '').match(/\w+/g))] as const,
  );
  // A Set visits what is added to it on the way.
  for (const name of found) {
    for (const [user, used] of words) if (used.has(withoutReceiver(name))) found.add(user);
  }
  return found;
}

const withoutReceiver = (name: string): string => name.slice(name.indexOf('.') + 1);

/** Gives the declarations that these files had at the base. Their paths are from the repository's folder. */
type BaseReader = (paths: readonly string[]) => Map<string, string>;

async function openBase(repository: Repository): Promise<BaseReader> {
  const changed = await filesAtBase(repository, (path) => path.endsWith('.go'));
  function textAtBase(file: string): string {
    if (!changed.has(file)) return existsSync(file) ? readUtf8(file) : '';
    return decodeText(changed.get(file) ?? Buffer.alloc(0));
  }
  return (paths) => new Map(paths.flatMap((path) => [...declarationsIn(textAtBase(join(repository.folder, path)))]));
}

const SKIP_CALL = /\.Skip(Now|f)?\(|SkipIfVcr\(/g;
const skipsIn = (code = ''): number => code.match(SKIP_CALL)?.length ?? 0;

/** The changed Go files that call a skip, relative to the repository's folder. */
export const filesWithSkips = ({ repository, paths }: RepositoryChange): string[] =>
  paths.filter((path) => {
    const file = join(repository.folder, path);
    return path.endsWith('.go') && existsSync(file) && skipsIn(readUtf8(file)) > 0;
  });

/** The helpers, in any package, to which the change adds a skip. A test that calls one may be in no changed file. */
function helpersWithNewSkips(change: RepositoryChange, atBase: BaseReader): string[] {
  const names: string[] = [];
  for (const path of filesWithSkips(change)) {
    const declarations = declarationsIn(readUtf8(join(change.repository.folder, path)));
    const helpers = [...declarations].filter(([name, code]) => !/^Test(?![a-z])/.test(name) && skipsIn(code) > 0);
    const before = helpers.length > 0 ? atBase([path]) : undefined;
    // A helper that is new has only callers that are changed too.
    const gained = helpers.filter(([name, code]) => before?.has(name) && skipsIn(code) > skipsIn(before.get(name)));
    names.push(...gained.map(([name]) => withoutReceiver(name)));
  }
  return names;
}

/** All test files of the packages that name one of the helpers. */
async function testFilesAround(helpers: readonly string[], { git, folder }: Repository): Promise<string[]> {
  if (helpers.length === 0) return [];
  const found = await git(
    'grep',
    '-lzwF',
    '--untracked',
    ...helpers.flatMap((name) => ['-e', name]),
    '--',
    '*_test.go',
  );
  const folders = new Set((found ?? '').split('\0').filter(isTestFile).map(posix.dirname));
  return [...folders]
    .flatMap((it) => readdirSync(join(folder, it)).map((name) => posix.join(it, name)))
    .filter(isTestFile);
}

export async function editedGoTests(change: RepositoryChange): Promise<EditedFunction[]> {
  const { repository, paths } = change;
  const atBase = await openBase(repository);
  const skippers = helpersWithNewSkips(change, atBase);
  const candidates = [...new Set([...paths.filter(isTestFile), ...(await testFilesAround(skippers, repository))])];
  const namesBefore = new Set<string>();
  const functions: Omit<EditedFunction, 'isNew'>[] = [];
  for (const folder of new Set(candidates.map(posix.dirname))) {
    const inFolder = candidates.filter((path) => posix.dirname(path) === folder);
    const before = atBase(inFolder);
    for (const name of before.keys()) namesBefore.add(name);

    const files = inFolder.map((path) => join(repository.folder, path)).filter(existsSync);
    const texts = new Map(files.map((file) => [file, readUtf8(file)]));
    const now = new Map([...texts.values()].flatMap((text) => [...declarationsIn(text)]));
    const differing = [...now.keys()].filter((name) => now.get(name) !== before.get(name));
    const edited = withTheirUsers([...differing, ...skippers], now);
    for (const [file, text] of texts) {
      functions.push(...goTestNames(text).flatMap((name) => (edited.has(name) ? { file, name } : [])));
    }
  }
  return functions.map((it) => ({ ...it, isNew: !namesBefore.has(it.name) }));
}
