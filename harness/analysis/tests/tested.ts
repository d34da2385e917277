// Sorts a resource's fields by how they are tested: automatically, only by hand, or not at all.
import type { TestCase } from '../../model/test.ts';
import type { TestUsage } from './usage.ts';

export interface Tested {
  untested: string[];
  manualOnly: string[];
  /** The tests that set `manualOnly`. */
  manualTests: TestCase[];
  testCount: number;
  stepCount: number;
  unreadTests: string[];
}

export async function sortByTests(
  resource: string,
  fields: readonly string[],
  usages: readonly TestUsage[],
  isManual: (test: TestCase) => Promise<boolean>,
): Promise<Tested> {
  const users = usages.flatMap(({ test, resources }) => {
    const use = resources.get(resource);
    return use ? [{ test, ...use }] : [];
  });
  const untested: string[] = [];
  const manualOnly: string[] = [];
  const manualTests = new Set<TestCase>();
  for (const field of fields) {
    const setters = users.filter((user) => user.fields.has(field)).map(({ test }) => test);
    if (setters.length === 0) untested.push(field);
    else if (await areAll(setters, isManual)) {
      manualOnly.push(field);
      for (const test of setters) manualTests.add(test);
    }
  }
  return {
    untested,
    manualOnly,
    manualTests: [...manualTests],
    testCount: users.length,
    stepCount: users.reduce((sum, { steps }) => sum + steps, 0),
    unreadTests: usages.filter(({ inDoubt }) => inDoubt.includes(resource)).map(({ test }) => test.name),
  };
}

async function areAll(tests: readonly TestCase[], holds: (test: TestCase) => Promise<boolean>): Promise<boolean> {
  for (const test of tests) if (!(await holds(test))) return false;
  return true;
}
