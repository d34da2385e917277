// Writes a new recording in the terms of the cassette that it replaces, so that a diff shows only what has changed.
//
// Random names, and the ids and times that the cloud made, take the values that the old cassette has in their place.
// A step that then has the same writes and the same final answers keeps its old entries, and with them the order in
// which its parallel requests once came.

import { isDeepStrictEqual } from 'node:util';
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { flattenStrings, parseJson } from '../../text/json.ts';
import { groupBy } from '../../text/list.ts';
import { type Cassette, type Phase, type Recorded, rankOf } from '../cassette.ts';
import { setWritesByChanges, unmatchedWrites, withSameMethodAndPath } from '../match/changed-writes.ts';
import { keyOf } from '../match/identity.ts';
import { nearestTo } from '../match/nearest.ts';
import { Renamer } from '../renamer.ts';
import { editBeside, noiseBetween, noiseIn, type Pair } from './noise.ts';
import { derivedNamesBetween, ownValuesBetween, withOldApplies } from './own-values.ts';

const valuesIn = ({ url, body }: HttpRequest): string[] => [
  ...noiseIn(`${url} ${body}`),
  ...flattenStrings(parseJson(body) ?? null).values(),
];

/** Pairs each new entry with an old one, and teaches the renamer the noise in which their answers differ. */
function pairEntries(
  fresh: readonly Recorded[],
  old: readonly Recorded[],
  names: readonly Pair[],
  renamer: Renamer,
  rulesOf: RulesOf,
): Map<Recorded, Recorded> {
  const groupOf = (phase: Phase, request: HttpRequest): string => `${phase} ${keyOf(request, rulesOf(request))}`;
  const oldGroups = groupBy(old, ({ phase, request }) => groupOf(phase, request));
  const freshGroups = groupBy(fresh, ({ phase, request }) => groupOf(phase, request));
  const sent = new Set<string>();
  const counterparts = new Map<Recorded, Recorded>();
  for (const entry of fresh) {
    const { phase, request, response } = entry;
    const renamed = renamer.request(request);
    for (const value of valuesIn(request)) sent.add(value);
    // Counted from the end, since a run may read more or less often before it gets the last answer.
    const siblings = freshGroups.get(groupOf(phase, request)) ?? [];
    const equals = oldGroups.get(groupOf(phase, renamed));
    const equal = equals?.at(siblings.indexOf(entry) - siblings.length) ?? equals?.[0];
    const inStep = equal ? [] : old.filter((it) => it.phase === phase);
    const counterpart = equal ?? nearestTo(renamed, withSameMethodAndPath(inStep, renamed), rulesOf)?.entry;
    if (counterpart?.response.status !== response.status) continue;
    counterparts.set(entry, counterpart);
    editBeside(response, counterpart.response, (value, oldValue, key) => {
      const pairs = noiseBetween(renamer.text(value), oldValue, key) ?? derivedNamesBetween(value, oldValue, names);
      // What the test sent is the test's, however it looks.
      for (const [from, to] of pairs.filter(([it]) => value.includes(it) && !sent.has(it))) renamer.add(from, to);
      return value;
    });
  }
  return counterparts;
}

/** Two times may be equal in one recording and differ in the other, so each takes the old value of its own place. */
function withOldNoise(renamed: HttpResponse, old: HttpResponse, requested: ReadonlySet<string>): HttpResponse {
  return editBeside(renamed, old, (value, oldValue, key) => {
    const pairs = noiseBetween(value, oldValue, key);
    return pairs?.every(([it]) => !requested.has(it)) ? oldValue : value;
  });
}

/** `earlier` are the old entries up to the end of this phase, since a read that repeats an answer is stored once. */
function isUnchanged(
  fresh: readonly Recorded[],
  old: readonly Recorded[],
  earlier: readonly Recorded[],
  rulesOf: RulesOf,
): boolean {
  const { onlyOld, onlyFresh } = unmatchedWrites(old, fresh, rulesOf);
  if (onlyOld.size > 0 || onlyFresh.length > 0) return false;

  const byChance = new Set(
    [fresh, old].flatMap((entries) => [...setWritesByChanges(entries, rulesOf).values()].flat()),
  );
  const keyOfEntry = ({ request }: Recorded): string => keyOf(request, rulesOf(request));
  const orderOf = (entries: readonly Recorded[]): string[] =>
    entries
      .flatMap((entry) => (byChance.has(entry) ? [] : (entry.after ?? []).map((id) => `${id} ${entry.id}`)))
      .sort();
  if (!isDeepStrictEqual(orderOf(fresh), orderOf(old))) return false;

  const oldAnswers = groupBy(earlier, keyOfEntry);
  const lastAnswers = new Map(fresh.filter((entry) => !byChance.has(entry)).map((entry) => [keyOfEntry(entry), entry]));
  return [...lastAnswers].every(([key, { phase, request, response }]) => {
    // What a read sees while other resources are being deleted is a matter of chance, and no step checks it.
    const isSame = (it: Recorded): boolean =>
      phase === 'destroy' && rulesOf(request).isRead(request)
        ? it.response.status === response.status
        : isDeepStrictEqual(it.response, response);
    return oldAnswers.get(key)?.some(isSame);
  });
}

/** `names` turn the random names of the new recording's seed into those of the old file. */
export function steady(fresh: Cassette, old: Cassette, names: readonly Pair[], rulesOf: RulesOf): Cassette {
  const ownValues = [...names, ...ownValuesBetween(fresh.facts, old.facts)];
  const renamer = new Renamer(ownValues);
  const counterparts = pairEntries(fresh.entries, old.entries, ownValues, renamer, rulesOf);
  const renamed = renamer.cassette(fresh);
  const requested = new Set(renamed.entries.flatMap(({ request }) => valuesIn(request)));
  const entries = renamed.entries.map((entry, index) => {
    const counterpart = counterparts.get(fresh.entries[index] as Recorded);
    return counterpart ? { ...entry, response: withOldNoise(entry.response, counterpart.response, requested) } : entry;
  });

  const kept = [...new Set(entries.map(({ phase }) => phase))].flatMap((phase) => {
    const earlier = old.entries.filter((entry) => rankOf(entry.phase) <= rankOf(phase));
    const oldOfPhase = earlier.filter((entry) => entry.phase === phase);
    const freshOfPhase = entries.filter((entry) => entry.phase === phase);
    return isUnchanged(freshOfPhase, oldOfPhase, earlier, rulesOf) ? oldOfPhase : freshOfPhase;
  });
  const writtenWithSeed = old.facts.writtenWithSeed ?? old.facts.seed;
  return {
    facts: { ...renamed.facts, writtenWithSeed, applies: withOldApplies(fresh.facts, old.facts) },
    entries: kept,
  };
}
