// Undoes encodings, layer by layer, to see what a text holds. encodings.ts goes the other way, from a value to its
// spellings. The two share no list, so that a spelling which is missing there is still found here.
import { isUtf8 } from 'node:buffer';
import { constants, gunzipSync } from 'node:zlib';

const MOST_LAYERS = 5;
/** For one text. It bounds the work on a text that is made to decode in many ways. */
const MOST_DECODINGS = 200;
const MAX_UNZIPPED_BYTES = 32 * 2 ** 20;

/** No encoding uses this character, so it keeps the decodings of several runs apart. */
export const RUN_SEPARATOR = '\x1e';

/** All text here is bytes, with a Latin-1 character for each. */
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
const byteOf = (hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** JSON, YAML and Go's `%q`. */
const withoutBackslashes = (text: string): string =>
  text.replace(/((?:\\u[\da-f]{4})+)|\\x([\da-f]{2})|\\(.)/gis, (_, units?: string, hex?: string, other = '') => {
    if (units) return bytesOf(JSON.parse(`"${units.toLowerCase()}"`) as string);
    return hex ? byteOf(hex) : (ESCAPED[other] ?? other);
  });

const withoutPercents = (text: string): string => text.replace(/%([\da-f]{2})/gi, (_, hex: string) => byteOf(hex));

const asQuery = (text: string): string => (text.includes('%') ? withoutPercents(text.replaceAll('+', ' ')) : text);

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const withoutEntities = (text: string): string =>
  text.replace(/&(?:#(\d{1,5}|x[\da-f]{1,4})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
    code ? bytesOf(String.fromCodePoint(Number(code.replace(/^x/i, '0x')))) : (ENTITIES[name] ?? entity),
  );

const fromUtf16 = (text: string): string[] =>
  text.includes('\0')
    ? [0, 1].map((skipped) => bytesOf(Buffer.from(text.slice(skipped), 'latin1').toString('utf16le')))
    : [];

function unzipped(text: string): string[] {
  const start = text.indexOf('\x1f\x8b\x08');
  if (start < 0) return [];
  const options = { maxOutputLength: MAX_UNZIPPED_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
  try {
    return [gunzipSync(Buffer.from(text.slice(start), 'latin1'), options).toString('latin1')];
  } catch {
    // Other bytes begin in the same way by chance.
    return [];
  }
}

/** Text before the encoded part may have joined its run, so each alignment is tried. */
function decodedRuns(text: string, run: RegExp, encoding: 'base64' | 'hex', alignments: number[]): string[] {
  const runs = [...new Set(text.match(run))].map((it) => it.replace(/\s/g, ''));
  return runs.flatMap((it) => alignments.map((skipped) => Buffer.from(it.slice(skipped), encoding).toString('latin1')));
}

const BASE64_RUN = /(?:[\w+/-]{60,76}\r?\n){1,10000}[\w+/-]*|[\w+/-]{11,}/g;
const HEX_RUN = /[\da-f]{16,}/gi;
/** As much as the shortest secret, in ASCII or in UTF-16. Decoding what was never encoded seldom gives that. */
const LOOKS_LIKE_TEXT = /(?:[ -~]\0?){8}/;

function peel(text: string): string[] {
  const decoded = [
    ...decodedRuns(text, BASE64_RUN, 'base64', [0, 1, 2, 3]),
    ...decodedRuns(text, HEX_RUN, 'hex', [0, 1]),
  ];
  const readable = decoded.filter((it) => LOOKS_LIKE_TEXT.test(it) || isUtf8(Buffer.from(it, 'latin1')));
  return [
    readable.join(RUN_SEPARATOR),
    [text, ...decoded].flatMap(unzipped).join(RUN_SEPARATOR),
    ...[withoutBackslashes, withoutPercents, asQuery, withoutEntities].map((decode) => decode(text)),
    ...fromUtf16(text),
  ];
}

/** The bytes themselves first, then all that they decode to, each as Latin-1 text. */
export function decodingsOf(data: string | Buffer): string[] {
  const all = new Set([Buffer.from(data).toString('latin1')]);
  let layer = [...all];
  for (let depth = 0; depth < MOST_LAYERS && all.size < MOST_DECODINGS; depth++) {
    layer = [...new Set(layer.flatMap(peel))].filter((it) => it !== '' && !all.has(it));
    for (const text of layer) all.add(text);
  }
  return [...all];
}

/** Letter case, folded lines, and `+` for a space do not hide a value. */
const squeezed = (text: string): string => text.toLowerCase().replace(/[\s+]/g, '');

/** What a decoding has beside the values. Undefined where it holds none of them. */
export function besideValues(decoding: string, values: Iterable<string>): string | undefined {
  const held = valuesAmong([decoding], values).toSorted((a, b) => b.length - a.length);
  if (held.length === 0) return undefined;
  return held.reduce((rest, value) => rest.replaceAll(squeezed(bytesOf(value)), ''), squeezed(decoding));
}

/** Which of the values the decodings hold. */
export function valuesAmong(decodings: readonly string[], values: Iterable<string>): string[] {
  const haystack = decodings.map(squeezed).join('\n');
  return [...values].filter((value) => haystack.includes(squeezed(bytesOf(value)) || value));
}
