// `tfvcr comment`: posts a report to its pull request.
import { readJob } from '../github/actions.ts';
import { connectToGitHub, explainFailure } from '../github/client.ts';
import { findPullOfRun, publish } from '../github/publish.ts';
import { readStamp } from '../github/stamp.ts';
import { writeStepSummary } from '../github/summary.ts';
import type { Environment } from '../model/environment.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { readText } from '../text/file.ts';

export interface CommentOptions {
  pr?: number;
  login: string;
  pageUrl?: string;
}

export async function comment(file: string, options: CommentOptions, env: Environment): Promise<void> {
  const { stamp, markdown } = readStamp(readReport(file));
  const { pull, run, logUrl } = readJob(env);
  // The summary comes first, so that the report can be read somewhere even if GitHub refuses the comment.
  writeStepSummary(markdown, env);
  const github = connectToGitHub(env, console.error);
  try {
    const pr = options.pr ?? pull?.number ?? (run && (await findPullOfRun(github, run)));
    if (pr === undefined && !run) throw new UsageError('Name the pull request with --pr N.');
    if (pr === undefined) return console.log(`Posted nothing: no open pull request is at ${run?.head} any more.`);
    // A fork writes its own report, and must not be able to name another commit in it.
    const commit = run?.head ?? stamp?.commit ?? pull?.head;
    const { login, pageUrl } = options;
    const done = await publish(github, { markdown, stamp: { ...stamp, commit }, pr, login, logUrl, pageUrl });
    console.log(done.join('\n'));
  } catch (error) {
    throw explainFailure(error);
  }
}

const LONGEST_REPORT = 5_000_000;

function readReport(file: string): string {
  let report: string;
  try {
    report = readText(file).trim();
  } catch (error) {
    throw new UsageError(`Could not read ${file}: ${messageOf(error)}`);
  }
  if (report === '') throw new UsageError(`${file} is empty. Did the command that writes it fail?`);
  if (report.startsWith('{')) throw new UsageError(`${file} is JSON. Give the Markdown of presubmit --output.`);
  if (report.length > LONGEST_REPORT) throw new UsageError(`${file} is over ${LONGEST_REPORT} characters.`);
  return report;
}
