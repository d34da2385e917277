// The tests that the arguments of a command name.
import { cassetteFileOf, cassetteSize } from '../cassette/store.ts';
import { loadTests } from '../commands/load-tests.ts';
import { UsageError } from '../model/errors.ts';
import type { TestCase } from '../model/test.ts';
import { digestOfTests } from '../model/test-id.ts';
import type { RunSettings } from '../runner/settings.ts';
import { selectShard } from '../runner/shard.ts';

/** A selection that matches nothing is a mistake, never a pass. */
export async function selectTests(
  files: readonly string[],
  grep: RegExp | undefined,
  root: string,
): Promise<TestCase[]> {
  const all = await loadTests(files, root);
  if (all.length === 0) {
    const where = files.length > 0 ? files.join(', ') : 'suites/**/*.suite.ts. `tfvcr init` makes a first suite';
    throw new UsageError(`there are no tests in ${where}.`);
  }
  const tests = all.filter(({ name }) => grep?.test(name) ?? true);
  if (tests.length === 0)
    throw new UsageError(`no test matches --grep ${grep?.source}. \`tfvcr list\` shows their names.`);
  return tests;
}

/** This machine's part of the tests, and settings whose shard names the whole. */
export function takeShard(tests: TestCase[], settings: RunSettings): [TestCase[], RunSettings] {
  const { shard, cassettesFolder } = settings;
  if (shard === undefined) return [tests, settings];
  const own = selectShard(tests, shard, (test) => cassetteSize(cassetteFileOf(cassettesFolder, test)) ?? 0);
  return [own, { ...settings, shard: { ...shard, digest: digestOfTests(tests) } }];
}
