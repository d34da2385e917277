// One report from a change's findings, a run's results, and the verdict on both.
import { stamped } from '../../github/stamp.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { RunResult } from '../../model/result.ts';
import { code, counted, link, text } from '../../text/markdown.ts';
import type { Concern, Verdict } from '../../verdict/verdict.ts';
import { describeConcern } from '../concerns.ts';
import { withoutMachinePaths } from '../machine-paths.ts';
import { describeTotals, totalsOf } from '../totals.ts';
import { alert, bullets, type OptionalBlock, paragraphs } from './blocks.ts';
import { findingsSections, notCheckedNote } from './findings.ts';
import { opening } from './opening.ts';
import { resultsSections } from './results.ts';

export interface ReportInput {
  verdict: Verdict;
  findings?: Findings;
  results?: RunResult;
  /** The pull request's newest commit, where that is not the one checked out. */
  commit?: string;
  logUrl?: string;
  /** GitHub logins and `org/team` names to notify. */
  mentions?: readonly string[];
}

export const PATH_NOTE = `In the commands above, ${code('PATH')} stands for a file of the machine that ran them. Give your own.`;

export const commitOf = ({ commit, results, findings }: ReportInput): string | undefined =>
  commit ?? results?.scope?.commit ?? findings?.diff[0]?.head;

/** Its first line is a hidden stamp, from which `tfvcr comment` sets the commit's status. */
export function renderReport(input: ReportInput): string {
  const { verdict, findings = NO_FINDINGS, results, logUrl, mentions = [] } = input;
  const sections = paragraphs(findingsSections(findings), results && resultsSections(results));
  const shown = withoutMachinePaths(sections);
  const markdown = paragraphs(
    opening(verdict, results),
    shown,
    shown !== sections && PATH_NOTE,
    sections && '---',
    closingAlert(verdict),
    notCheckedNote(findings),
    [logUrl && link('View the log', logUrl), mentionsOf(mentions)].filter(Boolean).join(' · '),
  );
  return stamped(`${markdown}\n`, {
    commit: commitOf(input),
    state: verdict.state,
    summary: summarize(verdict, results),
  });
}

/** The verdict in one line. */
export function summarize({ blocking, lifted }: Verdict, results: RunResult | undefined): string {
  const parts = [
    describeTotals(totalsOf(results?.tests ?? [])),
    lifted.length > 0 && `${counted(lifted.length, 'block')} lifted by a label`,
    blocking.length > 0 && counted(blocking.length, 'thing needs attention', 'things need attention'),
  ];
  return parts.filter(Boolean).join('; ');
}

export function closingAlert({ blocking, notable, lifted }: Verdict): string {
  if (blocking.length + notable.length + lifted.length === 0) return alert('TIP', 'Nothing needs attention.');
  const list = (heading: string, concerns: Concern[]): OptionalBlock =>
    concerns.length > 0 && paragraphs(heading, bullets(concerns.map((concern) => describeConcern(concern, code))));
  const overrides = lifted.map(
    ({ concern, label }) => `${code(label)} lifts the block on ${describeConcern(concern, code)}`,
  );
  return alert(
    blocking.length > 0 ? 'CAUTION' : 'NOTE',
    list('This needs attention before the change can merge:', blocking),
    overrides.length > 0 && paragraphs('Overruled by a maintainer:', bullets(overrides)),
    list('Worth a look, though it does not block:', notable),
  );
}

/** What is no login or team, such as `dependabot[bot]`, stays text. */
function mentionsOf(names: readonly string[]): string {
  const logins = new Set(names.map((name) => name.trim().replace(/^@/, '')).filter(Boolean));
  return [...logins].map((login) => (/^[\w-]+(\/[\w.-]+)?$/.test(login) ? `@${login}` : text(login))).join(' ');
}
