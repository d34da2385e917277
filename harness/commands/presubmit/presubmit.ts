// `tfvcr presubmit`: reviews a change, runs its tests or merges their shards, and writes one report.
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { openRepository } from '../../analysis/git/repository.ts';
import { readJob, writeStepSummary } from '../../github/actions.ts';
import { readStamp } from '../../github/stamp.ts';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { Mode, RunResult, TestResult } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import { compareTests } from '../../model/test-id.ts';
import { renderReport, summarize } from '../../render/markdown/report.ts';
import { runTests } from '../../runner/schedule.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { needsCloudToRecord } from '../../runner/test-command.ts';
import { type Verdict, verdict } from '../../verdict/verdict.ts';
import type { Caller } from '../caller.ts';
import { requireGeneratedCode, withoutTemplates } from '../magic-modules.ts';
import { removeOutputs, writeOutput } from '../output-file.ts';
import { createReporter, type ResultOptions, writeResultFiles } from '../result-output.ts';
import { findingsOf, type ReviewOptions, readChanges } from '../review.ts';
import { selectionOf, takeShard, warnOfNeedlessAllowances } from '../select-tests.ts';
import { type RunOptions, settingsOf } from '../settings.ts';
import { withLostCassettes } from './lost-cassettes.ts';
import { mergeResultFiles } from './merge.ts';
import { asProviderFlags, successorOf } from './providers.ts';
import { replayAndRecord } from './replay-and-record.ts';
import { type ChosenTests, chooseTests } from './scope.ts';

export interface PresubmitOptions extends RunOptions, ResultOptions, ReviewOptions {
  output?: string;
  mention?: string[];
  logUrl?: string;
}

const foldersOf = (changes: readonly RepositoryChange[]): string[] =>
  changes.map(({ repository }) => repository.folder);

export async function presubmit(files: string[], options: PresubmitOptions, caller: Caller): Promise<Verdict> {
  const outputs = [options.output, options.json, options.junit];
  removeOutputs(...outputs.filter((file) => file && !options.results?.includes(file)));
  if (options.mode && options.mode !== 'replay') {
    throw new UsageError('presubmit always replays first. To let it record, give --upstream.');
  }
  if (options.results && options.shard)
    throw new UsageError('--results merges shards, so it does not go with --shard.');

  const changes = await readChanges(options);
  requireGeneratedCode(changes, caller.root);
  const repository = withoutTemplates(changes)[0]?.repository ?? (await openRepository('.').catch(() => undefined));
  const provider = [
    ...asProviderFlags(options.newProvider, caller.root, foldersOf(changes)),
    ...(options.provider ?? []),
  ];
  const settings = await settingsOf({ ...options, provider, mode: 'replay' }, caller);
  const { pull, logUrl } = readJob(caller.env);
  const commit = pull?.head ?? repository?.head;
  let results = readShards(options.results ?? [], commit);

  // One shard of several leaves the review to the merge of all.
  const isOneOfSeveral = (options.shard?.count ?? 1) > 1;
  const findings = isOneOfSeveral ? undefined : await reviewChange(options, changes, settings);
  if (results === undefined) {
    const selection = { files, grep: options.grep, repository, changes: options.base && changes };
    const chosen = await chooseTests(selection, settings);
    results = await testChange(chosen, commit, options.upstream !== undefined, settings, caller);
    results.selection = selectionOf(files, options.grep);
    if (!settings.replacesCloudCassettes)
      results.tests = await withLostCassettes(results.tests, changes, settings.root);
  }

  const outcome = verdict(results, findings, options.failOn);
  const mentions = options.mention ?? [pull?.author ?? [], pull?.reviewers ?? []].flat();
  const report = renderReport({
    verdict: outcome,
    findings,
    results,
    commit,
    logUrl: options.logUrl ?? logUrl,
    mentions,
  });
  writeResultFiles(options, { ...results, ...findings });
  if (options.output) writeOutput('--output', options.output, report);
  writeStepSummary(readStamp(report).markdown, caller.env);
  if (options.reporter === 'tap') await printTap(results, caller.env);
  else if (options.output) console.log(`${summarize(outcome, results)}. The report is in ${options.output}`);
  else process.stdout.write(report);
  return outcome;
}

/** Undefined where there are no paths. */
function readShards(paths: readonly string[], commit: string | undefined): RunResult | undefined {
  const merged = mergeResultFiles(paths);
  const testedCommit = merged?.scope?.commit;
  if (testedCommit && commit && testedCommit !== commit) {
    throw new UsageError(`--results: they are of commit ${testedCommit}, and this is ${commit}.`);
  }
  return merged;
}

async function reviewChange(
  options: PresubmitOptions,
  changes: readonly RepositoryChange[],
  settings: RunSettings,
): Promise<Findings> {
  const { oldProvider, gaProvider, coverage } = options;
  const usesSchemas = [oldProvider, gaProvider, coverage].some(Boolean);
  if (!usesSchemas && changes.length === 0) {
    return { ...NO_FINDINGS, notChecked: ['No base was given, so the change itself was not reviewed.'] };
  }
  const newProvider =
    options.newProvider ?? (oldProvider && (await successorOf(oldProvider, settings, foldersOf(changes))));
  return findingsOf({ ...options, newProvider: usesSchemas ? newProvider : undefined }, changes, settings);
}

async function testChange(
  chosen: ChosenTests,
  commit: string | undefined,
  hasUpstream: boolean,
  given: RunSettings,
  caller: Caller,
): Promise<RunResult> {
  await warnOfNeedlessAllowances(chosen.tests, given.allow);
  const [own, settings] = await takeShard(chosen.tests, given);
  const tests = await caller.withInterrupts((interruption) => {
    async function runIn(mode: Mode, some: TestCase[]): Promise<TestResult[]> {
      const reporter = await createReporter('pretty', process.stderr, caller.env);
      return (await runTests(some, { ...settings, mode }, reporter, interruption)).tests;
    }
    return replayAndRecord(own, {
      replay: (some) => runIn('replay', some),
      record: (some) => runIn('record', some),
      mayRecord: ({ cassette }) => hasUpstream && !needsCloudToRecord({ cassetteSource: cassette?.source }, settings),
    });
  });
  const scope = { commit, ...chosen.scope };
  return { version: 1, mode: 'replay', shard: settings.shard, scope, tests: tests.sort(compareTests) };
}

/** Each test's last attempt. */
async function printTap(results: RunResult, env: Environment): Promise<void> {
  const tap = await createReporter('tap', process.stdout, env);
  tap.runStarted(results.tests.length, results.mode);
  for (const test of results.tests) tap.testEnded(test);
  tap.runEnded(results);
}
