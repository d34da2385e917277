// Reads the times that stand in a text, also inside a word, as in `v120260102030405`.
import { escapeRegExp } from '../../text/regexp.ts';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const MONTH_NAMES = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

const YEAR = '(?<year>2[01]\\d\\d)';
const SHORT_YEAR = '(?<year>\\d\\d)';
const MONTH = '(?<month>0[1-9]|1[0-2])';
const MONTH_NAME = `(?<month>${MONTH_NAMES.join('|')})`;
const DAY = '(?<day>0[1-9]|[12]\\d|3[01])';
const HOUR = '[-_.T ]?(?<hour>[01]\\d|2[0-3])';
const MINUTE = '[-_:.]?(?<minute>[0-5]\\d)';
const SECOND = '[-_:.]?(?<second>[0-5]\\d)';
const ZONE = 'Z|[+-]\\d\\d:\\d\\d';
const EPOCH = '(?<epoch>[1-4]\\d{9})';

const NUMERIC_DATES = [
  [YEAR, MONTH, DAY],
  [DAY, MONTH, YEAR],
  [MONTH, DAY, YEAR],
  [SHORT_YEAR, MONTH, DAY],
].map((fields) => fields.join('[-_/.]?'));
const WORDED_DATES = [
  `(?:[A-Z][a-z]{2}, )?(?<day>\\d\\d?)[- ]${MONTH_NAME}[- ](?<year>(?:2[01])?\\d\\d)`,
  `(?:[A-Z][a-z]{2} )?${MONTH_NAME} (?<day>\\d\\d?),? ${YEAR}`,
];
const TIMES_OF_DAY = [
  '',
  HOUR,
  `${HOUR}${MINUTE}(?<zone>${ZONE})?`,
  `${HOUR}${MINUTE}${SECOND}(?<fraction>\\.\\d+)?(?<zone>${ZONE})?`,
];
/** What the plugin SDK puts after a `name_prefix`, and the google provider's short form of it. */
const NAME_SUFFIXES = [
  `${YEAR}${MONTH}${DAY}${HOUR}${MINUTE}${SECOND}(?<counter>\\d{4}[\\da-f]{8})`,
  `${SHORT_YEAR}${MONTH}${DAY}(?<counter>[\\da-f]{3})`,
];
const EPOCHS = ['\\.\\d+', '\\d{3}', '\\d{6}', '\\d{9}'].map((digits) => `${EPOCH}(?<fraction>${digits})`);

/** Each is a lookahead, so that times which overlap are all found. */
const FORMATS = [
  ...[...NUMERIC_DATES, ...WORDED_DATES].flatMap((date) => TIMES_OF_DAY.map((time) => date + time)),
  ...NAME_SUFFIXES,
  EPOCH,
  ...EPOCHS,
].map((source) => new RegExp(`(?=(?<text>${source}))`, 'g'));

type Field = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'epoch' | 'fraction' | 'counter' | 'zone';
type Fields = Partial<Record<Field, string>>;

export interface Time {
  text: string;
  /** Where it begins in the text that holds it. */
  index: number;
  /** Equal for two times that are written alike. */
  format: RegExp;
  fields: Fields;
  /** When its second, minute, hour or day begins. Without a zone it is taken for UTC. */
  ms: number;
  /** How long that second, minute, hour or day is. */
  unitMs: number;
}

function msOf({ epoch, year = '', month = '', day, hour = '0', minute = '0', second = '0', zone }: Fields): number {
  if (epoch !== undefined) return Number(epoch) * SECOND_MS;
  const monthIndex = MONTH_NAMES.includes(month) ? MONTH_NAMES.indexOf(month) : Number(month) - 1;
  const fullYear = Number(year.padStart(4, '20'));
  const zoneMs = zone === undefined ? 0 : Date.parse(`1970-01-01T00:00${zone}`);
  return Date.UTC(fullYear, monthIndex, Number(day), Number(hour), Number(minute), Number(second)) + zoneMs;
}

function unitOf({ epoch, second, minute, hour }: Fields): number {
  if (epoch ?? second) return SECOND_MS;
  if (minute) return MINUTE_MS;
  return hour ? HOUR_MS : DAY_MS;
}

/** Every way to read a piece of the text as a time, the longest first. Most runs of digits can be read as some time. */
export function timesIn(text: string): Time[] {
  const times = FORMATS.flatMap((format) =>
    [...text.matchAll(format)].map(({ index, groups: fields = {} }) => ({
      text: fields.text as string,
      index,
      format,
      fields,
      ms: msOf(fields),
      unitMs: unitOf(fields),
    })),
  );
  return times.sort((a, b) => b.text.length - a.text.length);
}

/** Whether a clock showed this time at some moment from `from` to `to`. */
export const isBetween = ({ ms, unitMs }: Time, from: number, to: number): boolean => ms + unitMs > from && ms <= to;

function layoutOf(text: string): string {
  return text.replace(
    /(?<![\d:])(\d\d?)(?=,? (?:[A-Z][a-z]|2\d{3}))|(\d+)|([A-Z][a-z]{2})|./g,
    (piece, day, digits, name) => {
      if (day) return '\\d\\d?';
      if (digits) return `\\d{${piece.length}}`;
      return name ? '[A-Z][a-z]{2}' : escapeRegExp(piece);
    },
  );
}

/**
 * A regular expression for times that are written like these, and whether two in one second would differ.
 * Seconds or a fraction that all of them share are the test's own digits, as the 1 of `20260102030405.1` is.
 */
export function patternOfTimes(times: readonly Time[]): { pattern: string; isFine: boolean } {
  const [{ text, fields }] = times as [Time];
  const { second = '', fraction = '', counter = '', zone = '' } = fields;
  const isShared = (field: Field): boolean => times.every((time) => time.fields[field] === fields[field]);
  const anyFraction = /^\d/.test(fraction) ? layoutOf(fraction) : '\\.\\d+';
  const ownSeconds = isShared('second') && !counter ? second : '';
  const pieces = [
    layoutOf(text.slice(0, text.length - (ownSeconds + fraction + counter + zone).length)),
    ownSeconds,
    isShared('fraction') ? escapeRegExp(fraction) : anyFraction,
    counter && `[\\da-f]{${counter.length}}`,
    zone && `(?:${ZONE})`,
  ];
  return { pattern: pieces.join(''), isFine: counter !== '' || !isShared('fraction') };
}
