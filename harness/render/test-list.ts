// The lines of `tfvcr list`.
import { counted } from '../text/markdown.ts';
import { printableLine } from './plain-text.ts';

export interface ListedTest {
  id: string;
  /** Such as `emulator`. Absent where it has no cassette. */
  cassette?: string;
  isSkipped: boolean;
  remark: string;
}

const CASSETTE_COLUMN = 'emulator cassette'.length;
/** One very long name does not push every line to the right. */
const WIDEST_ID_COLUMN = 64;
const INDENT = '    ';

/** A word that is longer than a line is cut into pieces. */
function wrap(text: string, width: number): string[] {
  const line = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gu');
  return text.match(line) ?? [];
}

/** What does not fit goes on below the test's name. */
function linesOf({ id, cassette = 'no', remark }: ListedTest, idColumn: number, width: number | undefined): string[] {
  const name = printableLine(id);
  const said = printableLine(remark);
  const start = `${name.padEnd(idColumn)}  ${`${cassette} cassette`.padEnd(CASSETTE_COLUMN)}`;
  const whole = `${start}  ${said}`.trimEnd();
  if (width === undefined || whole.length <= width) return [whole];
  const below = (text: string): string[] => wrap(text, width - INDENT.length).map((line) => INDENT + line);
  if (start.trimEnd().length <= width) return [start.trimEnd(), ...below(said)];
  return [...wrap(name, width), ...below([`${cassette} cassette`, said].filter(Boolean).join('; '))];
}

function describeTotals(tests: readonly ListedTest[]): string {
  const running = tests.filter(({ isSkipped }) => !isSkipped);
  const lacking = running.filter(({ cassette }) => cassette === undefined).length;
  const cassettes = lacking > 0 ? ` (${lacking} with no cassette)` : '';
  const skipped = running.length < tests.length ? `, ${tests.length - running.length} skipped` : '';
  return `${counted(tests.length, 'test')}: ${running.length} would run${cassettes}${skipped}`;
}

/** Without a `width`, as for a pipe, each test has one line. */
export function renderList(tests: readonly ListedTest[], width: number | undefined): string {
  const longest = tests.reduce((most, { id }) => Math.max(most, id.length), 0);
  const idColumn = Math.min(longest, WIDEST_ID_COLUMN, (width ?? Number.POSITIVE_INFINITY) - CASSETTE_COLUMN - 2);
  return `${[...tests.flatMap((test) => linesOf(test, idColumn, width)), '', describeTotals(tests)].join('\n')}\n`;
}
