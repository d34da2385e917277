// What the page shares with the Markdown report, in the same words: the verdict, the findings, and what to record.
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { RunResult } from '../../model/result.ts';
import { text } from '../../text/markdown.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { details, paragraphs, section } from '../markdown/blocks.ts';
import { findingsSections, notCheckedNote } from '../markdown/findings.ts';
import { opening } from '../markdown/opening.ts';
import { howToRecord } from '../markdown/recording.ts';
import { closingAlert } from '../markdown/report.ts';
import { affectedServices, RECORDING_TITLE } from '../markdown/results.ts';
import { describeEvidence, describeWays, totalsOf } from '../totals.ts';
import { fromMarkdown } from './from-markdown.ts';
import { html, type Markup } from './markup.ts';

export function verdictBox(verdict: Verdict, results: RunResult | undefined): Markup {
  const evidence = describeEvidence(totalsOf(results?.tests ?? [])).join(' ');
  const markdown = paragraphs(opening(verdict, results, 'below'), evidence, closingAlert(verdict));
  const hasCaveats = verdict.notable.length + verdict.lifted.length > 0;
  const look = verdict.state === 'success' && hasCaveats ? 'caveats' : verdict.state;
  return html`<section class="verdict ${look}">${fromMarkdown(markdown)}</section>`;
}

function whatRan({ tests, scope }: RunResult): string {
  const markdown = paragraphs(text(describeWays(tests).join(' ')), scope && affectedServices(tests, scope));
  return markdown && details('What ran', markdown);
}

export function findingsPart(findings: Findings = NO_FINDINGS, results: RunResult | undefined): Markup {
  // The page has no links out, so a repository is shown by its name alone.
  const diff = findings.diff.map((it) => ({ ...it, url: undefined }));
  const markdown = paragraphs(
    results && whatRan(results),
    notCheckedNote(findings),
    findingsSections({ ...findings, diff }),
    results && section(RECORDING_TITLE, [howToRecord(results.tests, results.selection)]),
  );
  return html`<section class="findings">${fromMarkdown(markdown)}</section>`;
}
