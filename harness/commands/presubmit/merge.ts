// Joins the results of several machines into those that one would give, or says why they do not add up.
import { UsageError } from '../../model/errors.ts';
import type { RunResult, Shard, TestResult } from '../../model/result.ts';
import { compareTests, digestOfTests, idOf } from '../../model/test-id.ts';
import { readResults, resultFilesIn } from './results-file.ts';

type Part = RunResult & { file: string };

/** What all parts must agree on, and the words for a part's value. */
const AGREEMENTS: Record<string, (part: Part) => string> = {
  modes: ({ mode }) => mode,
  splits: ({ shard }) => (shard ? `${shard.count} shards` : 'no shards'),
  commits: ({ scope }) => scope?.commit ?? 'no commit',
  'sets of tests': ({ shard }) => shard?.digest ?? 'no digest',
  'affected services': ({ scope }) => scope?.services.join(' ') ?? 'not a presubmit',
};

/** Each path is a file, or a folder of them. Undefined where there are no paths. */
export function mergeResultFiles(paths: readonly string[]): RunResult | undefined {
  const parts = paths.flatMap(resultFilesIn).map((file) => ({ ...readResults(file), file }));
  const [first] = parts.sort((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0));
  if (!first) return undefined;
  for (const [what, valueIn] of Object.entries(AGREEMENTS)) {
    const odd = parts.find((part) => valueIn(part) !== valueIn(first));
    if (odd) fail(`${first.file} and ${odd.file} are of different ${what} (${valueIn(first)}; ${valueIn(odd)}).`);
  }
  if (first.shard) requireEachShardOnce(parts, first.shard);
  const tests = requireEachTestOnce(parts).sort(compareTests);
  if (first.shard?.digest && first.shard.digest !== digestOfTests(tests)) {
    fail(`the shards leave out tests that the split began with. ${SAME_CASSETTES}`);
  }
  const { mode, scope, selection } = first;
  return { version: 1, mode, ...(scope && { scope }), ...(selection && { selection }), tests };
}

const SAME_CASSETTES = 'Shards are cut by the size of cassettes, so each must start from the same ones.';

function fail(cause: string): never {
  throw new UsageError(`--results: ${cause}`);
}

function requireEachShardOnce(parts: Part[], { count }: Shard): void {
  const files = new Map<number | undefined, string>();
  for (const { shard, file } of parts) {
    const other = files.get(shard?.index);
    if (other) fail(`shard ${shard?.index}/${count} is given twice, in ${other} and in ${file}.`);
    files.set(shard?.index, file);
  }
  const missing = Array.from({ length: count }, (_, at) => at + 1).filter((index) => !files.has(index));
  const names = missing.slice(0, 20).map((index) => `${index}/${count}`);
  if (missing.length === 1) fail(`shard ${names[0]} is missing.`);
  if (missing.length > 1) fail(`${missing.length} shards are missing, among them ${names.join(', ')}.`);
}

function requireEachTestOnce(parts: Part[]): TestResult[] {
  const files = new Map<string, string>();
  for (const { tests, shard, file } of parts) {
    for (const id of tests.map(idOf)) {
      const other = files.get(id);
      if (other) fail(`${id} is given twice, in ${other} and in ${file}.${shard ? ` ${SAME_CASSETTES}` : ''}`);
      files.set(id, file);
    }
  }
  return parts.flatMap(({ tests }) => tests);
}
