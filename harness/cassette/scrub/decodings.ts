// Undoes encodings, layer by layer, to see what a text holds. encodings.ts goes the other way, from a value to its
// spellings. The two share no list, so that a spelling which is missing there is still found here.
import { isUtf8 } from 'node:buffer';
import { constants, gunzipSync } from 'node:zlib';
import { isLarge, makeRoomFor } from '../../text/large.ts';

const MOST_LAYERS = 5;
/** For one text. It bounds the work on a text that is made to decode in many ways. */
const MOST_DECODINGS = 200;
const LONGEST_BINARY = 2 ** 16;
const WINDOW_BYTES = 2 ** 19;
/** Room for the part of a value that is looked for, in any encoding. */
const OVERLAP_BYTES = 2 ** 16;
const LONGEST_SEARCHED = 2 ** 12;
const MAX_UNZIPPED_BYTES = 32 * 2 ** 20;

/** No encoding uses this character, so it keeps the decodings of several runs apart. */
export const RUN_SEPARATOR = '\x1e';

/** All text here is bytes, with a Latin-1 character for each. */
export function latin1Of(data: string | Buffer): string {
  if (typeof data !== 'string') return data.toString('latin1');
  // ASCII needs no copy.
  return Buffer.byteLength(data) === data.length ? data : Buffer.from(data).toString('latin1');
}

