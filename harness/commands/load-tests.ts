// Loads the tests of the files and folders that a command names.
import type { GoReader } from '../go/read-tests.ts';
import { isTestFile, readExample, readTestFile } from '../hcl/modules/own-tests.ts';
import { UsageError } from '../model/errors.ts';
import type { TestCase } from '../model/test.ts';
import { loadConfig } from '../suite/config.ts';
import { readSuite } from '../suite/read-suite.ts';
import { shownPath } from '../suite/user-file.ts';
import { examplesOf, variablesOfExample } from './examples.ts';
import { findTests } from './find-tests.ts';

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

/** With no paths, the project's own tests. There may be none. Of Go's test functions only the `wanted` ones are read. */
export async function loadTests(
  paths: readonly string[],
  root: string,
  wanted?: (name: string) => boolean,
): Promise<TestCase[]> {
  const config = await loadConfig(root);
  const { files, examples } = findTests(paths, root, examplesOf(config, root));
  const tests: TestCase[] = [];
  let go: GoReader | undefined;
  for (const file of files) {
    if (file.endsWith('.go')) {
      go ??= await (await import('../go/read-tests.ts')).openGoReader();
      tests.push(...go.tests(file, wanted));
    } else if (isTestFile(file)) tests.push(await readTestFile(file, root));
    else tests.push(...(await readSuite(file)));
  }
  for (const folder of examples)
    tests.push(await readExample(folder, root, variablesOfExample(folder, config, root), config.examplesFixture));
  refuseTwins(tests);
  return tests;
}
