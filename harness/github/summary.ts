// The summary page of a job in GitHub Actions.
import { appendFileSync, existsSync } from 'node:fs';
import type { Environment } from '../model/environment.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { readText } from '../text/file.ts';
import { fitMarkdown } from './fit.ts';

const SUMMARY_BYTES = 1_000_000;

/** Adds the report to the job's summary unless it is there already: `presubmit` and `comment` may run in one step. */
export function writeStepSummary(markdown: string, env: Environment): void {
  const file = env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const summary = fitMarkdown(markdown.trimEnd(), SUMMARY_BYTES) ?? 'The report is too long to show here.';
  try {
    if (!existsSync(file) || !readText(file).includes(summary)) appendFileSync(file, `\n${summary}\n`);
  } catch (error) {
    throw new UsageError(`Could not write GITHUB_STEP_SUMMARY: ${messageOf(error)}`);
  }
}
