// One HTML file with a run's verdict, its findings and its tests. It needs no network, and may use none.
import { createHash } from 'node:crypto';
import type { Mode } from '../../model/result.ts';
import { withoutMachinePaths } from '../machine-paths.ts';
import { commitOf, PATH_NOTE, type ReportInput } from '../markdown/report.ts';
import { fromMarkdown } from './from-markdown.ts';
import { html, Markup, mapText } from './markup.ts';
import { findingsPart, verdictBox } from './overview.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';
import { testList } from './test-list.ts';

export type PageInput = Pick<ReportInput, 'verdict' | 'findings' | 'results' | 'commit'>;

/** Only the page's own script may run. Inline styles are allowed because they place the bars of a timeline. */
const POLICY = [
  "default-src 'none'",
  `script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`,
  "style-src 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const MODE_WORDS: Record<Mode, string> = { replay: 'Replay', record: 'Recording', live: 'Live run' };

export function renderPage(input: PageInput): string {
  const { verdict, findings, results } = input;
  const tests = results?.tests ?? [];
  const commit = commitOf(input)?.slice(0, 10);
  const subject = `${results ? MODE_WORDS[results.mode] : 'Review'}${commit ? ` of ${commit}` : ''}`;
  const content = html`${verdictBox(verdict, results)}${findingsPart(findings, results)}${testList(tests)}`;
  const shown = mapText(content, withoutMachinePaths);
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${POLICY}">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>tfvcr: ${subject} (${verdict.state})</title>
        <style>${new Markup(STYLE)}</style>
      </head>
      <body>
        <header>
          <h1>tfvcr</h1><span>${subject}</span>${tests.length > 0 && html`<a href="#tests">Go to the tests</a>`}
        </header>
        <main>${shown}${shown.source !== content.source && fromMarkdown(PATH_NOTE)}</main>
        <script type="module">${new Markup(SCRIPT)}</script>
      </body>
    </html>`;
  return `${page.source}\n`;
}
