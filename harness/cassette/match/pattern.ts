// Says what may stand in the place of a varying value, from what the runs sent for it. What all runs shared stays:
//
//   prod1 9f3a07c2b1d4      pool1 20260102030405 123400000001      the recording
//   prod1 07c2e5519a3f      pool1 20260102030409 871100000002      a replay that verifies it
//   prod1 and 12 more       pool1, the present time and a counter
import { escapeRegExp } from '../../text/regexp.ts';
import type { Varying } from '../cassette.ts';
import { clockIn, type Sample } from './clock.ts';
import { MINUTE_MS, patternOfTimes, timesIn } from './times.ts';
import { UUID, WORD } from './variation.ts';

/** A shorter difference may as well be a setting, such as the 4 of `e2-standard-4`. */
export const SHORTEST_VARYING = 4;
const LONGEST_VARYING = 256;
const NAME_CHARACTER = '[\\w.+/=-]';

export interface Shape extends Pick<Varying, 'pattern' | 'clock'> {
  /** The pattern holds a length or characters that a few runs may have shared by luck. */
  restsOnLuck: boolean;
  /** Each run sent a higher value after the same beginning. That beginning may be the high digits of a counter. */
  countsUp: boolean;
}

interface Piece {
  pattern: string;
  /** A token is random from end to end, with one length and both letters and digits, as RandString makes it. */
  kind: 'constant' | 'uuid' | 'token' | 'random' | 'coarse time' | 'fine time';
  offsetMinutes?: number;
  countsUp?: boolean;
}

const areAll = (pattern: string, texts: readonly string[]): boolean =>
  texts.every((text) => new RegExp(`^(?:${pattern})$`).test(text));

const reversed = (text: string): string => [...text].reverse().join('');

function sharedBeginningOf(texts: readonly string[]): string {
  let beginning = texts[0] ?? '';
  while (!texts.every((text) => text.startsWith(beginning))) beginning = beginning.slice(0, -1);
  return beginning;
}

export function sharedEndsOf(texts: readonly string[]): { beginning: string; middles: string[]; ending: string } {
  const beginning = sharedBeginningOf(texts);
  const rests = texts.map((text) => text.slice(beginning.length));
  const ending = reversed(sharedBeginningOf(rests.map(reversed)));
  return { beginning, middles: rests.map((rest) => rest.slice(0, rest.length - ending.length)), ending };
}

/** A random number has most often one count of digits and sometimes another, so equal lengths prove nothing of these. */
const UNPADDED_NUMBERS = [
  // `%x` of 32 or 64 bits.
  { form: '[1-9a-f][\\da-f]{7}|[1-9a-f][\\da-f]{15}', mayGrowBy: 0 },
  // The digits of Math.random() in base 16 or 36.
  { form: '[\\da-f]{12}[1-9a-f]|[\\da-z]{10}[1-9a-z]', mayGrowBy: 3 },
];

function patternOfMiddles(middles: readonly string[], character: string): string {
  const lengths = middles.map(({ length }) => length);
  const [shortest, longest] = [Math.min(...lengths), Math.max(...lengths)];
  const atLeast = Math.min(shortest, 1);
  if (areAll('\\d*', middles)) return `\\d{${atLeast},${longest + 1}}`;
  if (shortest < longest) return `${character}{${atLeast},}`;
  const number = UNPADDED_NUMBERS.find(({ form }) => areAll(form, middles));
  return number ? `${character}{1,${longest + number.mayGrowBy}}` : `${character}{${longest}}`;
}

const isBelow = (one: string, other: string): boolean =>
  one.length === other.length ? one < other : one.length < other.length;

/** Digits alone, and hexadecimal ones, may be a number whose length varies. Letters alone may be a word from a list. */
const areMixed = (texts: readonly string[]): boolean => /\d/.test(texts.join('')) && /[g-z]/i.test(texts.join(''));

