// Reads the tests that can matter to a change, and answers what they cover.
import { isAbsolute, relative, sep } from 'node:path';
import type { ManualTest, UnreadableConfig } from '../../model/findings.ts';
import { type Schema, splitResourceName } from '../../model/schema.ts';
import type { TestCase } from '../../model/test.ts';
import type { RepositoryChange } from '../git/change.ts';
import { addedGoTests, addedSuiteTests } from './added.ts';
import { type Reach, searchGoTests } from './go-search.ts';
import { type Project, whyManual } from './manual.ts';
import { functionOf, readGoTests, readSuiteTest } from './sources.ts';
import { sortByTests, type Tested } from './tested.ts';
import { type TestUsage, usageOf } from './usage.ts';

export interface TestSources {
  project: Project;
  /** The change whose repository holds the Go tests. */
  provider?: RepositoryChange;
  changes: readonly RepositoryChange[];
}

export interface TestReview {
  sort(resource: string, fields: readonly string[]): Promise<Tested>;
  /** The tests that the change adds. */
  added: TestCase[];
  /** Those of these tests that presubmit cannot run, by name. */
  manualAmong(tests: Iterable<TestCase>): Promise<ManualTest[]>;
  unreadable: UnreadableConfig[];
}

/** `schema` holds only the resources whose tests are wanted. */
export async function reviewTests(sources: TestSources, schema: Schema): Promise<TestReview> {
  const { usages, added } = await readTests(sources, schema);
  const shown = (file: string): string => shownPath(file, sources);
  const verdicts = new Map<TestCase, ManualTest | undefined>();
  const asManual = async (test: TestCase): Promise<ManualTest | undefined> => {
    if (!verdicts.has(test)) {
      const [{ name, line }, file] = [test, shown(test.file)];
      const why = await whyManual(test, sources.project);
      verdicts.set(test, why && { name, file, line, ...why });
    }
    return verdicts.get(test);
  };
  return {
    added,
    sort: (resource, fields) => sortByTests(resource, fields, usages, async (test) => Boolean(await asManual(test))),
    async manualAmong(tests) {
      const manual = await Promise.all([...new Set(tests)].map(asManual));
      return manual.filter((test) => test !== undefined).sort((a, b) => (a.name < b.name ? -1 : 1));
    },
    unreadable: usages.flatMap(({ test, unreadable }) => {
      const notes = new Map(unreadable.map((note) => [`${note.file}:${note.line}`, note]));
      return [...notes.values()].map((note) => ({ test: test.name, ...note, file: shown(note.file) }));
    }),
  };
}

async function readTests(sources: TestSources, schema: Schema): Promise<{ usages: TestUsage[]; added: TestCase[] }> {
  const { project, provider, changes } = sources;
  const usages: TestUsage[] = [];
  for (const test of project.suites) usages.push(await usageOf(readSuiteTest(test), schema));
  const added = (await Promise.all(changes.map((change) => addedSuiteTests(change, project.suites)))).flat();
  if (!provider) return { usages, added };

  const types = new Set([...schema.keys()].map((resource) => splitResourceName(resource).type));
  const [reach, addedNames] = await Promise.all([searchGoTests(provider.repository, types), addedGoTests(provider)]);
  for await (const read of readGoTests(withTests(reach, addedNames))) {
    usages.push(await usageOf(read, schema));
    if (addedNames.get(read.test.file)?.includes(functionOf(read.test.name))) added.push(read.test);
  }
  return { usages, added };
}

function withTests(reach: Reach, more: ReadonlyMap<string, string[]>): Reach {
  for (const [file, names] of more) {
    const reachingNothing = names.map((name) => [name, new Set<string>()] as const);
    reach.set(file, new Map([...reachingNothing, ...(reach.get(file) ?? [])]));
  }
  return reach;
}

/** From the project where the file is in it, otherwise from its repository: a comment should show no one's home folder. */
function shownPath(file: string, { project: { root }, provider }: TestSources): string {
  const paths = [root, provider?.repository.folder ?? root].map((folder) => relative(folder, file));
  const inside = paths.find((path) => !path.startsWith(`..${sep}`) && !isAbsolute(path));
  return (inside ?? paths[0] ?? file).replaceAll(sep, '/');
}
