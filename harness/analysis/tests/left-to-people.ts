// The tests that a change leaves to people: new ones that presubmit cannot run, and old ones that it no longer can.
import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isBug } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import { idOf } from '../../model/test-id.ts';
import { changesAround, type RepositoryChange } from '../git/change.ts';
import type { Project } from '../project.ts';
import { inBaseTree } from './base-tree.ts';
import { type ExactReader, functionOf, openExactReader } from './configs.ts';
import type { EditedFunction } from './edited.ts';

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

export async function goTestsLeft(
  { repository, paths }: RepositoryChange,
  edited: readonly EditedFunction[],
  read: ExactReader,
  project: Project,
): Promise<LeftTest[]> {
  const left: LeftTest[] = [];
  const older: TestCase[] = [];
  for (const { file, name, isNew } of edited) {
    const unrunnable = await unrunnableAmong(read(file, name), project);
    if (isNew) left.push(...unrunnable.map((test) => ({ test, ranBefore: false })));
    else older.push(...unrunnable);
  }
  if (older.length === 0) return left;

  const packages = new Set(older.map(({ file }) => dirname(file)));
  const changed = paths
    .map((path) => join(repository.folder, path))
    .filter((file) => file.endsWith('_test.go') && packages.has(dirname(file)));
  return inBaseTree(repository, changed, async (atBase) => {
    const readBase = await openExactReader();
    for (const test of older) {
      // It may have come from another file of its package. One from another package is not looked for.
      const files = changed.filter((file) => dirname(file) === dirname(test.file)).map(atBase);
      const base = files.filter(existsSync).flatMap((file) => readBase(file, functionOf(test.name)));
      const inOwnService = base.map((it) => ({ ...it, service: test.service }));
      if (base.length > 0) left.push(...(await compareWithBase([test], inOwnService, project)));
    }
    return left;
  });
}
