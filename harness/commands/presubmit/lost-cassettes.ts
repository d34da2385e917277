// Finds the cassettes from the cloud that a change deletes or records over.
import { join, resolve } from 'node:path';
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { isFromCloud, type TestResult } from '../../model/result.ts';

/** Absolute. */
async function changedCloudCassettes({ repository, paths }: RepositoryChange): Promise<string[]> {
  const { base, folder, git } = repository;
  const fromCloud: string[] = [];
  for (const path of paths.filter((it) => it.endsWith('.har'))) {
    const found = await git('grep', '-q', '-E', '"source": *"(cloud|imported)"', base, '--', `:(literal)${path}`);
    if (found !== undefined) fromCloud.push(join(folder, path));
  }
  return fromCloud;
}

/** Marks the tests that had one at the base. Their paths start from `root`. */
export async function withLostCassettes(
  tests: readonly TestResult[],
  changes: readonly RepositoryChange[],
  root: string,
): Promise<TestResult[]> {
  const hasStandIn = ({ cassette }: TestResult): boolean => cassette !== undefined && !isFromCloud(cassette.source);
  if (!tests.some(hasStandIn)) return [...tests];
  const lost = new Set((await Promise.all(changes.map(changedCloudCassettes))).flat());
  const hasLost = (test: TestResult): boolean => hasStandIn(test) && lost.has(resolve(root, test.cassette?.path ?? ''));
  return tests.map((test) => (hasLost(test) ? { ...test, hadCloudCassette: true } : test));
}
