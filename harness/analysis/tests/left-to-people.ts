// The tests that a change leaves to people: new ones that presubmit cannot run, and old ones that it no longer can.
import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isBug } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import { idOf } from '../../model/test-id.ts';
import { changesAround, type RepositoryChange } from '../git/change.ts';
import type { Project } from '../project.ts';
import { inBaseTree } from './base-tree.ts';
import { type ExactReader, functionOf, openExactReader, unreadableTest } from './configs.ts';
import { type EditedFunction, filesWithSkips } from './edited.ts';

export interface LeftTest {
  test: TestCase;
  /** Presubmit could run it before the change. Otherwise it is new. */
  ranBefore: boolean;
}

/** What decides whether a suite's test can run: the suite, what it imports, and its modules. */
const SUITE_INPUT = /\.([cm]?[jt]s|json|tf|tofu)$/i;

async function unrunnableAmong(tests: readonly TestCase[], project: Project): Promise<TestCase[]> {
  const unrunnable: TestCase[] = [];
  for (const test of tests) if (await project.whyNotRun(test)) unrunnable.push(test);
  return unrunnable;
}

/** `now` cannot run. One that could not run at the base either is no news. */
async function compareWithBase(now: TestCase[], base: readonly TestCase[], project: Project): Promise<LeftTest[]> {
  const left: LeftTest[] = [];
  for (const test of now) {
    const before = base.find((other) => idOf(other) === idOf(test));
    if (before === undefined || !(await project.whyNotRun(before)))
      left.push({ test, ranBefore: before !== undefined });
  }
  return left;
}

export async function suiteTestsLeft({ repository, paths }: RepositoryChange, project: Project): Promise<LeftTest[]> {
  const suites = project.suites.filter(({ file }) => file.startsWith(repository.folder + sep));
  const unrunnable = await unrunnableAmong(suites, project);
  if (unrunnable.length === 0) return [];
  const changed = [{ folder: repository.folder, paths }, await changesAround(repository)]
    .flatMap((change) => change.paths.map((path) => join(change.folder, path)))
    .filter((file) => SUITE_INPUT.test(file));
  if (changed.length === 0) return [];
  try {
    return await inBaseTree(repository, [...changed, ...suites.map(({ file }) => file)], async (atBase) =>
      compareWithBase(unrunnable, await project.loadSuites(atBase(project.root)), project),
    );
  } catch (error) {
    if (isBug(error)) throw error;
    // The suites of the base do not load, so any test of a changed file may be new.
    return unrunnable.filter(({ file }) => changed.includes(file)).map((test) => ({ test, ranBefore: false }));
  }
}

/** Stands for a function that has no test now. It is reported only if it had one at the base. */
const withoutSteps = (file: string, name: string): TestCase =>
  unreadableTest({ name, service: '', provider: '', file }, 'it no longer comes to any steps');

export async function goTestsLeft(
  change: RepositoryChange,
  edited: readonly EditedFunction[],
  read: ExactReader,
  project: Project,
): Promise<LeftTest[]> {
  const { repository, paths } = change;
  const left: LeftTest[] = [];
  const older: TestCase[] = [];
  const emptied: TestCase[] = [];
  for (const { file, name, isNew } of edited) {
    const tests = read(file, name);
    const unrunnable = await unrunnableAmong(tests, project);
    if (isNew) left.push(...unrunnable.map((test) => ({ test, ranBefore: false })));
    else if (tests.length === 0) emptied.push(withoutSteps(file, name));
    else older.push(...unrunnable);
  }
  const packages = new Set([...older, ...emptied].map(({ file }) => dirname(file)));
  if (packages.size === 0) return left;

  const absolute = (path: string): string => join(repository.folder, path);
  const changed = paths.map(absolute).filter((file) => file.endsWith('_test.go') && packages.has(dirname(file)));
  const own = [...older, ...emptied].map(({ file }) => file);
  return inBaseTree(repository, [...changed, ...own, ...filesWithSkips(change).map(absolute)], async (atBase) => {
    const readBase = await openExactReader();
    function testsAtBase({ file, name, service }: TestCase): TestCase[] {
      // It may have come from another file of its package. One from another package is not looked for.
      const files = new Set([file, ...changed.filter((other) => dirname(other) === dirname(file))].map(atBase));
      const tests = [...files].filter(existsSync).flatMap((it) => readBase(it, functionOf(name)));
      return tests.map((test) => ({ ...test, service: service || test.service }));
    }
    for (const test of older) {
      const base = testsAtBase(test);
      if (base.length > 0) left.push(...(await compareWithBase([test], base, project)));
    }
    for (const test of emptied) {
      const base = testsAtBase(test);
      if ((await unrunnableAmong(base, project)).length < base.length) left.push({ test, ranBefore: true });
    }
    return left;
  });
}
