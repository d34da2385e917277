// Takes out a secret that cannot be replaced where it stands, as inside gzip or in folded YAML.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { standInFor } from '../../text/redacted.ts';
import { decodingsOf, RUN_SEPARATOR } from './decodings.ts';
import type { KnownSecrets } from './known-secrets.ts';

/** From the smallest to the largest: a word, a quoted string, a line, and all. */
const PIECES = [/(?:\\.|[^\s"'<>\\])+/g, /(?<=")(?:\\.|[^"\\\n])+(?=")/g, /.+/g, /.+/gs];
const DIGEST_LENGTH = 8;

/** Replaces the smallest pieces that hold a secret. */
function withoutHiding(text: string, known: KnownSecrets, standIn: (piece: string) => string): string {
  let result = text;
  for (const pieces of PIECES) {
    if (!known.hides(result)) break;
    result = result.replace(pieces, (piece) => (known.hides(piece) ? standIn(piece) : piece));
  }
  return result;
}

const isPlainText = (bytes: string): boolean =>
  isUtf8(Buffer.from(bytes, 'latin1')) && !/[^\t\r\n -~\x80-\xff]/.test(bytes);

/** What the first decoding that shows a secret has beside it. */
function restOf(piece: string | Buffer, known: KnownSecrets): string | undefined {
  for (const decoding of decodingsOf(piece)) {
    for (const run of decoding.split(RUN_SEPARATOR).filter(isPlainText)) {
      const rest = known.besideSecrets(run);
      if (rest !== undefined) return rest;
    }
  }
  return undefined;
}

/** Its label has a digest of what the piece holds beside its secrets, so that a replay notices a change to that. */
export function standInOfHiding(piece: string | Buffer, known: KnownSecrets): string {
  const rest = restOf(piece, known);
  const digest = rest ? createHash('sha256').update(rest).digest('hex').slice(0, DIGEST_LENGTH) : undefined;
  return standInFor(typeof piece === 'string' ? piece : '', digest ? `encoded-${digest}` : 'encoded');
}

export const cleanForCassette = (text: string, known: KnownSecrets): string =>
  withoutHiding(known.forCassettes.replace(text), known, (piece) => standInOfHiding(piece, known));

export const cleanForMessage = (text: string, known: KnownSecrets): string =>
  withoutHiding(known.forLines.replace(known.forMessages.replace(text)), known, (piece) =>
    standInFor(piece, 'encoded'),
  );
