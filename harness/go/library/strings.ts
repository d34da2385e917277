// Go's `strings`, `strconv` and `path` packages, as far as tests use them to build their configs.
import { posix } from 'node:path';
import { newSlice } from '../language/slices.ts';
import { ERROR, INT, STRING, wrapped } from '../language/types.ts';
import {
  assumedValue,
  guessOf,
  isText,
  joinTexts,
  type Native,
  Tuple,
  Typed,
  Unknown,
  type Value,
} from '../language/values.ts';
import { quote } from './verbs.ts';

/** What Go calls white space. JavaScript's `\s` has U+FEFF too, and lacks U+0085. */
const SPACE = /\p{White_Space}/u;

export const areStrings = (values: Value | undefined): values is string[] =>
  Array.isArray(values) && values.every((value) => typeof value === 'string');

/** The results of a function that also returns an error, when it succeeds. */
export const withoutError = (value: Value | undefined): Value | undefined =>
  value === undefined ? undefined : new Tuple(value, new Typed(ERROR, null));

type StringFunction = (...args: string[]) => Value | undefined;

/** A function of strings alone, whose result is unknown if one of them is. */
const ofStrings =
  (run: StringFunction): Native =>
  (args) =>
    areStrings(args) ? run(...args) : undefined;

/** The same, for a question that may be asked of an unset variable. */
const askStrings =
  (run: StringFunction): Native =>
  (args, call) =>
    ofStrings(run)(args.map(assumedValue), call);

/** Outside ASCII, Go and JavaScript change the case of letters differently. */
const ifAscii =
  (run: StringFunction): StringFunction =>
  (...args) =>
    args.every((text) => Buffer.byteLength(text) === text.length) ? run(...args) : undefined;

function trim(text: string, isCut: (char: string) => boolean, sides: 'left' | 'right' | 'both'): string {
  const chars = [...text];
  const first = chars.findIndex((char) => !isCut(char));
  if (first === -1) return '';
  const last = chars.findLastIndex((char) => !isCut(char));
  return chars.slice(sides === 'right' ? 0 : first, sides === 'left' ? undefined : last + 1).join('');
}

const trimCutset = (sides: 'left' | 'right' | 'both'): Native =>
  ofStrings((text, cutset) => trim(text, (char) => cutset.includes(char), sides));

const replace: Native = ([text, old, replacement, limit = -1n], { machine, site }) => {
  if (!isText(text) || typeof old !== 'string' || !old || !isText(replacement) || typeof limit !== 'bigint') return;
  const [first = '', ...pieces] = guessOf(text).split(old);
  machine.reserve(pieces.length * guessOf(replacement).length, site);
  const parts = pieces.flatMap((piece, index) => [limit < 0 || index < limit ? replacement : old, piece]);
  return joinTexts([text instanceof Unknown ? new Unknown(text.note, { guess: first }) : first, ...parts]);
};

const splitter =
  (split: (...args: string[]) => string[]): Native =>
  (args, { machine, site }) => {
    if (!areStrings(args)) return undefined;
    const parts = split(...args);
    machine.reserveElements(parts.length, site);
    return newSlice(STRING, parts);
  };

const toText: Native = ([value, radix = 10n]) => {
  if (value instanceof Unknown) return joinTexts([value]);
  return (typeof value === 'bigint' || typeof value === 'boolean') && radix === 10n ? String(value) : undefined;
};

function parseInteger(text: string): bigint | undefined {
  if (!/^-?\d{1,19}$/.test(text)) return undefined;
  const value = BigInt(text);
  return wrapped(value, INT) === value ? value : undefined;
}

function joinPath(...parts: string[]): string {
  if (parts.every((part) => part === '')) return '';
  return posix.join(...parts).replace(/(?<=.)\/$/s, '');
}

export const STRING_NATIVES: Record<string, Native> = {
  'strings.Contains': askStrings((text, part) => text.includes(part)),
  'strings.EqualFold': askStrings(ifAscii((a, b) => a.toLowerCase() === b.toLowerCase())),
  'strings.HasPrefix': askStrings((text, part) => text.startsWith(part)),
  'strings.HasSuffix': askStrings((text, part) => text.endsWith(part)),
  'strings.Fields': splitter((text) => text.split(SPACE).filter(Boolean)),
  'strings.Split': splitter((text, separator) => (separator ? text.split(separator) : [...text])),
  'strings.ToLower': ofStrings(ifAscii((text) => text.toLowerCase())),
  'strings.ToUpper': ofStrings(ifAscii((text) => text.toUpperCase())),
  'strings.Title': ofStrings(ifAscii((text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()))),
  'strings.TrimSpace': ofStrings((text) => trim(text, (char) => SPACE.test(char), 'both')),
  'strings.TrimPrefix': ofStrings((text, part) => (text.startsWith(part) ? text.slice(part.length) : text)),
  'strings.TrimSuffix': ofStrings((text, part) => (part && text.endsWith(part) ? text.slice(0, -part.length) : text)),
  'strings.Trim': trimCutset('both'),
  'strings.TrimLeft': trimCutset('left'),
  'strings.TrimRight': trimCutset('right'),
  'strings.Replace': replace,
  'strings.ReplaceAll': replace,
  'strings.Join'([parts, separator]) {
    if (parts === null) return '';
    const areTexts = Array.isArray(parts) && parts.every(isText);
    return areTexts && typeof separator === 'string' ? joinTexts(parts, separator) : undefined;
  },
  'strings.Repeat'([text, count], { machine, site }) {
    if (typeof text !== 'string' || typeof count !== 'bigint') return undefined;
    if (count < 0) return machine.runtimeError(site, 'negative count');
    machine.reserve(text.length * Number(count), site);
    return text.repeat(Number(count));
  },
  'strconv.Itoa': toText,
  'strconv.FormatInt': toText,
  'strconv.FormatBool': toText,
  'strconv.Quote'([text]) {
    if (text instanceof Unknown) return joinTexts(['"', text, '"']);
    return typeof text === 'string' ? quote(text) : undefined;
  },
  'strconv.Atoi': ofStrings((text) => withoutError(parseInteger(text))),
  'strconv.ParseBool': ofStrings((text) => withoutError(/^(true|false)$/.test(text) ? text === 'true' : undefined)),
  'path.Join': ofStrings(joinPath),
  'path.Base': ofStrings((path) => (path === '' ? '.' : posix.basename(path) || '/')),
};
