// One report from a review's findings and a run's results, with its verdict.

import { type Stamp, stamped } from '../../github/stamp.ts';
import { type FindingKind, type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { RunResult } from '../../model/result.ts';
import { counted, link, text } from '../../text/markdown.ts';
import { describeCounts, nothingRan, totalsOf } from '../totals.ts';
import { type Attention, attentionOf, closingAlert } from './attention.ts';
import { paragraphs } from './blocks.ts';
import { findingsSections, notCheckedNote } from './findings.ts';
import { resultsSections } from './results.ts';
import { attentionOfResults, isPartOfRun } from './verdict.ts';

export interface ReportInput {
  findings?: Findings;
  failOn?: readonly FindingKind[];
  results?: RunResult;
  /** The pull request's newest commit, where that is not the one checked out. */
  commit?: string;
  logUrl?: string;
  /** GitHub logins and `org/team` names to notify. */
  mentions?: readonly string[];
}

export interface Report {
  markdown: string;
  /** Whether the exit code is 1. */
  blocked: boolean;
}

export function renderReport(input: ReportInput): Report {
  const { findings = NO_FINDINGS, failOn = [], results, logUrl, mentions = [] } = input;
  const parts = [attentionOf(findings, failOn), ...(results ? [attentionOfResults(results)] : [])];
  const attention = { blocking: parts.flatMap((part) => part.blocking), other: parts.flatMap((part) => part.other) };
  const sections = paragraphs(findingsSections(findings), results && resultsSections(results));
  const markdown = paragraphs(
    sections,
    sections && '---',
    closingAlert(attention),
    notCheckedNote(findings),
    [logUrl && link('View the log', logUrl), mentionsOf(mentions)].filter(Boolean).join(' · '),
  );
  const commit = input.commit ?? results?.scope?.commit ?? findings.diff[0]?.head;
  const stamp = { commit, ...verdictOf(attention, results) };
  return { markdown: stamped(`${markdown}\n`, stamp), blocked: stamp.state === 'failure' };
}

function verdictOf({ blocking }: Attention, results: RunResult | undefined): Stamp {
  const totals = totalsOf(results?.tests ?? []);
  const summary = [
    nothingRan(totals) ? 'No test ran' : describeCounts(totals),
    totals.onEmulator > 0 && `${totals.onEmulator} on the emulator`,
    blocking.length > 0 && counted(blocking.length, 'thing needs attention', 'things need attention'),
  ];
  const unblocked = results && isPartOfRun(results) ? 'pending' : 'success';
  return { state: blocking.length > 0 ? 'failure' : unblocked, summary: summary.filter(Boolean).join('; ') };
}

/** What is no login or team, such as `dependabot[bot]`, stays text. */
function mentionsOf(names: readonly string[]): string {
  const logins = new Set(names.map((name) => name.trim().replace(/^@/, '')).filter(Boolean));
  return [...logins].map((login) => (/^[\w-]+(\/[\w.-]+)?$/.test(login) ? `@${login}` : text(login))).join(' ');
}
