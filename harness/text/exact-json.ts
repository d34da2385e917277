// JSON whose numbers keep every digit. JavaScript's own would make 9007199254740993 equal to 9007199254740992.
// The parsers that can do this build a string letter by letter, which takes 30 times its size.
import { isJsonObject, type Json, parseJson } from './json.ts';

/** A number that JavaScript would write in another way is held as `{ $number: 'its digits' }`. */
const KEY = '$number';
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const HELD_NUMBER = /\{"\$number":"([-+.\deE]+)"\}/g;

const isKeptByJavaScript = (token: string): boolean => token.startsWith('"') || String(Number(token)) === token;

/** Undefined for anything but such a number. */
export function digitsOf(value: unknown): string | undefined {
  const digits = isJsonObject(value) ? value[KEY] : undefined;
  return typeof digits === 'string' ? digits : undefined;
}

/** Undefined where the text is not JSON. */
export function parseExactJson(text: string): Json | undefined {
  const isKept = (text.match(STRING_OR_NUMBER) ?? []).every(isKeptByJavaScript);
  const hold = (token: string): string => (isKeptByJavaScript(token) ? token : `{"${KEY}":"${token}"}`);
  return parseJson(isKept ? text : text.replace(STRING_OR_NUMBER, hold));
}

const holdBigInt = (_key: string, value: unknown): unknown =>
  typeof value === 'bigint' ? { [KEY]: String(value) } : value;

export const stringifyExactJson = (value: unknown): string =>
  (JSON.stringify(value, holdBigInt) ?? '').replace(HELD_NUMBER, '$1');
