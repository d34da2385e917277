// Finds what differs between two versions of a value, and says what may stand in its place in later runs.
//
// Only a difference makes a value vary. Its looks decide no more than where it begins and ends: if the seconds of a
// time differ, the whole time varies, and if `web-k3j9x2` became `web-p0q7m4`, then `web-` is fixed.
import { escapeRegExp } from '../../text/regexp.ts';

/** A shorter difference may as well be a setting, such as the 4 of `e2-standard-4`. */
export const SHORTEST_VARYING = 4;
const LONGEST_VARYING = 256;

const UUID = '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}';
const ISO_TIME = '20\\d\\d(?:[-_/.]?\\d\\d){2}[-_.T ]\\d\\d(?:[-_:.]?\\d\\d){1,2}(?:\\.\\d+)?(?:Z|[+-]\\d\\d:\\d\\d)?';
const MAIL_TIME = '(?:[A-Z][a-z]{2}, )?\\d\\d? [A-Z][a-z]{2} \\d{2,4} \\d\\d:\\d\\d(?::\\d\\d)?';
const PADDED_BASE64 = '[A-Za-z\\d+/]{14,}={1,2}';
const WORD = '[A-Za-z\\d]+';

/** Forms that are one value although they have punctuation. */
const WHOLE_FORMS = [UUID, ISO_TIME, MAIL_TIME, PADDED_BASE64];
const TOKEN = new RegExp(`((?:${WHOLE_FORMS.join('|')})(?![A-Za-z\\d])|${WORD})`);

const isWholly = (pattern: string, text: string): boolean => new RegExp(`^(?:${pattern})$`).test(text);

/** A clock that counts seconds or more. Two readings of it may be equal in one run and differ in the next. */
export const isCoarseClock = (value: string): boolean =>
  isWholly(`${ISO_TIME}|${MAIL_TIME}|[12]\\d{9}|20\\d{10}(?:\\d\\d)?`, value) && !/:\d\d\.\d/.test(value);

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

/** The letters that all values begin with, as in `tftest4f9a` and `tftest07c2`. */
function fixedBeginningOf(values: readonly string[]): string {
  let beginning = /^[A-Za-z]*/.exec(values[0] ?? '')?.[0] ?? '';
  while (!values.every((value) => value.startsWith(beginning))) beginning = beginning.slice(0, -1);
  return beginning;
}

/** A regular expression that the values fit. Undefined where they differ too little, or are not one name, id or time. */
export function patternFor(values: readonly string[]): string | undefined {
  const form = WHOLE_FORMS.find((pattern) => values.every((value) => isWholly(pattern, value)));
  if (values.some((value) => value.length > LONGEST_VARYING)) return undefined;
  if (form !== undefined) return form;

  const beginning = fixedBeginningOf(values);
  const rests = values.map((value) => value.slice(beginning.length));
  // Random words may begin alike by chance, so the longer one decides.
  const isLongEnough = rests.some((rest) => rest.length >= SHORTEST_VARYING);
  if (!isLongEnough || !values.every((value) => isWholly('[A-Za-z\\d_+/-][\\w.+/=-]{3,}', value))) return undefined;
  if (rests.every((rest) => /^\d+$/.test(rest))) return `${beginning}\\d+`;
  const shapes = new Set(rests.map((rest) => rest.split(new RegExp(WORD)).map(escapeRegExp).join(WORD)));
  // Text in both cases may be base64, whose punctuation comes by chance.
  const mayBeBase64 = rests.every((rest) => /[a-z]/.test(rest) && /[A-Z]/.test(rest));
  return beginning + (shapes.size === 1 && !mayBeBase64 ? [...shapes][0] : '[\\w.+/=-]+');
}
