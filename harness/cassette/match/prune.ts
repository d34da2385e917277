// Drops from a recording what would only make a replay wait, or what a replay can never be asked for.
import { isDeepStrictEqual } from 'node:util';
import type { Recorded, RulesOf } from '../cassette.ts';
import { keyOf } from './identity.ts';

interface Keyed {
  entry: Recorded;
  key: string;
}

/** Unfinished polls and refusals that the provider asked again after. A last one stays: the test ended on it. */
function withoutWaiting(entries: readonly Keyed[], rulesOf: RulesOf): Keyed[] {
  const lastAsked = new Map(entries.map(({ entry, key }) => [`${entry.phase} ${key}`, entry]));
  return entries.filter(
    ({ entry, key }) => lastAsked.get(`${entry.phase} ${key}`) === entry || !rulesOf(entry.request).isTransient(entry),
  );
}

/** Between two writes a read needs one answer in each step, the last; and none where an earlier step's is the same. */
function withoutRepeats(entries: readonly Keyed[], rulesOf: RulesOf): Recorded[] {
  const kept = new Set<Recorded>();
  const sinceWrite = new Map<string, Recorded>();
  const polled = new Set<string>();
  for (const { entry, key } of entries) {
    const rules = rulesOf(entry.request);
    const earlier = sinceWrite.get(key);
    if (!rules.isRead(entry.request)) {
      sinceWrite.clear();
    } else if (rules.isPoll(entry.request)) {
      // Where an operation was first seen finished is where its write took effect.
      if (polled.has(key)) continue;
      if (!rules.isTransient(entry)) polled.add(key);
    } else {
      if (earlier?.phase === entry.phase) kept.delete(earlier);
      else if (earlier && isDeepStrictEqual(earlier.response, entry.response)) continue;
      sinceWrite.set(key, entry);
    }
    kept.add(entry);
  }
  return [...kept];
}

export function prune(entries: readonly Recorded[], rulesOf: RulesOf): Recorded[] {
  const keyed = entries.map((entry) => ({ entry, key: keyOf(entry.request, rulesOf(entry.request)) }));
  return withoutRepeats(withoutWaiting(keyed, rulesOf), rulesOf);
}
