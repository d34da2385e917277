// The parts of Go's standard library that tests use to build their configs.
import { posix } from 'node:path';
import { escapeRegExp } from '../../text/regexp.ts';
import {
  assumedValue,
  type Call,
  dereference,
  GoMap,
  guessOf,
  isText,
  joinTexts,
  type Native,
  Struct,
  type Text,
  Tuple,
  Unknown,
  type Value,
} from '../language/values.ts';
import { formatValue, quote, sprint, sprintf } from './format.ts';
import { translateRegExp } from './regexp.ts';

export const faultAt =
  ({ machine, site }: Call) =>
  (message: string): Unknown =>
    machine.unknown(site, message);

export const nothing: Native = () => null;

export const areStrings = (values: Value | undefined): values is string[] =>
  Array.isArray(values) && values.every((value) => typeof value === 'string');

/** A function of strings alone, whose result is unknown if one of them is. */
export const ofStrings =
  (run: (...args: string[]) => Value | undefined): Native =>
  (args) =>
    areStrings(args) ? run(...args) : undefined;

/** The same, for a question that may be asked of an unset variable. */
const askStrings =
  (run: (...args: string[]) => Value | undefined): Native =>
  (args, call) =>
    ofStrings(run)(args.map(assumedValue), call);

const trim = (start: boolean, end: boolean): Native =>
  ofStrings((text, cutset) => {
    const chars = [...text];
    const isKept = (char: string): boolean => !cutset.includes(char);
    if (!chars.some(isKept)) return '';
    return chars.slice(start ? chars.findIndex(isKept) : 0, end ? chars.findLastIndex(isKept) + 1 : undefined).join('');
  });

const replace: Native = ([text, old, replacement, limit = -1n], { machine, site }) => {
  if (!isText(text) || typeof old !== 'string' || !old || !isText(replacement) || typeof limit !== 'bigint') return;
  const [first = '', ...pieces] = guessOf(text).split(old);
  machine.reserve(pieces.length * guessOf(replacement).length, site);
  const parts = pieces.flatMap((piece, index) => [limit < 0 || index < limit ? replacement : old, piece]);
  return joinTexts([text instanceof Unknown ? new Unknown(text.note, { guess: first }) : first, ...parts]);
};

function write(target: Value | undefined, text: Text | undefined, { machine, site }: Call): Value | undefined {
  const buffer = dereference(target ?? null);
  if (!(buffer instanceof Struct) || !BUFFERS.includes(buffer.type)) return undefined;
  const joined = joinTexts([contentOf(buffer), text ?? machine.unknown(site)]);
  machine.reserve(guessOf(joined).length, site);
  buffer.fields.set('content', joined);
  return new Tuple(typeof text === 'string' ? BigInt(Buffer.byteLength(text)) : joined, null);
}

function contentOf(buffer: Value | undefined): Text {
  const content = buffer instanceof Struct ? buffer.fields.get('content') : undefined;
  return isText(content) ? content : '';
}

const BUFFERS = ['strings.Builder', 'bytes.Buffer'];
const BUFFER_METHODS: Record<string, Native> = {
  WriteString: ([buffer, text], call) => write(buffer, isText(text) ? text : undefined, call),
  String: ([buffer]) => contentOf(buffer),
};

/** Only lists and maps of plain values, since a struct's JSON depends on its tags. */
function toJson(value: Value, depth = 0): string | undefined {
  if (depth > 10) return undefined;
  if (typeof value === 'string')
    return quote(value).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  if (value === null || ['bigint', 'number', 'boolean'].includes(typeof value)) return String(value);
  if (!Array.isArray(value) && !(value instanceof GoMap)) return undefined;
  const keys = Array.isArray(value) ? [] : [...value.keys()].sort();
  const members = Array.isArray(value) ? value : keys.map((key) => value.get(key) ?? null);
  const parts = members.map((member) => toJson(member, depth + 1));
  if (parts.includes(undefined)) return undefined;
  if (Array.isArray(value)) return `[${parts.join(',')}]`;
  return `{${keys.map((key, index) => `${toJson(String(key))}:${parts[index]}`).join(',')}}`;
}

const withoutError = (value: Value | undefined): Value | undefined =>
  value === undefined ? undefined : new Tuple(value, null);

const sortStrings: Native = ([list]) => (areStrings(list) ? list.sort() && null : undefined);

const toText: Native = ([value = null, radix = 10n], call) =>
  radix === 10n ? formatValue(value, faultAt(call)) : undefined;

