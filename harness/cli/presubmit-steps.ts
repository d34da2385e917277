// The steps of `tfvcr presubmit`: review the change, run its tests or merge their shards, and report.

import { changesAround, type RepositoryChange } from '../analysis/git/change.ts';
import { openRepository, type Repository } from '../analysis/git/repository.ts';
import type { ChangedFiles } from '../commands/presubmit/affected.ts';
import { mergeResultFiles } from '../commands/presubmit/merge.ts';
import { asProviderFlags, successorOf } from '../commands/presubmit/providers.ts';
import { replayAndRecord } from '../commands/presubmit/replay-and-record.ts';
import { chooseTests } from '../commands/presubmit/scope.ts';
import { readJob, writeStepSummary } from '../github/actions.ts';
import { readStamp } from '../github/stamp.ts';
import { UsageError } from '../model/errors.ts';
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import type { Mode, RunResult, TestResult } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { compareTests } from '../model/test-id.ts';
import { renderReport } from '../render/markdown/report.ts';
import { runTests } from '../runner/run-tests.ts';
import type { RunSettings } from '../runner/settings.ts';
import { shellCommand } from '../text/shell.ts';
import { withInterrupts } from './interrupts.ts';
import { removeOutputs, writeOutput } from './output-file.ts';
import type { PresubmitFlags } from './presubmit.ts';
import { createReporter, writeResultFiles } from './result-flags.ts';
import { changesFromFlags, findingsFromFlags } from './review-flags.ts';
import { settingsFromFlags } from './run-flags.ts';
import { selectTests, takeShard } from './select-tests.ts';

interface Context {
  flags: PresubmitFlags;
  settings: RunSettings;
  changes: RepositoryChange[];
  /** Absent outside git. */
  repository: Repository | undefined;
}

export async function presubmit(files: string[], flags: PresubmitFlags): Promise<void> {
  removeOutputs(...[flags.output, flags.json, flags.junit].filter((file) => file && !flags.results?.includes(file)));
  if (flags.mode && flags.mode !== 'replay')
    throw new UsageError('presubmit always replays first. To let it record, give --upstream.');
  if (flags.results && flags.shard) throw new UsageError('--results merges shards, so it does not go with --shard.');

  const context = await contextOf(flags);
  const { pull, logUrl } = readJob(process.env);
  const commit = pull?.head ?? context.repository?.head;
  const merged = mergeResultFiles(flags.results ?? []);
  const testedCommit = merged?.scope?.commit;
  if (testedCommit && commit && testedCommit !== commit) {
    throw new UsageError(`--results: they are of commit ${testedCommit}, and this is ${commit}.`);
  }
  // The merge of the shards does the review, once.
  const findings = (flags.shard?.count ?? 1) > 1 ? undefined : await reviewChange(context);
  const results = merged ?? (await testChange(files, commit, context));

  const mentions = flags.mention ?? [pull?.author ?? [], pull?.reviewers ?? []].flat();
  const report = renderReport({
    findings,
    results,
    failOn: flags.failOn,
    commit,
    logUrl: flags.logUrl ?? logUrl,
    mentions,
  });
  await writeResultFiles(flags, { ...results, ...findings });
  await show(report.markdown, results, flags);
  if (report.blocked) process.exitCode = 1;
}

async function contextOf(flags: PresubmitFlags): Promise<Context> {
  const changes = await changesFromFlags(flags);
  const repository = changes[0]?.repository ?? (await openRepository('.').catch(() => undefined));
  const provider = [
    ...asProviderFlags(flags.newProvider, process.cwd(), foldersOf(changes)),
    ...(flags.provider ?? []),
  ];
  return { flags, changes, repository, settings: await settingsFromFlags({ ...flags, provider, mode: 'replay' }) };
}

const foldersOf = (changes: RepositoryChange[]): string[] => changes.map(({ repository }) => repository.folder);

async function reviewChange({ flags, settings, changes }: Context): Promise<Findings> {
  const { oldProvider, gaProvider, coverage } = flags;
  const usesSchemas = oldProvider ?? gaProvider ?? coverage;
  if (!usesSchemas && changes.length === 0) {
    return { ...NO_FINDINGS, notChecked: ['No base was given, so the change itself was not reviewed.'] };
  }
  const newProvider =
    flags.newProvider ?? (oldProvider && (await successorOf(oldProvider, settings, foldersOf(changes))));
  return findingsFromFlags({ ...flags, newProvider: usesSchemas ? newProvider : undefined }, changes);
}

/** Tests in a folder of their own may use a module beside it. */
async function changedFiles({ repository, paths }: RepositoryChange): Promise<ChangedFiles[]> {
  return [{ folder: repository.folder, paths }, await changesAround(repository)];
}

async function testChange(files: string[], commit: string | undefined, context: Context): Promise<RunResult> {
  const { flags, repository } = context;
  const changes = flags.base && (await Promise.all(context.changes.map(changedFiles))).flat();
  const select = (wanted: readonly string[]): Promise<TestCase[]> =>
    selectTests(wanted, flags.grep, context.settings.root);
  const chosen = await chooseTests({ files, repository, changes, select }, context.settings);
  const [own, settings] = takeShard(chosen.tests, context.settings);

  const tests = await withInterrupts((interruption) => {
    const runIn =
      (mode: Mode) =>
      async (some: TestCase[]): Promise<TestResult[]> => {
        const reporter = await createReporter('pretty', process.stderr);
        return (await runTests(some, { ...settings, mode }, reporter, interruption)).tests;
      };
    return replayAndRecord(own, { replay: runIn('replay'), record: flags.upstream ? runIn('record') : undefined });
  });
  const selection = shellCommand([...files, ...(flags.grep ? ['--grep', flags.grep.source] : [])]) || undefined;
  const scope = { commit, ...chosen.scope, selection };
  return { version: 1, mode: 'replay', shard: settings.shard, scope, tests: tests.sort(compareTests) };
}

/** stdout gets the TAP of each test's last attempt where that is asked for, or else the report or its verdict. */
async function show(report: string, results: RunResult, { output, reporter }: PresubmitFlags): Promise<void> {
  const { stamp, markdown } = readStamp(report);
  if (output) writeOutput('--output', output, report);
  writeStepSummary(markdown, process.env);
  if (reporter === 'tap') {
    const tap = await createReporter('tap');
    tap.runStarted(results.tests.length, results.mode);
    for (const test of results.tests) tap.testEnded(test);
    tap.runEnded(results);
  } else {
    process.stdout.write(output ? `${stamp?.summary}. The report is in ${output}\n` : report);
  }
}
