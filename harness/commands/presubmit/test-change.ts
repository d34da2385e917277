// Runs this machine's share of the chosen tests, and records where it may.
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { toleratingReadOnly } from '../../cassette/bucket/read-only.ts';
import type { Mode, RunResult, TestResult } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import { compareTests, digestOfTests, idOf } from '../../model/test-id.ts';
import { inspectTest } from '../../runner/inspect.ts';
import type { Interruption } from '../../runner/interruption.ts';
import { runTests } from '../../runner/schedule.ts';
import { needsCloudToRecord } from '../../runner/test-command.ts';
import type { Caller } from '../caller.ts';
import { createReporter } from '../result-output.ts';
import { takeShard, warnOfNeedlessAllowances } from '../select-tests.ts';
import type { RunOptions } from '../settings.ts';
import { withBucketFacts } from './bucket-changes.ts';
import { idIn, type RunPart, resultIn } from './parts.ts';
import { withReplacements } from './replacements.ts';
import { replayAndRecord } from './replay-and-record.ts';

export async function testChange(
  parts: readonly RunPart[],
  changes: readonly RepositoryChange[],
  { allow = [], shard, upstream }: RunOptions,
  caller: Caller,
): Promise<Pick<RunResult, 'shard' | 'tests'>> {
  await warnOfNeedlessAllowances(
    parts.flatMap(({ tests }) => tests),
    allow,
  );
  const results: TestResult[] = [];
  await caller.withInterrupts(async (interruption) => {
    for (const part of parts) {
      const own = await testPart(part, upstream !== undefined, interruption, caller);
      const marked = await withReplacements(own, changes, part.settings);
      results.push(...marked.map((result) => resultIn(part, result)));
    }
  });
  const digest = digestOfTests(parts.flatMap((part) => part.tests.map((test) => idIn(part, test))));
  return { shard: shard && { ...shard, digest }, tests: results.sort(compareTests) };
}

async function testPart(
  part: RunPart,
  hasUpstream: boolean,
  interruption: Interruption,
  caller: Caller,
): Promise<TestResult[]> {
  const [tests, settings] = await takeShard(part.tests, part.settings);
  if (part.provider && tests.length > 0) console.error(`\nThe tests of ${part.provider}:`);
  const store = toleratingReadOnly(settings.store);
  async function runIn(mode: Mode, some: TestCase[]): Promise<TestResult[]> {
    const reporter = await createReporter('pretty', process.stderr, caller.env, settings.isVerbose);
    return (await runTests(some, { ...settings, store, mode }, reporter, interruption)).tests;
  }
  const edited = await Promise.all(
    tests.filter((it) => it.isEdited).map((it) => inspectTest(it, settings, settings.store)),
  );
  const forGo = new Set(edited.filter(({ needsBuild }) => needsBuild).map(({ test }) => idOf(test)));
  const results = await replayAndRecord(tests, {
    wantsOtherWay: (replay) => replay.go === 'interpreted' && forGo.has(idOf(replay)),
    replay: (some) => runIn('replay', some),
    record: (some) => runIn('record', some),
    mayRecord: ({ cassette }) => hasUpstream && !needsCloudToRecord({ cassetteSource: cassette?.source }, settings),
  });
  return Promise.all(results.map((result) => withBucketFacts(result, store, settings)));
}
