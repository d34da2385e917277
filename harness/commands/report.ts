// `tfvcr report`: reviews a change to a provider or to modules, and prints Markdown.

import type { RepositoryChange } from '../analysis/git/change.ts';
import { UsageError } from '../model/errors.ts';
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import { renderReport } from '../render/markdown/report.ts';
import type { Verdict } from '../verdict/verdict.ts';
import type { BucketChoice } from './bucket.ts';
import { planBuilds, withNotes } from './build/plan.ts';
import { findingsOfFailedBuild, reviewBuilds } from './build/review-builds.ts';
import type { Caller } from './caller.ts';
import { annotate, judge } from './judge.ts';
import { requireGeneratedCode, warnOfTemplates } from './magic-modules.ts';
import { reviewWithModules, withDefaultRepo } from './modules/review.ts';
import { removeOutputs, writeOutput } from './output-file.ts';
import { mergeResultFiles } from './presubmit/merge.ts';
import { writePage } from './result-output.ts';
import { type ReviewOptions, readChanges } from './review.ts';
import { settingsOf } from './settings.ts';

export interface ReportOptions extends ReviewOptions, BucketChoice {
  terraform?: string;
  json?: string;
  html?: string;
}

async function reviewChange(
  options: ReportOptions,
  changes: readonly RepositoryChange[],
  caller: Caller,
): Promise<Findings> {
  if (changes.length > 0) requireGeneratedCode(changes, caller.root);
  else warnOfTemplates(caller.root);
  const plan = await planBuilds(options, changes, caller);
  const { terraform, pr } = options;
  const settings = await settingsOf({ terraform, pr, provider: plan.providers, mode: 'replay' }, caller);
  if (plan.checkouts.length === 0) return withNotes(await reviewWithModules(options, changes, settings, caller), plan);
  return reviewBuilds(plan, options, changes, settings, caller).catch((error) => findingsOfFailedBuild(error, changes));
}

export async function report(options: ReportOptions, caller: Caller): Promise<Verdict> {
  if (options.html && !options.results?.includes(options.html)) removeOutputs(options.html);
  const { oldProvider, newProvider, gaProvider, repo, base, coverage } = options;
  const namesAChange = [oldProvider, newProvider, gaProvider, repo, base, coverage].some(Boolean);
  if (!namesAChange && !options.results) {
    requireGeneratedCode([], caller.root);
    throw new UsageError(
      'Name the change with --base, or with --old-provider and --new-provider. See tfvcr report --help.',
    );
  }
  const results = mergeResultFiles(options.results ?? []);
  const changes = await readChanges(withDefaultRepo(options, caller.root));
  const reviewed = namesAChange ? await reviewChange(options, changes, caller) : NO_FINDINGS;
  const judged = await judge(reviewed, results, options, caller);
  const { findings, verdict: outcome } = judged;
  await annotate(judged, changes, caller, process.stderr);
  if (options.json) writeOutput('--json', options.json, `${JSON.stringify({ ...findings, ...results }, null, 2)}\n`);
  await writePage(options.html, { verdict: outcome, findings, results });
  process.stdout.write(renderReport({ verdict: outcome, findings, results }));
  return outcome;
}
