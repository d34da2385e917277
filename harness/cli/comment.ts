// `tfvcr comment`: posts a report to its pull request.
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf, UsageError } from '../model/errors.ts';
import { readText } from '../text/file.ts';

interface CommentFlags {
  pr?: number;
  login: string;
}

export function registerComment(program: Command): void {
  program
    .command('comment')
    .description('keep one comment with this report on a pull request, and set the status of its commit')
    .argument('<file>', 'the Markdown that presubmit or report wrote')
    .option('--pr <number>', 'the pull request (in GitHub Actions: the one of the event)', parsePullNumber)
    .option('--login <name>', "who an app's token comments as", 'github-actions[bot]')
    .addHelpText('after', '\nReads GITHUB_TOKEN, GITHUB_REPOSITORY and GITHUB_API_URL.')
    .action(comment);
}

function parsePullNumber(text: string): number {
  if (!/^#?[1-9]\d{0,9}$/.test(text.trim())) throw new InvalidArgumentError('It must be a number such as 12.');
  return Number(text.replace('#', ''));
}

async function comment(file: string, flags: CommentFlags): Promise<void> {
  const { readStamp } = await import('../github/stamp.ts');
  const { readJob, writeStepSummary } = await import('../github/actions.ts');
  const { connectToGitHub, explainFailure } = await import('../github/client.ts');
  const { findPullOfRun, publish } = await import('../github/publish.ts');

  const { stamp, markdown } = readStamp(readReport(file));
  const { pull, run, logUrl } = readJob(process.env);
  // First, so that the report can be read somewhere even if GitHub refuses the comment.
  writeStepSummary(markdown, process.env);
  const github = connectToGitHub(process.env, console.error);
  try {
    const pr = flags.pr ?? pull?.number ?? (run && (await findPullOfRun(github, run)));
    if (pr === undefined && !run) throw new UsageError('Name the pull request with --pr N.');
    if (pr === undefined) return console.log(`Posted nothing: no open pull request is at ${run?.head} any more.`);
    // A fork writes its own report, and must not be able to name another commit in it.
    const commit = run?.head ?? stamp?.commit ?? pull?.head;
    const done = await publish(github, { markdown, stamp: { ...stamp, commit }, pr, login: flags.login, logUrl });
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
