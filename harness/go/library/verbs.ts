// Prints a string, a number or a boolean as one of fmt's verbs does. `undefined` means that it is not supported.
import { characterOf } from '../language/conversions.ts';
import type { Value } from '../language/values.ts';

/** A directive such as `%-8.2f`. */
export interface Directive {
  verb: string;
  flags: string;
  width?: number;
  precision?: number;
}

const RADIXES: Record<string, number> = { d: 10, v: 10, x: 16, X: 16, o: 8, b: 2 };
const PRINTABLE = /^[\p{L}\p{M}\p{N}\p{P}\p{S} ]$/u;
const ESCAPES: Record<string, string> = {
  '\x07': '\\a',
  '\b': '\\b',
  '\f': '\\f',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\v': '\\v',
  '"': '\\"',
  '\\': '\\\\',
};

/** The most digits that JavaScript prints of a number, all of them exact. */
const MAX_DIGITS = 100;

function escapeCharacter(char: string): string {
  const code = char.codePointAt(0) ?? 0;
  const hex = (digits: number): string => code.toString(16).padStart(digits, '0');
  if (PRINTABLE.test(char)) return char;
  if (code < 0x80) return `\\x${hex(2)}`;
  return code < 0x10000 ? `\\u${hex(4)}` : `\\U${hex(8)}`;
}

/** `strconv.Quote`. */
export const quote = (text: string): string =>
  `"${text.replace(/[^ -~]|["\\]/gu, (char) => ESCAPES[char] ?? escapeCharacter(char))}"`;

export function formatBasic(value: Value, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (flags.includes(' ') || flags.includes('#')) return undefined;
  if (typeof value === 'string') return pad(formatString(value, directive), directive);
  if (typeof value === 'boolean') return verb === 't' || verb === 'v' ? pad(String(value), directive) : undefined;
  if (typeof value === 'number') {
    return padNumber(formatFloat(Math.abs(value), verb, precision), value < 0, directive);
  }
  if (typeof value !== 'bigint') return undefined;
  return verb === 'c' ? pad(characterOf(value), directive) : formatInteger(value, directive);
}

function formatString(value: string, { verb, flags, precision }: Directive): string | undefined {
  if (verb === 'x' || verb === 'X') {
    const hex = Buffer.from(value).subarray(0, precision).toString('hex');
    return verb === 'X' ? hex.toUpperCase() : hex;
  }
  const text = precision === undefined ? value : [...value].slice(0, precision).join('');
  if (verb === 'q') return flags.includes('+') ? undefined : quote(text);
  return verb === 's' || verb === 'v' ? text : undefined;
}

function formatInteger(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  const radix = RADIXES[verb];
  if (radix === undefined || precision === 0) return undefined;
  const digits = (value < 0n ? -value : value).toString(radix).padStart(precision ?? 0, '0');
  // A precision takes the place of padding with zeros.
  const padding = precision === undefined ? directive : { ...directive, flags: flags.replaceAll('0', '') };
  return padNumber(verb === 'X' ? digits.toUpperCase() : digits, value < 0n, padding);
}

const twoDigitExponent = (text: string): string => text.replace(/e([-+])(\d)$/, 'e$10$2');

/** Halfway between two results, Go rounds to the even one and JavaScript up. */
const isHalfway = (exact: string, precision: number): boolean => new RegExp(`\\.\\d{${precision}}50*(e|$)`).test(exact);

function formatFloat(size: number, verb: string, precision: number | undefined): string | undefined {
  const places = precision ?? 6;
  if (verb === 'f' || verb === 'F') {
    return size >= 1e21 || isHalfway(size.toFixed(MAX_DIGITS), places) ? undefined : size.toFixed(places);
  }
  if (verb === 'e') {
    return isHalfway(size.toExponential(MAX_DIGITS), places) ? undefined : twoDigitExponent(size.toExponential(places));
  }
  if ((verb !== 'g' && verb !== 'v') || precision !== undefined) return undefined;
  const usesExponent = size !== 0 && (size < 1e-4 || size >= 1e6);
  return usesExponent ? twoDigitExponent(size.toExponential()) : String(size);
}

/** A width counts characters, not bytes. */
function pad(text: string | undefined, { flags, width = 0 }: Directive): string | undefined {
  if (text === undefined || width <= 0) return text;
  const missing = Math.max(0, width - [...text].length);
  if (flags.includes('-')) return text + ' '.repeat(missing);
  return (flags.includes('0') ? '0' : ' ').repeat(missing) + text;
}

function padNumber(digits: string | undefined, isNegative: boolean, directive: Directive): string | undefined {
  if (digits === undefined) return undefined;
  const { verb, flags, width = 0 } = directive;
  // In `%+v` the plus asks for the names of fields, not for a sign.
  const plus = flags.includes('+') && verb !== 'v' ? '+' : '';
  const sign = isNegative ? '-' : plus;
  const padsWithZeros = flags.includes('0') && !flags.includes('-');
  return padsWithZeros ? sign + digits.padStart(width - sign.length, '0') : pad(sign + digits, directive);
}
