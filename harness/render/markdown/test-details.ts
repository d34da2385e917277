// One test in Markdown: its name, its failure, and how its requests changed.
import type { TestResult, WireChange } from '../../model/result.ts';
import { idOf } from '../../model/test-id.ts';
import { code } from '../../text/markdown.ts';
import { printable, remarksOn } from '../plain-text.ts';
import { details, fence, paragraphs, section, table } from './blocks.ts';

export const nameOf = (test: TestResult): string => code(idOf(test));

/** These have a section of their own. */
export const endedAbruptly = ({ failure }: TestResult): boolean =>
  failure?.kind === 'crash' || failure?.kind === 'timeout';

/** Inside `code`, GitHub links and pings nothing; and Markdown is not read in a summary. */
const summaryOf = (test: TestResult): string =>
  `<code>${printable(idOf(test)).replace(/[&<>\n]/g, (character) => `&#${character.charCodeAt(0)};`)}</code>`;

export const failureDetails = (test: TestResult): string =>
  details(
    `${summaryOf(test)}: ${test.failure?.kind}`,
    fence(printable([test.failure?.message, ...remarksOn(test)].join('\n')), 'text'),
  );

export function wireChanges(
  tests: TestResult[],
  changesIn: (test: TestResult) => WireChange[] | undefined,
  title = 'Changed on the wire',
): string {
  const ofTest = (test: TestResult): string => {
    const changes = changesIn(test) ?? [];
    const requests = [...new Set(changes.map(({ request }) => request))];
    return section(
      nameOf(test),
      requests.map((request) => changesOfRequest(request, changes)),
      4,
    );
  };
  return section(title, tests.map(ofTest), 3);
}

function changesOfRequest(request: string, all: WireChange[]): string {
  const value = (shown: string | undefined): string => (shown === undefined ? '_absent_' : code(shown));
  const row = ({ path, recorded, sent }: WireChange): string[] =>
    path === ''
      ? ['_whole request_', ...(recorded === undefined ? ['_absent_', 'sent'] : ['sent', '_absent_'])]
      : [code(path), value(recorded), value(sent)];
  const rows = all.filter((change) => change.request === request).map(row);
  return paragraphs(code(request), table(['JSON path', 'Before', 'Now'], rows));
}