const byteOf = (hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** JSON, YAML and Go's `%q`. */
const withoutBackslashes = (text: string): string =>
  text.replace(/((?:\\u[\da-f]{4})+)|\\x([\da-f]{2})|\\(.)/gis, (_, units?: string, hex?: string, other = '') => {
    if (units) return latin1Of(JSON.parse(`"${units.toLowerCase()}"`) as string);
    return hex ? byteOf(hex) : (ESCAPED[other] ?? other);
  });

const withoutPercents = (text: string): string => text.replace(/%([\da-f]{2})/gi, (_, hex: string) => byteOf(hex));

const asQuery = (text: string): string => (text.includes('%') ? withoutPercents(text.replaceAll('+', ' ')) : text);

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const withoutEntities = (text: string): string =>
  text.replace(/&(?:#(\d{1,5}|x[\da-f]{1,4})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
    code ? latin1Of(String.fromCodePoint(Number(code.replace(/^x/i, '0x')))) : (ENTITIES[name] ?? entity),
  );

const fromUtf16 = (text: string): string[] =>
  text.includes('\0')
    ? [0, 1].map((skipped) => latin1Of(Buffer.from(text.slice(skipped), 'latin1').toString('utf16le')))
    : [];

const GZIP_START = Buffer.from([0x1f, 0x8b, 0x08]);

function unzipped(bytes: Buffer): string[] {
  const start = bytes.indexOf(GZIP_START);
  if (start < 0) return [];
  const options = { maxOutputLength: MAX_UNZIPPED_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
  try {
    return [gunzipSync(bytes.subarray(start), options).toString('latin1')];
  } catch {
    // Other bytes begin in the same way by chance.
    return [];
  }
}

/** Text before the encoded part may have joined its run, so each alignment is tried. */
function* decodedRuns(text: string, run: RegExp, encoding: keyof typeof ALIGNMENTS): Generator<Buffer> {
  for (const found of new Set(text.match(run))) {
    const digits = found.replace(/\s/g, '');
    for (const skipped of ALIGNMENTS[encoding]) {
      makeRoomFor(digits);
      yield Buffer.from(digits.slice(skipped), encoding);
    }
  }
}

const ALIGNMENTS = { base64: [0, 1, 2, 3], hex: [0, 1] };
// With `{11,}` a run of megabytes would overflow the stack.
const BASE64_RUN = /(?:[\w+/-]{60,76}\r?\n){1,10000}[\w+/-]*|[\w+/-]{11}[\w+/-]*/g;
const HEX_RUN = /[\da-f]{16}[\da-f]*/gi;
/** Base64 that is longer than the overlap of two windows, in one line or in many. */
const LONG_BASE64_RUN = /(?<![\w+/\r\n-])[\w+/\r\n-]{60000}[\w+/\r\n-]*/g;
/** As much as the shortest secret, in ASCII or in UTF-16. Decoding what was never encoded seldom gives that. */
const LOOKS_LIKE_TEXT = /(?:[ -~]\0?){8}/;
/** Eight characters of UTF-8 or more, with the zeros of UTF-16. */
const STRETCH_OF_TEXT = /(?:[\t\n\r -~]\0?|[\xc2-\xf4][\x80-\xbf]{1,3}){8}[\0\t\n\r -~\x80-\xf4]*/g;

const isText = (bytes: string): boolean => isUtf8(Buffer.from(bytes, 'latin1'));

/** Long binary data has every kind of escape by chance, and would decode in all ways. So only its text is decoded further. */
const withoutLongBinary = (bytes: string): string =>
  bytes.length <= LONGEST_BINARY || isText(bytes) ? bytes : (bytes.match(STRETCH_OF_TEXT) ?? []).join(RUN_SEPARATOR);

function peel(bytes: string): string[] {
  const text = withoutLongBinary(bytes);
  const decoded = [...decodedRuns(text, BASE64_RUN, 'base64'), ...decodedRuns(text, HEX_RUN, 'hex')];
  const readable = decoded.map(latin1Of).filter((it) => LOOKS_LIKE_TEXT.test(it) || isText(it));
  return [
    readable.join(RUN_SEPARATOR),
    [Buffer.from(bytes, 'latin1'), ...decoded].flatMap(unzipped).join(RUN_SEPARATOR),
    ...[withoutBackslashes, withoutPercents, asQuery, withoutEntities].map((decode) => decode(text)),
    ...fromUtf16(text),
  ];
}

/** All are in memory at once. */
function decodingsOfSmall(bytes: string): Set<string> {
  const all = new Set([bytes]);
  let layer = [...all];
  for (let depth = 0; depth < MOST_LAYERS && all.size < MOST_DECODINGS; depth++) {
    layer = [...new Set(layer.flatMap(peel))].filter((it) => it !== '' && !all.has(it));
    for (const text of layer) all.add(text);
  }
  return all;
}

/** Window by window. Only gzip has to be undone as a whole. */
function* decodingsOfLarge(bytes: string, layers: number): Generator<string> {
  for (let start = 0; start < bytes.length; start += WINDOW_BYTES) {
    yield* decodingsOfSmall(bytes.slice(start, start + WINDOW_BYTES + OVERLAP_BYTES));
  }
  if (layers === 0) return;
  for (const inner of unzipped(Buffer.from(bytes, 'latin1'))) yield* decodingsOfLarge(inner, layers - 1);
  // Base64 inside JSON has its line breaks escaped.
  for (const decoded of decodedRuns(bytes.replace(/\\[rn]/g, ''), LONG_BASE64_RUN, 'base64')) {
    for (const inner of unzipped(decoded)) yield* decodingsOfLarge(inner, layers - 1);
  }
}

/** The bytes themselves first, then all that they decode to, each as Latin-1 text. Large data comes in pieces. */
export function decodingsOfLatin1(bytes: string): Iterable<string> {
  makeRoomFor(bytes);
  return isLarge(bytes) ? decodingsOfLarge(bytes, MOST_LAYERS) : decodingsOfSmall(bytes);
}

export const decodingsOf = (data: string | Buffer): Iterable<string> => decodingsOfLatin1(latin1Of(data));

export function* decodingsOfAll(texts: Iterable<string | Buffer>): Generator<string> {
  for (const text of new Set(texts)) yield* decodingsOf(text);
}

/** Letter case, folded lines, and `+` for a space do not hide a value. */
const squeezed = (text: string): string => text.toLowerCase().replace(/[\s+]/g, '');

/** What a decoding has beside the values. Undefined where it holds none of them. */
export function besideValues(decoding: string, values: Iterable<string>): string | undefined {
  const held = valuesAmong([decoding], values).toSorted((a, b) => b.length - a.length);
  if (held.length === 0) return undefined;
  return held.reduce((rest, value) => rest.replaceAll(squeezed(latin1Of(value)), ''), squeezed(decoding));
}

const beginningOf = (value: string): string => value.slice(0, LONGEST_SEARCHED).replace(/\p{Cs}$/u, '');

/** Which of the values the decodings hold. Of a long value the beginning is enough. */
export function valuesAmong(decodings: Iterable<string>, values: Iterable<string>): string[] {
  const wanted = [...values].map((value) => ({
    value,
    text: squeezed(latin1Of(beginningOf(value))) || value,
    isHeld: false,
  }));
  if (wanted.length === 0) return [];
  for (const decoding of decodings) {
    const haystack = squeezed(decoding);
    for (const it of wanted) it.isHeld ||= haystack.includes(it.text);
  }
  return wanted.filter(({ isHeld }) => isHeld).map(({ value }) => value);
}
