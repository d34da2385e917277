// Compares what a command printed with what its page shows.
import { escapeRegExp } from '../../harness/text/regexp.ts';

/** In a page, this stands for any text within a line. As a line of its own, it stands for any number of lines. */
const LEFT_OUT = '…';

/** Text that differs from run to run, and what replaces it on both sides. */
const VARYING: readonly [RegExp, string][] = [
  [/\b(\d+ min )?\d+(\.\d+)? (ms|s|min)\b/g, 'TIME'],
  [/\b\d{4}-\d\d-\d\d\b/g, 'DATE'],
  [/\b(tf-test-[a-z-]+-)[a-z0-9]{8,10}\b/g, '$1RANDOM'],
  [/\b[0-9a-f]{8,64}\b/g, 'HASH'],
];

/** Notes on slow tests, and the progress of tests, builds and downloads. They depend on the load and the caches. */
const INCIDENTAL_LINE = /^(\s+Slow: | {2}… |Getting .* from |Installed .* in | {2}[\d.]+( of [\d.]+)? MB$)/;

function normalize(line: string): string {
  return VARYING.reduce((text, [pattern, name]) => text.replace(pattern, name), line.trimEnd());
}

function patternOf(shown: string): string {
  if (shown.trim() === LEFT_OUT) return '(?:.*\\n)*?';
  return `${normalize(shown).split(LEFT_OUT).map(escapeRegExp).join('.*')}\\n`;
}

/**
 * The index of the first line in `shown` that was not printed in its place, or `shown.length` if more was printed.
 * Undefined where the two agree.
 */
export function firstDifference(shown: readonly string[], printed: string): number | undefined {
  const lines = printed.split('\n').filter((line) => !INCIDENTAL_LINE.test(line));
  const joined = lines.map(normalize).join('\n');
  const trimmed = joined.replace(/^\n+|\n+$/g, '');
  const text = trimmed === '' ? '' : `${trimmed}\n`;

  let pattern = '^';
  for (const [index, line] of shown.entries()) {
    pattern += patternOf(line);
    if (!new RegExp(pattern).test(text)) return index;
  }
  return new RegExp(`${pattern}$`).test(text) ? undefined : shown.length;
}
