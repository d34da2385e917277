// `tfvcr presubmit`: reviews a change, runs its tests or merges their shards, and writes one report.
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { openRepository } from '../../analysis/git/repository.ts';
import { readJob } from '../../github/actions.ts';
import { readStamp } from '../../github/stamp.ts';
import { writeStepSummary } from '../../github/summary.ts';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { RunResult } from '../../model/result.ts';
import { renderReport, summarize } from '../../render/markdown/report.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { shellCommand } from '../../text/shell.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { type BuildPlan, planBuilds, withNotes } from '../build/plan.ts';
import { findingsOfFailedBuild, reviewBuilds } from '../build/review-builds.ts';
import type { Caller } from '../caller.ts';
import { annotate, judge } from '../judge.ts';
import { requireGeneratedCode, withoutTemplates } from '../magic-modules.ts';
import { reviewWithModules } from '../modules/review.ts';
import { removeOutputs, writeOutput } from '../output-file.ts';
import { createReporter, type ResultOptions, writePage, writeResultFiles } from '../result-output.ts';
import { type ReviewOptions, readChanges } from '../review.ts';
import { selectionOf } from '../select-tests.ts';
import { type RunOptions, settingsOf } from '../settings.ts';
import { withLostCassettes } from './lost-cassettes.ts';
import { mergeResultFiles } from './merge.ts';
import { chooseParts, scopeOf } from './parts.ts';
import { asProviderFlags, successorOf } from './providers.ts';
import { testChange } from './test-change.ts';

export interface PresubmitOptions extends RunOptions, ResultOptions, ReviewOptions {
  output?: string;
  mention?: string[];
  logUrl?: string;
}

const foldersOf = (changes: readonly RepositoryChange[]): string[] =>
  changes.map(({ repository }) => repository.folder);

const describeSelection = (files: readonly string[], grep: RegExp | undefined): string | undefined =>
  shellCommand([...files, ...(grep ? ['--grep', grep.source] : [])]) || undefined;

export async function presubmit(files: string[], options: PresubmitOptions, caller: Caller): Promise<Verdict> {
  const outputs = [options.output, options.json, options.junit, options.html];
  removeOutputs(...outputs.filter((file) => file && !options.results?.includes(file)));
  if (options.mode && options.mode !== 'replay') {
    throw new UsageError('presubmit always replays first. To let it record, give --upstream.');
  }
  if (options.results && options.shard)
    throw new UsageError('--results merges shards, so it does not go with --shard.');

  const changes = await readChanges(options);
  requireGeneratedCode(changes, caller.root);
  const repository = withoutTemplates(changes)[0]?.repository ?? (await openRepository('.').catch(() => undefined));
  const plan = await planBuilds(options, changes, caller);
  const provider = [
    ...asProviderFlags(options.newProvider, caller.root, foldersOf(changes)),
    ...(options.provider ?? []),
    ...plan.providers,
  ];
  const runOptions = { ...options, provider, mode: 'replay' } as const;
  const settings = await settingsOf(runOptions, caller);
  const { pull, logUrl } = readJob(caller.env);
  const commit = pull?.head ?? repository?.head;
  let results = readShards(options.results ?? [], commit);
  let findings: Findings | undefined;

  try {
    const selection = { files, grep: options.grep, repository, changes: options.base && changes };
    const parts = results ? [] : await chooseParts(selection, plan.checkouts, runOptions, settings, caller);
    // One shard of several leaves the review, and so the build of the base, to the merge of all.
    if ((options.shard?.count ?? 1) === 1) findings = await reviewChange(options, changes, plan, settings, caller);
    if (results === undefined) {
      const { shard, tests } = await testChange(parts, changes, options, caller);
      const scope = { commit, ...scopeOf(parts), selection: describeSelection(files, options.grep) };
      results = { version: 1, mode: 'replay', shard, scope, selection: selectionOf(files, options.grep), tests };
      if (!settings.replacesCloudCassettes) results.tests = await withLostCassettes(tests, changes, settings.root);
    }
  } catch (error) {
    findings = findingsOfFailedBuild(error, changes);
    results ??= { version: 1, mode: 'replay', shard: options.shard, tests: [] };
  }

  const judged = await judge(findings, results, options, caller);
  const outcome = judged.verdict;
  const mentions = options.mention ?? [pull?.author ?? [], pull?.reviewers ?? []].flat();
  const report = renderReport({
    verdict: outcome,
    findings: judged.findings,
    results,
    commit,
    logUrl: options.logUrl ?? logUrl,
    mentions,
  });
  writeResultFiles(options, { ...results, ...judged.findings });
  if (options.output) writeOutput('--output', options.output, report);
  await writePage(options.html, { verdict: outcome, findings: judged.findings, results, commit });
  writeStepSummary(readStamp(report).markdown, caller.env);
  const isStdoutFree = options.output && options.reporter !== 'tap';
  await annotate(judged, changes, caller, isStdoutFree ? process.stdout : process.stderr);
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
  plan: BuildPlan,
  settings: RunSettings,
  caller: Caller,
): Promise<Findings> {
  if (plan.checkouts.length > 0) return reviewBuilds(plan, options, changes, settings, caller);
  const { oldProvider, gaProvider, coverage } = options;
  const usesSchemas = [oldProvider, gaProvider, coverage].some(Boolean);
  if (!usesSchemas && changes.length === 0) {
    return { ...NO_FINDINGS, notChecked: ['No base was given, so the change itself was not reviewed.'] };
  }
  const newProvider =
    options.newProvider ?? (oldProvider && (await successorOf(oldProvider, settings, foldersOf(changes))));
  const own = { ...options, newProvider: usesSchemas ? newProvider : undefined };
  return withNotes(await reviewWithModules(own, changes, settings, caller), plan);
}

/** Each test's last attempt. */
async function printTap(results: RunResult, env: Environment): Promise<void> {
  const tap = await createReporter('tap', process.stdout, env);
  tap.runStarted(results.tests.length, results.mode);
  for (const test of results.tests) tap.testEnded(test);
  tap.runEnded(results);
}
