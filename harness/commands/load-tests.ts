// Finds the files that hold tests, and loads them.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { GoReader } from '../go/read-tests.ts';
import { UsageError } from '../model/errors.ts';
import type { TestCase } from '../model/test.ts';
import { readSuite } from '../suite/read-suite.ts';
import { shownPath } from '../suite/user-file.ts';

const SUITE_FILE = /\.suite\.m?[jt]s$/i;
const GO_TEST_FILE = /_test\.go$/;

function filesUnder(folder: string, wanted: readonly RegExp[]): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path, wanted);
      return wanted.some((pattern) => pattern.test(entry.name)) ? [path] : [];
    })
    .sort();
}

function findFiles(paths: readonly string[], root: string): string[] {
  if (paths.length === 0) {
    const suites = join(root, 'suites');
    return statSync(suites, { throwIfNoEntry: false })?.isDirectory() ? filesUnder(suites, [SUITE_FILE]) : [];
  }
  return paths.flatMap((given) => {
    const path = resolve(root, given);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new UsageError(`${given}: no such file or folder`);
    if (stats.isDirectory()) return filesUnder(path, [SUITE_FILE, GO_TEST_FILE]);
    if (!/\.(m?[jt]s|go)$/i.test(path)) throw new UsageError(`${given}: neither a suite nor a Go test file`);
    return [path];
  });
}

function refuseTwins(tests: readonly TestCase[]): void {
  const seen = new Map<string, TestCase>();
  const where = ({ file, line }: TestCase): string => `${shownPath(file)}:${line ?? 1}`;
  for (const test of tests) {
    // Names that differ only in case would share a cassette on macOS and Windows.
    const key = `${test.service}/${test.name}`.toLowerCase();
    const twin = seen.get(key);
    if (twin) {
      throw new UsageError(
        `${where(test)}: duplicate test name ${test.name}: service ${test.service} already has ${twin.name} at ${where(twin)}`,
      );
    }
    seen.set(key, test);
  }
}

/** The tests of the given files and folders; with none given, those of `suites/`. There may be none. */
export async function loadTests(paths: readonly string[], root: string): Promise<TestCase[]> {
  const tests: TestCase[] = [];
  let go: GoReader | undefined;
  for (const file of new Set(findFiles(paths, root))) {
    if (file.endsWith('.go')) {
      go ??= await (await import('../go/read-tests.ts')).openGoReader();
      tests.push(...go.tests(file));
    } else tests.push(...(await readSuite(file)));
  }
  refuseTwins(tests);
  return tests;
}