function pieceOf(texts: readonly string[], character: string): Piece {
  const { beginning, middles, ending } = sharedEndsOf(texts);
  if (areAll('', middles)) return { pattern: escapeRegExp(beginning), kind: 'constant' };
  const isAscending = middles.slice(1).every((middle, index) => !isBelow(middle, middles[index] as string));
  const isToken =
    beginning + ending === '' && areAll(`[A-Za-z\\d]{${middles[0]?.length}}`, middles) && areMixed(middles);
  return {
    pattern: escapeRegExp(beginning) + patternOfMiddles(middles, character) + escapeRegExp(ending),
    kind: isToken ? 'token' : 'random',
    countsUp: beginning !== '' && isAscending,
  };
}

/** Undefined where the texts are not one name or id. */
function piecesWithoutClock(texts: readonly string[]): Piece[] | undefined {
  if (new Set(texts).size === 1) return [pieceOf(texts, '')];
  if (areAll(UUID, texts)) return [{ pattern: UUID, kind: 'uuid' }];
  if (!areAll(`${NAME_CHARACTER}*`, texts)) return undefined;
  const punctuations = new Set(texts.map((text) => text.replace(new RegExp(WORD, 'g'), 'a')));
  // Text in both cases may be base64, whose punctuation comes by chance.
  const mayBeBase64 = sharedEndsOf(texts).middles.every((middle) => /[a-z]/.test(middle) && /[A-Z]/.test(middle));
  if (punctuations.size > 1 || mayBeBase64) return [pieceOf(texts, NAME_CHARACTER)];
  const splits = texts.map((text) => text.split(new RegExp(`(${WORD})`)));
  const columns = (splits[0] ?? []).map((_, index) => splits.map((split) => split[index] as string));
  return columns.map((words) => pieceOf(words, '[A-Za-z\\d]'));
}

function piecesOf(samples: readonly Sample[]): Piece[] | undefined {
  const clock = clockIn(samples);
  if (clock === undefined) return piecesWithoutClock(samples.map(({ text }) => text));
  const { times, offsetMinutes } = clock;
  const around = times.map(({ index: start, text: time }, index) => {
    const { text, at } = samples[index] as Sample;
    return { head: { text: text.slice(0, start), at }, tail: { text: text.slice(start + time.length), at } };
  });
  const before = piecesOf(around.map(({ head }) => head));
  const after = piecesOf(around.map(({ tail }) => tail));
  const { pattern, isFine } = patternOfTimes(times);
  const time: Piece = { pattern: `(${pattern})`, kind: isFine ? 'fine time' : 'coarse time', offsetMinutes };
  return before && after && [...before, time, ...after];
}

/** Random words may begin alike by chance, so the longer one decides. */
function differEnough(texts: readonly string[]): boolean {
  const letters = /^[A-Za-z]*/.exec(sharedBeginningOf(texts))?.[0] ?? '';
  const lengths = texts.map(({ length }) => length);
  return Math.min(...lengths) >= SHORTEST_VARYING && Math.max(...lengths) - letters.length >= SHORTEST_VARYING;
}

/** In base64 a time cannot be told from the text around it. */
const hidesTime = (text: string): boolean =>
  timesIn(Buffer.from(text, 'base64').toString('latin1')).some(({ unitMs }) => unitMs <= MINUTE_MS);

/** The first sample is the recording's. Undefined where they differ too little, or are not one name, id or time. */
export function shapeOf(samples: readonly Sample[]): Shape | undefined {
  const texts = samples.map(({ text }) => text);
  if (texts.some(({ length }) => length > LONGEST_VARYING) || !differEnough(texts) || texts.every(hidesTime))
    return undefined;
  const pieces = piecesOf(samples);
  if (pieces === undefined) return undefined;
  const offsetMinutes = pieces.flatMap((piece) => piece.offsetMinutes ?? []);
  const isCoarse = pieces.every(({ kind }) => kind === 'constant' || kind === 'coarse time');
  return {
    pattern: pieces.map(({ pattern }) => pattern).join(''),
    ...(offsetMinutes.length > 0 && { clock: { offsetMinutes, isCoarse } }),
    restsOnLuck: pieces.some(({ kind }) => kind === 'random'),
    countsUp: pieces.some(({ countsUp }) => countsUp),
  };
}