export const STANDARD_LIBRARY: Record<string, Native> = {
  'fmt.Sprintf': (args, call) => sprintf(args, faultAt(call)),
  'fmt.Sprint': (args, call) => sprint(args, faultAt(call)),
  'fmt.Sprintln': (args, call) =>
    joinTexts([
      joinTexts(
        args.map((arg) => formatValue(arg, faultAt(call))),
        ' ',
      ),
      '\n',
    ]),
  'fmt.Fprintf': ([buffer, ...args], call) => write(buffer, sprintf(args, faultAt(call)), call),
  'fmt.Fprint': ([buffer, ...args], call) => write(buffer, sprint(args, faultAt(call)), call),
  ...Object.fromEntries(
    ['fmt', 'log'].flatMap((from) => ['Print', 'Printf', 'Println'].map((name) => [`${from}.${name}`, nothing])),
  ),
  ...Object.fromEntries(
    BUFFERS.flatMap((type) => Object.entries(BUFFER_METHODS).map(([name, method]) => [`${type}.${name}`, method])),
  ),
  'strings.Contains': askStrings((text, part) => text.includes(part)),
  'strings.EqualFold': askStrings((a, b) => a.toLowerCase() === b.toLowerCase()),
  'strings.HasPrefix': askStrings((text, part) => text.startsWith(part)),
  'strings.HasSuffix': askStrings((text, part) => text.endsWith(part)),
  'strings.Fields': ofStrings((text) => text.split(/\s+/).filter(Boolean)),
  'strings.Split': ofStrings((text, separator) => (separator ? text.split(separator) : [...text])),
  'strings.ToLower': ofStrings((text) => text.toLowerCase()),
  'strings.ToUpper': ofStrings((text) => text.toUpperCase()),
  'strings.Title': ofStrings((text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  'strings.TrimSpace': ofStrings((text) => text.trim()),
  'strings.TrimPrefix': ofStrings((text, part) => (text.startsWith(part) ? text.slice(part.length) : text)),
  'strings.TrimSuffix': ofStrings((text, part) => (part && text.endsWith(part) ? text.slice(0, -part.length) : text)),
  'strings.Trim': trim(true, true),
  'strings.TrimLeft': trim(true, false),
  'strings.TrimRight': trim(false, true),
  'strings.Replace': replace,
  'strings.ReplaceAll': replace,
  'strings.Join'([parts, separator]) {
    if (parts === null) return '';
    return Array.isArray(parts) && parts.every(isText) && typeof separator === 'string'
      ? joinTexts(parts, separator)
      : undefined;
  },
  'strings.Repeat'([text, count], { machine, site }) {
    if (typeof text !== 'string' || typeof count !== 'bigint' || count < 0) return undefined;
    machine.reserve(text.length * Number(count), site);
    return text.repeat(Number(count));
  },
  'strconv.Itoa': toText,
  'strconv.FormatInt': toText,
  'strconv.FormatBool': toText,
  'strconv.Quote': ([text = null], call) => formatValue(text, faultAt(call), 'q'),
  'strconv.Atoi': ofStrings((text) => withoutError(/^-?\d{1,19}$/.test(text) ? BigInt(text) : undefined)),
  'strconv.ParseBool': ofStrings((text) => withoutError(/^(true|false)$/.test(text) ? text === 'true' : undefined)),
  'slices.Contains': ([list = null, item]) =>
    (list === null || areStrings(list)) && typeof item === 'string' ? Boolean(list?.includes(item)) : undefined,
  'slices.Sort': sortStrings,
  'sort.Strings': sortStrings,
  'maps.Clone': ([map]) => (map instanceof GoMap ? Object.assign(new GoMap(map), { zero: map.zero }) : undefined),
  'maps.Copy'([target, source]) {
    if (!(target instanceof GoMap && source instanceof GoMap)) return undefined;
    for (const [key, value] of source) target.set(key, value);
    return null;
  },
  'math.Pow10': ([power]) => (typeof power === 'bigint' ? 10 ** Number(power) : undefined),
  'path.Join': ofStrings(posix.join),
  'path.Base': ofStrings((path) => posix.basename(path)),
  'json.Marshal': ([value = null]) => withoutError(toJson(value)),
  'regexp.MustCompile': ofStrings(translateRegExp),
  'regexp.Compile': ofStrings((pattern) => withoutError(translateRegExp(pattern))),
  'regexp.QuoteMeta': ofStrings(escapeRegExp),
};
