// The values of Go's string and number literals.

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Takes the literal with its quotes. */
export function unquote(literal: string): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body;
  return body.replace(
    /((?:\\x[\da-fA-F]{2}|\\[0-7]{3})+)|\\(?:u(.{4})|U(.{8})|(.))/g,
    (_, bytes, short, long, char) => {
      if (bytes) return Buffer.from(bytes.split('\\').slice(1).map(byteOf)).toString();
      return char ? (ESCAPES[char] ?? char) : String.fromCodePoint(Number.parseInt(short ?? long, 16));
    },
  );
}

const byteOf = (code: string): number => Number(code.startsWith('x') ? `0${code}` : `0o${code}`);

export const integerOf = (literal: string): bigint => BigInt(literal.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
