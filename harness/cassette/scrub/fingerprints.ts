// Tells a replay that a secret has changed, without telling a reader of the cassette what it was.
import { scryptSync } from 'node:crypto';
import type { Fingerprints } from '../cassette.ts';

/** Twelve bits notice all but one change in 4,096, and are too few to confirm a guess. */
const HEX_DIGITS = 3;
/** In place of the fingerprint of a secret that a list of common passwords might have. */
const GUESSABLE = 'guessable';

function isGuessable(secret: string): boolean {
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^a-zA-Z\d]/].filter((kind) => kind.test(secret)).length;
  return secret.length < (kinds >= 3 ? 12 : 20) || new Set(secret).size < 8;
}

/** The hash is a slow one, and `salt` makes it another in each test. */
export const fingerprintOf = (secret: string, salt: string): string =>
  isGuessable(secret) ? GUESSABLE : scryptSync(secret, salt, HEX_DIGITS).toString('hex').slice(0, HEX_DIGITS);

export const isFingerprint = (text: string): boolean =>
  text === GUESSABLE || (text.length === HEX_DIGITS && /^[\da-f]+$/.test(text));

/** A label whose secrets differ between two runs of one test keeps no fingerprint, so that any value passes for it. */
export function agreedBetween(recorded: Fingerprints, replayed: Fingerprints = {}): Fingerprints {
  const labels = Object.entries(recorded);
  return Object.fromEntries(
    labels.map(([label, prints]) => [label, String(prints) === String(replayed[label]) ? prints : []]),
  );
}
