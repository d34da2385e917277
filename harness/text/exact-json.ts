// JSON whose numbers keep every digit. JavaScript's own would make 9007199254740993 equal to 9007199254740992.
import { parse, stringify } from 'lossless-json';
import { isJsonObject, type Json } from './json.ts';

/** A number that JavaScript would write in another way is held as `{ $number: 'its digits' }`. */
const KEY = '$number';

const readNumber = (digits: string): Json => (String(Number(digits)) === digits ? Number(digits) : { [KEY]: digits });

/** Undefined for anything but such a number. */
export function digitsOf(value: unknown): string | undefined {
  const digits = isJsonObject(value) ? value[KEY] : undefined;
  return typeof digits === 'string' ? digits : undefined;
}

/** Undefined where the text is not JSON. */
export function parseExactJson(text: string): Json | undefined {
  try {
    return parse(text, null, readNumber) as Json;
  } catch {
    return undefined;
  }
}

const NUMBER_WRITER = {
  test: (value: unknown): boolean => digitsOf(value) !== undefined,
  stringify: (value: unknown): string => String(digitsOf(value)),
};

export const stringifyExactJson = (value: unknown): string => stringify(value, null, undefined, [NUMBER_WRITER]) ?? '';
