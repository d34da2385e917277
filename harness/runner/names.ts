// A test's random names. All come from one seed, which the cassette keeps.
import { createHash } from 'node:crypto';
import type { Place } from '../model/cloud.ts';
import { type StepContext, TEST_NAME_PREFIX, type TestCase } from '../model/test.ts';
import { stringifyExactJson } from '../text/exact-json.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const LETTERS_AND_DIGITS = `${LETTERS}0123456789`;

function randomText(seed: string, label: string, length: number): string {
  const bytes = createHash('shake256', { outputLength: length }).update(`${seed}/${label}`).digest();
  const alphabetAt = (index: number): string => (index === 0 ? LETTERS : LETTERS_AND_DIGITS);
  return [...bytes].map((byte, index) => alphabetAt(index)[byte % alphabetAt(index).length]).join('');
}

export const contextFor = (seed: string, place: Place): StepContext => ({
  ...place,
  uniqueName: (label) => `${TEST_NAME_PREFIX}${label}-${seed}`,
  randomText: (label, length) => randomText(seed, label, length),
});

/** A shorter random word would also turn up where it is no name. */
const SHORTEST_NAME = 4;

/** Each word of a test's steps that differs between two seeds, with what it becomes. */
export function renamings(test: TestCase, from: string, to: string, place: Place): [from: string, to: string][] {
  const wordsOf = (seed: string): string[] =>
    stringifyExactJson(test.steps(contextFor(seed, place))).match(/[a-z\d]+/gi) ?? [];
  const [before, fresh, again] = [wordsOf(from), wordsOf(to), wordsOf(from)];
  const pairs = before.map((word, index): [string, string] => [word, fresh[index] ?? word]);
  // A word that differs even for one seed has another source, such as the clock.
  return pairs.filter(([old, word], index) => old !== word && old === again[index] && old.length >= SHORTEST_NAME);
}
