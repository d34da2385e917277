// The values of Go's string and number literals. `undefined` means that a literal is not supported.
import { isUtf8 } from 'node:buffer';
import { Constant } from './constants.ts';
import { FLOAT, INT, RUNE } from './types.ts';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const PIECE = /\\(?:x(?<hex>.{2})|(?<octal>[0-7]{3})|u(?<short>.{4})|U(?<long>.{8})|(?<char>.))|[^\\]+/gs;
const DECIMAL = /^(\d*)\.?(\d*)(?:e([-+]?\d{1,3}))?$/i;

/** A Go string may hold any bytes. The interpreter has only those that are valid UTF-8. */
export const textOfBytes = (bytes: Buffer): string | undefined => (isUtf8(bytes) ? bytes.toString() : undefined);

function bytesOfPiece({ 0: piece, groups = {} }: RegExpExecArray): Buffer {
  const { hex, octal, short, long, char } = groups;
  if (hex) return Buffer.from(hex, 'hex');
  if (octal) return Buffer.of(Number.parseInt(octal, 8));
  if (char) return Buffer.from(ESCAPES[char] ?? char);
  const codePoint = short ?? long;
  return Buffer.from(codePoint ? String.fromCodePoint(Number.parseInt(codePoint, 16)) : piece);
}

const bytesOf = (body: string): Buffer => Buffer.concat(Array.from(body.matchAll(PIECE), bytesOfPiece));

/** Takes the literal with its quotes. */
export function stringLiteral(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body.replaceAll('\r', '');
  return body.includes('\\') ? textOfBytes(bytesOf(body)) : body;
}

export function runeLiteral(literal: string): Constant {
  const bytes = bytesOf(literal.slice(1, -1));
  const code = bytes.length === 1 ? bytes[0] : bytes.toString().codePointAt(0);
  return new Constant(RUNE, BigInt(code ?? 0));
}

export const integerLiteral = (literal: string): Constant =>
  new Constant(INT, BigInt(literal.replaceAll('_', '').replace(/^0(?=\d)/, '0o')));

export function floatLiteral(literal: string): Constant | undefined {
  const [isDecimal, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(literal.replaceAll('_', '')) ?? [];
  if (!isDecimal) return undefined;
  const digits = BigInt(whole + fraction);
  const power = BigInt(Number(exponent) - fraction.length);
  return power < 0n ? new Constant(FLOAT, digits, 10n ** -power) : new Constant(FLOAT, digits * 10n ** power);
}
