// The ways in which a value may be written inside other text: escaped for JSON or a URL, or in base64.
import { isLarge, makeRoomFor } from '../../text/large.ts';
import { latin1Of } from './decodings.ts';

/** encodeURIComponent throws on half of a surrogate pair. */
const urlEncoded = (value: string): string => encodeURIComponent(Buffer.from(value).toString());

const hexOf = (character: string): string => character.charCodeAt(0).toString(16);

const jsonEscaped = (value: string): string => JSON.stringify(value).slice(1, -1);

/** Go escapes five characters that encodeURIComponent leaves. */
const strictlyUrlEncoded = (value: string): string =>
  urlEncoded(value).replace(/[!'()*]/g, (character) => `%${hexOf(character).toUpperCase()}`);

const XML_ESCAPES: Record<string, string> = { '"': '&#34;', "'": '&#39;', '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Each writes a value in the same way wherever it stands. Go's are those of providers, `jsonencode` and `urlencode`. */
const SPELLINGS = {
  plain: (value) => value,
  json: jsonEscaped,
  form: (value) => new URLSearchParams({ v: value }).toString().slice('v='.length),
  url: urlEncoded,
  lowerCaseUrl: (value) => urlEncoded(value).replace(/%../g, (code) => code.toLowerCase()),
  strictUrl: strictlyUrlEncoded,
  goJson: (value) => jsonEscaped(value).replace(/[<>&\u2028\u2029]/g, (it) => `\\u${hexOf(it).padStart(4, '0')}`),
  goQuery: (value) => strictlyUrlEncoded(value).replaceAll('%20', '+'),
  goPath: (value) => strictlyUrlEncoded(value).replace(/%(24|26|2B|3A|3D|40)/g, (code) => decodeURIComponent(code)),
  goXml: (value) => value.replace(/["'&<>]/g, (it) => XML_ESCAPES[it] ?? it),
} satisfies Record<string, (value: string) => string>;

const NESTING = [SPELLINGS.json, SPELLINGS.goJson, SPELLINGS.goQuery];
/** Such as `urlencode(jsonencode(…))`. */
const NESTED = NESTING.flatMap((outer) => NESTING.map((inner) => (value: string) => outer(inner(value))));

/** What to search for to find a value, each with the same spelling of its replacement. The plain one is first. */
export function spellingsOf(value: string, replacement: string): [value: string, replacement: string][] {
  // Each spelling is a copy. Any other of a large value is found by decoding.
  const spellings = isLarge(value) ? [SPELLINGS.plain] : [...Object.values(SPELLINGS), ...NESTED];
  const inText = spellings.map((spell): [string, string] => [spell(value), spell(replacement)]);
  // Binary data and decoded base64 are searched as Latin-1, in which each byte of UTF-8 is a character.
  return [...inText, ...inText.map(([from, to]): [string, string] => [latin1Of(from), latin1Of(to)])];
}

/** Base64 in either alphabet, perhaps URL-encoded, perhaps wrapped into lines. */
const BASE64_RUN = /(?:[\w+/-]{60,76}\r?\n){0,10000}[\w+/-]+(?:%2[BF][\w+/-]*){0,10000}(?:=|%3D){0,2}/gi;
/** Shorter runs are mostly ordinary words. */
const SHORTEST_RUN = 8;
const DIGITS_PER_GROUP = 4;

function editRun(run: string, edit: (decoded: string) => string): string {
  if (run.length < SHORTEST_RUN) return run;
  const isUrlEncoded = run.includes('%');
  const digits = (isUrlEncoded ? decodeURIComponent(run) : run).replace(/\s/g, '');
  // Text before the encoded part may have joined the run, so try each alignment.
  for (let skipped = 0; skipped < DIGITS_PER_GROUP; skipped++) {
    makeRoomFor(digits);
    const decoded = Buffer.from(digits.slice(skipped), 'base64').toString('latin1');
    const edited = edit(decoded);
    if (edited === decoded) continue;
    const alphabet = /[-_]/.test(digits) ? 'base64url' : 'base64';
    const editedRun = digits.slice(0, skipped) + Buffer.from(edited, 'latin1').toString(alphabet);
    return isUrlEncoded ? encodeURIComponent(editedRun) : editedRun;
  }
  return run;
}

/** Edits the contents of whatever looks like base64. `edit` gets the bytes as Latin-1 text. */
export function editInsideBase64(text: string, edit: (decoded: string) => string): string {
  // `replace` would first make a list of all runs, and each word is one.
  let result = '';
  let copiedUpTo = 0;
  for (const { 0: run, index } of text.matchAll(BASE64_RUN)) {
    const edited = editRun(run, edit);
    if (edited === run) continue;
    result += text.slice(copiedUpTo, index) + edited;
    copiedUpTo = index + run.length;
  }
  return result + text.slice(copiedUpTo);
}
