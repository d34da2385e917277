// What tells one test from another, and one set of tests from another, on any machine.
import { createHash } from 'node:crypto';

export interface TestId {
  service: string;
  name: string;
}

export const idOf = ({ service, name }: TestId): string => `${service}/${name}`;

/** A subtest's slash cannot stand in the name of a file. */
export const fileNameOf = ({ name }: Pick<TestId, 'name'>): string => name.replaceAll('/', '__');

/** By code unit, because locales differ between machines. */
export function compareTests(a: TestId, b: TestId): number {
  const [first, second] = [idOf(a), idOf(b)];
  return Number(first > second) - Number(first < second);
}

/** The same for the same tests in any order. */
export function digestOfTests(tests: readonly TestId[]): string {
  const ids = JSON.stringify(tests.map(idOf).sort());
  return createHash('sha256').update(ids).digest('hex').slice(0, 16);
}
