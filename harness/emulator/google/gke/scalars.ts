// The scalar types of proto3 JSON: which spellings each accepts, and the one in which it is written back.
import type { Json } from '../../../text/json.ts';

type Canonical = (text: string, value: Json) => Json | undefined;

function integer(text: string, bits: number): bigint | undefined {
  return /^-?\d+$/.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text) ? BigInt(text) : undefined;
}

/** Fractions of a second have 0, 3, 6 or 9 digits. */
function fraction(digits = ''): string {
  const kept = digits.padEnd(9, '0').replace(/(000)+$/, '');
  return kept && `.${kept}`;
}

const floatingPoint: Canonical = (text) =>
  text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined;

const CANONICAL: Record<string, Canonical> = {
  string: (_, value) => (typeof value === 'string' ? value : undefined),
  bool: (_, value) => (typeof value === 'boolean' ? value : undefined),
  int32: (text) => (integer(text, 32) === undefined ? undefined : Number(text)),
  int64: (text) => integer(text, 64)?.toString(),
  float: floatingPoint,
  double: floatingPoint,
  duration: (text) => {
    const [, seconds, digits] = /^(-?\d+)(?:\.(\d{1,9}))?s$/.exec(text) ?? [];
    return seconds && `${seconds}${fraction(digits)}s`;
  },
  timestamp: (text) => {
    const [, time, digits, offset] = /^(\d{4}-\d\d-\d\dT[\d:]{8})(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/.exec(text) ?? [];
    const utc: string | null = new Date(`${time}${offset}`).toJSON();
    return time && utc ? `${utc.slice(0, 19)}${fraction(digits)}Z` : undefined;
  },
};

/** Undefined where the value is not of that type. */
export function canonicalScalar(type: string, value: Json): Json | undefined {
  return typeof value === 'object' ? undefined : CANONICAL[type]?.(String(value), value);
}
