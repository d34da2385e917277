// Reads the tests that can matter to a change, and answers what they cover.
import { isAbsolute } from 'node:path';
import type { ManualTest, UnreadableConfig } from '../../model/findings.ts';
import { type Schema, splitResourceName } from '../../model/schema.ts';
import { isGoTest, type TestCase } from '../../model/test.ts';
import { pathFrom } from '../../text/paths.ts';
import type { RepositoryChange } from '../git/change.ts';
import type { Project } from '../project.ts';
import { functionOf, openExactReader, readGoTestConfigs, readSuiteTest, unreadableTest } from './configs.ts';
import { type EditedFunction, editedGoTests } from './edited.ts';
import { searchGoTests } from './go-search.ts';
import { goTestsLeft, suiteTestsLeft } from './left-to-people.ts';
import { sortByTests, type Tested } from './tested.ts';
import { type TestUsage, usageOf } from './usage.ts';

export interface TestReview {
  sort(resource: string, fields: readonly string[]): Promise<Tested>;
  /** The tests that presubmit cannot run, and that the change adds or makes so. */
  leftToPeople: ManualTest[];
  /** Undefined for a test that presubmit runs. */
  asManual(test: TestCase): Promise<ManualTest | undefined>;
  unreadable: UnreadableConfig[];
}

/** `provider` is the change whose repository holds the Go tests. `schema` holds only the resources whose tests are wanted. */
export async function reviewTests(
  project: Project,
  changes: readonly RepositoryChange[],
  provider: RepositoryChange | undefined,
  schema: Schema,
): Promise<TestReview> {
  const edited = provider ? await editedGoTests(provider) : [];
  const usages: TestUsage[] = [];
  for (const test of project.suites) usages.push(await usageOf(readSuiteTest(test), schema));
  if (provider) usages.push(...(await usagesOfGoTests(provider, edited, schema)));

  const readExactly = await openExactReader();
  const asRunnerSeesIt = (test: TestCase): TestCase => {
    if (!isGoTest(test) || test.skip?.when === 'unreadable') return test;
    const exact = readExactly(test.file, functionOf(test.name)).find(({ name }) => name === test.name);
    return exact ?? unreadableTest(test, 'its steps cannot be worked out');
  };
  const shown = (file: string): string => shownPath(file, project.root, provider?.repository.folder);
  async function judge(test: TestCase): Promise<ManualTest | undefined> {
    const why = await project.whyNotRun(asRunnerSeesIt(test));
    return why && { name: test.name, file: shown(test.file), line: test.line, ...why };
  }
  const judged = new Map<TestCase, ManualTest | undefined>();
  async function asManual(test: TestCase): Promise<ManualTest | undefined> {
    if (!judged.has(test)) judged.set(test, await judge(test));
    return judged.get(test);
  }

  const left = provider ? await goTestsLeft(provider, edited, readExactly, project) : [];
  for (const change of changes) left.push(...(await suiteTestsLeft(change, project)));
  const leftToPeople: ManualTest[] = [];
  for (const { test, ranBefore } of left) {
    const manual = await asManual(test);
    if (manual) leftToPeople.push(ranBefore ? { ...manual, ranBefore } : manual);
  }
  return {
    sort: (resource, fields) => sortByTests(resource, fields, usages, async (test) => Boolean(await asManual(test))),
    leftToPeople,
    asManual,
    unreadable: usages.flatMap(({ test, unreadable }) => {
      const notes = new Map(unreadable.map((note) => [`${note.file}:${note.line}`, note]));
      return [...notes.values()].map((note) => ({ test: test.name, ...note, file: shown(note.file) }));
    }),
  };
}

/** Of the tests that can reach one of the schema's resources, and of the new ones, whose configs should be readable too. */
async function usagesOfGoTests(
  { repository }: RepositoryChange,
  edited: readonly EditedFunction[],
  schema: Schema,
): Promise<TestUsage[]> {
  const types = new Set([...schema.keys()].map((resource) => splitResourceName(resource).type));
  const reach = await searchGoTests(repository, types);
  for (const { file, name } of edited.filter(({ isNew }) => isNew)) {
    const functions = reach.get(file) ?? new Map<string, Set<string>>();
    if (!functions.has(name)) functions.set(name, new Set());
    reach.set(file, functions);
  }
  const usages: TestUsage[] = [];
  for await (const read of readGoTestConfigs(reach)) usages.push(await usageOf(read, schema));
  return usages;
}

/** From the project where the file is in it, otherwise from its repository: a comment should show no one's home folder. */
function shownPath(file: string, root: string, repository = root): string {
  const paths = [pathFrom(root, file), pathFrom(repository, file)];
  return paths.find((path) => !path.startsWith('../') && !isAbsolute(path)) ?? pathFrom(root, file);
}
