// The values that a test makes anew in each recording, each with the one that an older cassette has in its place.
import { flattenStrings } from '../../text/json.ts';
import type { CassetteFacts } from '../cassette.ts';
import { haveSameOffsets } from '../match/clock.ts';
import { SHORTEST_VARYING } from '../match/pattern.ts';
import { noiseIn, type Pair } from './noise.ts';

function ofVarying({ varying: fresh = [] }: CassetteFacts, { varying: old = [] }: CassetteFacts): Pair[] {
  const left = [...old];
  return fresh.flatMap((varying): Pair[] => {
    const { name, value, pattern } = varying;
    const index = left.findIndex(
      (it) => it.name === name && new RegExp(`^(?:${pattern})$`).test(it.value) && haveSameOffsets(it, varying),
    );
    const [counterpart] = index < 0 ? [] : left.splice(index, 1);
    return counterpart ? [[value, counterpart.value]] : [];
  });
}

/** The attributes of `random`, `time` and `tls` resources, by step, address and path. */
function generatedValues({ generated = {} }: CassetteFacts): Map<string, string> {
  const resources = Object.entries(generated).flatMap(([step, list]) =>
    list.map(({ module, type, name, instances = null }) => [`${step} ${module} ${type} ${name}`, instances] as const),
  );
  return flattenStrings(Object.fromEntries(resources));
}

/** The same under `exec`, where they are the words of a binary answer. */
function appliedValues({ applies = {} }: CassetteFacts): Map<string, string> {
  const wordsOf = (answer: string): string[] =>
    Buffer.from(answer, 'base64')
      .toString('latin1')
      .match(/[\w.:+/=-]+/g) ?? [];
  const answers = Object.entries(applies).map(([digest, list]) => [digest, list.map(wordsOf)]);
  return flattenStrings(Object.fromEntries(answers));
}

function ofSamePlaces(fresh: Map<string, string>, old: Map<string, string>): Pair[] {
  const pairs = [...fresh].map(([place, value]): Pair => [value.trim(), old.get(place)?.trim() ?? '']);
  return pairs.filter(([value, other]) => value !== other && Math.min(value.length, other.length) >= SHORTEST_VARYING);
}

export const ownValuesBetween = (fresh: CassetteFacts, old: CassetteFacts): Pair[] => [
  ...ofVarying(fresh, old),
  ...ofSamePlaces(generatedValues(fresh), generatedValues(old)),
  ...ofSamePlaces(appliedValues(fresh), appliedValues(old)),
];

/** The old answers to the applies that both recordings have. */
export function withOldApplies({ applies }: CassetteFacts, old: CassetteFacts): CassetteFacts['applies'] {
  const pairs = Object.entries(applies ?? {}).map(([digest, answers]) => [
    digest,
    answers.map((answer, index) => old.applies?.[digest]?.[index] ?? answer),
  ]);
  return applies && Object.fromEntries(pairs);
}

/** Whether two words are the beginnings of a pair of names, perhaps after the same fixed letters. */
function areCutAlike(word: string, oldWord: string, names: readonly Pair[]): boolean {
  if (word.length !== oldWord.length) return false;
  for (let fixed = 0; word.slice(0, fixed) === oldWord.slice(0, fixed) && fixed < word.length; fixed++) {
    if (names.some(([name, oldName]) => name.startsWith(word.slice(fixed)) && oldName.startsWith(oldWord.slice(fixed))))
      return true;
  }
  return false;
}

/** A cloud cuts the test's names short to make its own, as in `gke-tf-test-a-k3j-pool-1a2b3c4d-grp`. Gives each such name. */
export function derivedNamesBetween(text: string, oldText: string, names: readonly Pair[]): Pair[] {
  const oldTokens = oldText.match(/[\w-]+/g) ?? [];
  return (text.match(/[\w-]+/g) ?? []).flatMap((token, index): Pair[] => {
    const oldToken = oldTokens[index] ?? token;
    const [words, oldWords] = [token.split('-'), oldToken.split('-')];
    if (token === oldToken || words.length === 1 || words.length !== oldWords.length) return [];
    const differing = words
      .map((word, at): Pair => [word, oldWords[at] as string])
      .filter(([word, old]) => word !== old);
    const others = differing.filter(([word, old]) => !areCutAlike(word, old, names));
    const isDerived =
      others.length < differing.length && others.every(([word, old]) => noiseIn(`${word} ${old}`).length === 2);
    return isDerived ? [[token, oldToken]] : [];
  });
}
