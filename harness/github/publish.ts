// Puts a report on its pull request: one comment that is kept up to date, and a commit status.
import { UsageError } from '../model/errors.ts';
import { link } from '../text/markdown.ts';
import type { Job } from './actions.ts';
import { type GitHub, isRequestFailure } from './client.ts';
import { fitMarkdown } from './fit.ts';
import { readStamp, type Stamp, stamped } from './stamp.ts';

export interface Publication {
  markdown: string;
  stamp: Stamp;
  pr: number;
  /** The login that the token comments as. Used only where GitHub does not tell it. */
  login: string;
  logUrl?: string;
  /** Where the page that `--html` wrote can be opened. */
  pageUrl?: string;
}

const COMMENT_SIZE = 65_536;

/** Returns two lines for the user: what was done with the comment, and with the status. */
export async function publish(github: GitHub, publication: Publication): Promise<string[]> {
  const { data: pull } = await github.api.pulls.get({ ...github.repository, pull_number: publication.pr });
  const report = { ...publication, stamp: { ...publication.stamp, commit: publication.stamp.commit ?? pull.head.sha } };
  return [await keepComment(github, report, pull.head.sha), await setStatus(github, report, report.stamp.commit)];
}

/** The open pull request whose newest commit the run was for. It comes from GitHub, as a fork can forge a report. */
export async function findPullOfRun(github: GitHub, run: NonNullable<Job['run']>): Promise<number | undefined> {
  const pulls = await github.api.paginate(github.api.pulls.list, { ...github.repository, head: run.branch });
  return pulls.find(({ head }) => head.sha === run.head)?.number;
}

async function keepComment(github: GitHub, report: Publication, head: string): Promise<string> {
  const { api, repository, say } = github;
  const body = commentBody(report);
  const login = (await loginOfToken(github)) ?? report.login;
  const issue = { ...repository, issue_number: report.pr };
  const comments = await api.paginate(api.issues.listComments, { ...issue, per_page: 100 });
  const ownComments = comments.filter(
    (comment) => comment.user?.login.toLowerCase() === login.toLowerCase() && readStamp(comment.body ?? '').stamp,
  );
  const [own, ...surplus] = ownComments;
  if (!own) {
    const { data } = await api.issues.createComment({ ...issue, body });
    const author = data.user?.login ?? login;
    if (author.toLowerCase() !== login.toLowerCase()) say(`Pass --login '${author}', or each run adds a comment.`);
    return `Added the comment: ${data.html_url}`;
  }
  const { commit } = report.stamp;
  const isOutdated = commit !== head;
  const wouldReplaceOtherCommit = ownComments.some(({ body }) => readStamp(body ?? '').stamp?.commit !== commit);
  if (isOutdated && wouldReplaceOtherCommit) {
    return `Left the comment as it is: this report is on ${commit}, and the pull request is now at ${head}.`;
  }
  await api.issues.updateComment({ ...repository, comment_id: own.id, body });
  // There are surplus comments when two runs both found none, and each added one.
  for (const { id } of surplus) await api.issues.deleteComment({ ...repository, comment_id: id });
  return `Updated the comment: ${own.html_url}`;
}

/** Undefined for the token of a workflow or an app, which may not ask for its own login. */
async function loginOfToken({ api }: GitHub): Promise<string | undefined> {
  try {
    return (await api.users.getAuthenticated()).data.login;
  } catch (error) {
    if (isRequestFailure(error) && [403, 404].includes(error.status)) return undefined;
    throw error;
  }
}

/** The link follows the report's opening lines, since fitting a long report never cuts its first blocks. */
function withPageLink(markdown: string, pageUrl: string | undefined): string {
  if (!pageUrl) return markdown;
  const [opening, ...rest] = markdown.split('\n\n');
  return [opening, link('Open the report as a page, with a timeline of each test', pageUrl), ...rest].join('\n\n');
}

function commentBody({ markdown: report, stamp, logUrl, pageUrl }: Publication): string {
  const markdown = withPageLink(report, pageUrl);
  const whole = stamped(markdown, stamp);
  if (Buffer.byteLength(whole) <= COMMENT_SIZE) return whole;
  const note = `_Shortened to fit a comment. The whole report is in ${link("the run's summary", logUrl)}._\n\n`;
  const fitted = fitMarkdown(markdown, COMMENT_SIZE - Buffer.byteLength(stamped(note, stamp)));
  if (fitted === undefined) {
    throw new UsageError(`The report is over ${COMMENT_SIZE} characters even with its lists shortened.`);
  }
  return stamped(note + fitted, stamp);
}

async function setStatus({ api, repository }: GitHub, { stamp, logUrl }: Publication, sha: string): Promise<string> {
  const { state, summary } = stamp;
  if (!state) return 'Set no commit status: the file holds no verdict, as those that tfvcr writes do.';
  const status = { sha, state, context: 'tfvcr', description: summary, target_url: logUrl };
  await api.repos.createCommitStatus({ ...repository, ...status });
  return `Set the status of ${sha} to ${state}.`;
}
