// Which tests a change adds. One that only moved to another file is not new.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { goTestNames } from '../../go/read-tests.ts';
import type { TestCase } from '../../model/test.ts';
import { readText } from '../../text/file.ts';
import { escapeRegExp } from '../../text/regexp.ts';
import type { RepositoryChange } from '../git/change.ts';

/** Names of test functions, by file. */
export async function addedGoTests({ repository, paths }: RepositoryChange): Promise<Map<string, string[]>> {
  const changed = paths.filter((path) => path.endsWith('_test.go') && !/(^|\/)(vendor|testdata)\//.test(path));
  if (changed.length === 0) return new Map();
  // By folder, because the files of a major release do not fit one command line.
  const folders = new Set(changed.map((path) => `:(glob)${posix.join(posix.dirname(path), '*_test.go')}`));
  const found = await repository.git('grep', '-hoE', '^func +Test[^ (]*', repository.base, '--', ...folders);
  const before = new Set(found?.match(/Test\S*/g));
  const added = changed
    .map((path) => join(repository.folder, path))
    .filter(existsSync)
    .map((file) => [file, goTestNames(readText(file)).filter((name) => !before.has(name))] as const);
  return new Map(added.filter(([, names]) => names.length > 0));
}

/** The old suites are searched and not run, so a computed name counts as new whenever its file changed. */
export async function addedSuiteTests(
  { repository, paths }: RepositoryChange,
  tests: readonly TestCase[],
): Promise<TestCase[]> {
  const changed = paths.filter((path) => /\.suite\.\w+$/i.test(path));
  const files = new Set(changed.map((path) => join(repository.folder, path)));
  const candidates = tests.filter(({ file }) => files.has(file));
  if (candidates.length === 0) return [];
  const pathspecs = changed.map((path) => `:(literal)${path}`);
  const before = (await repository.git('grep', '-h', '-e', '', repository.base, '--', ...pathspecs)) ?? '';
  return candidates.filter(({ name }) => !new RegExp(`(['"\`])${escapeRegExp(name)}\\1`).test(before));
}
