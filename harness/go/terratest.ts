// Finds the tests of a file that uses Terratest. They have no steps to read, so only Go can run them.
import { basename, dirname } from 'node:path';
import type { TestCase } from '../model/test.ts';
import { type GoFile, TEST_FUNCTION, textOf } from './code/file.ts';
import { locate } from './outline.ts';

/** Google's blueprint tests are built on Terratest. */
const TERRATEST = /\/gruntwork-io\/terratest\/|\/infra\/blueprint-test\//;

export const usesTerratest = (file: GoFile): boolean => [...file.imports.values()].some((path) => TERRATEST.test(path));

export function terratestsIn(file: GoFile, moduleRoot: string | undefined): TestCase[] {
  const tests = [...file.declarations].filter(([, declaration]) => TEST_FUNCTION.test(textOf(declaration)));
  return tests.map(([name, declaration]) => ({
    name,
    service: basename(dirname(file.path)),
    provider: '',
    ...locate(declaration),
    skip: { when: 'unreadable', reason: 'it uses Terratest' },
    go: { name, together: [], moduleRoot, configs: () => [] },
    steps: () => [],
  }));
}
