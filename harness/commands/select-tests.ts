// The tests that the arguments of a command name.
import { requirementsOf } from '../hcl/requirements.ts';
import { UsageError } from '../model/errors.ts';
import type { RunResult } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { digestOfTests } from '../model/test-id.ts';
import { printableLine } from '../render/plain-text.ts';
import type { RunSettings } from '../runner/settings.ts';
import { selectShard } from '../runner/shard.ts';
import { allowancesFor } from '../verdict/can-run.ts';
import { loadTests } from './load-tests.ts';
import { adviceOnTemplates, isTemplate } from './magic-modules.ts';

/** Such as `^TestAcc(One|Two)$`. It cannot match a subtest, so a Go function of another name need not be read. */
const WHOLE_NAMES = /^\^(\w|\([\w|]*\))+\$$/;

/** A selection that matches nothing is a mistake, never a pass. */
export async function selectTests(
  files: readonly string[],
  grep: RegExp | undefined,
  root: string,
): Promise<TestCase[]> {
  const templates = adviceOnTemplates(files, root);
  if (templates && files.some(isTemplate)) throw new UsageError(templates);
  const wanted = grep && WHOLE_NAMES.test(grep.source) ? (name: string): boolean => grep.test(name) : undefined;
  const all = await loadTests(files, root, wanted);
  if (templates && all.length === 0) throw new UsageError(templates);
  if (templates) console.error(`Warning: ${templates}`);
  if (all.length === 0 && !(wanted && files.length > 0)) {
    const where =
      files.length > 0
        ? files.join(', ')
        : 'suites/**/*.suite.ts or tests/*.tftest.hcl. `tfvcr init` makes a first one';
    throw new UsageError(`there are no tests in ${where}.`);
  }
  const tests = all.filter(({ name }) => grep?.test(name) ?? true);
  if (tests.length === 0) {
    throw new UsageError(`no test matches --grep ${grep?.source}. \`tfvcr list\` shows their names.`);
  }
  return tests;
}

/** For the results. Undefined where the user narrowed nothing down. */
export const selectionOf = (files: readonly string[], grep: RegExp | undefined): RunResult['selection'] =>
  files.length > 0 || grep ? { files: [...files], grep: grep?.source } : undefined;

/** A misspelt word of `--allow` would leave its tests skipped, and the run green. */
export async function warnOfNeedlessAllowances(tests: readonly TestCase[], allow: readonly string[]): Promise<void> {
  if (allow.length === 0) return;
  const asked = new Set<string>();
  for (const test of tests) {
    const { needs } = await requirementsOf(test);
    for (const word of allowancesFor({ needs, skip: test.skip })) asked.add(word);
  }
  const known = asked.size > 0 ? `They need ${[...asked].sort().join(', ')}.` : 'They need nothing.';
  for (const word of new Set(allow.filter((it) => !asked.has(it)))) {
    console.error(printableLine(`Warning: --allow ${word}: none of the selected tests needs that. ${known}`));
  }
}

/** This machine's part of the tests, and settings whose shard names the whole. */
export async function takeShard(tests: TestCase[], settings: RunSettings): Promise<[TestCase[], RunSettings]> {
  const { shard, store, bucket } = settings;
  if (shard === undefined) return [tests, settings];
  // A bucket may change between the starts of two shards, which would then split the tests differently.
  const weighed = bucket ? [] : tests;
  const sizes = new Map(await Promise.all(weighed.map(async (test) => [test, await store.sizeOf(test)] as const)));
  const own = selectShard(tests, shard, (test) => sizes.get(test) ?? 0);
  return [own, { ...settings, shard: { ...shard, digest: digestOfTests(tests) } }];
}
