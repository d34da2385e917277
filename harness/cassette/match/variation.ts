// Finds what differs between two versions of a value. pattern.ts says what may stand in its place in later runs.
//
// Only a difference makes a value vary. Its looks decide no more than where it begins and ends: if the seconds of a
// time differ, the whole time varies, and if `web-k3j9x2` became `web-p0q7m4`, then `web-` is fixed.

export const UUID = '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}';
export const WORD = '[A-Za-z\\d]+';
const NUMERIC_DATE = '2[01]\\d\\d(?:[-_/.]?\\d\\d){2}|(?:\\d\\d[-_/.]?){2}2[01]\\d\\d';
const WORDED_DATE =
  '(?:[A-Z][a-z]{2},? )?(?:\\d\\d?[- ][A-Z][a-z]{2}[- ]\\d{2,4}|[A-Z][a-z]{2} \\d\\d?,? \\d{4})(?= \\d\\d:)';
const TIME_OF_DAY = '\\d\\d(?:[-_:.]?\\d\\d){1,2}(?:\\.\\d+)?(?:[+-]\\d\\d:\\d\\d)?';
/** With the letters and digits that touch it. */
const TIME = `[A-Za-z\\d]*?(?:${NUMERIC_DATE}|${WORDED_DATE})[-_.T ]${TIME_OF_DAY}[A-Za-z\\d]*`;
const PADDED_BASE64 = '[A-Za-z\\d+/]{14,}={1,2}';

/** Forms that are one value although they have punctuation. */
const WHOLE_FORMS = [UUID, TIME, PADDED_BASE64];
const TOKEN = new RegExp(`((?:${WHOLE_FORMS.join('|')})(?![A-Za-z\\d])|${WORD})`);

export type Difference = [recorded: string, sent: string];

/** The runs of words that differ. Split by TOKEN, a text has its words at the odd indexes. */
export function differencesIn(recorded: string, sent: string): Difference[] {
  const before = recorded.split(TOKEN);
  const after = sent.split(TOKEN);
  const hasSamePunctuation =
    before.length === after.length && before.every((piece, index) => index % 2 === 1 || piece === after[index]);
  if (!hasSamePunctuation) return [withoutCommonEnds(before, after)];

  const differences: Difference[] = [];
  for (let start = 1; start < before.length; start += 2) {
    if (before[start] === after[start]) continue;
    let end = start;
    while (before[end + 2] !== after[end + 2] && /^[-_.]$/.test(before[end + 1] ?? '')) end += 2;
    differences.push([before.slice(start, end + 1).join(''), after.slice(start, end + 1).join('')]);
    start = end;
  }
  return differences;
}

function withoutCommonEnds(before: readonly string[], after: readonly string[]): Difference {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head += 1;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return [before.slice(head, before.length - tail).join(''), after.slice(head, after.length - tail).join('')];
}
