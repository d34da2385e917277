// Drops from a recording what would only make a replay wait, or what a replay can never be asked for.
import { isDeepStrictEqual } from 'node:util';
import type { TrafficRules } from '../../model/cloud.ts';
import type { Recorded, RulesOf } from '../cassette.ts';
import { keyOf } from './identity.ts';

interface Keyed {
  entry: Recorded;
  key: string;
  rules: TrafficRules;
}

/** Drops unfinished polls and refusals after which the provider asked again. If a step ended on one, that one stays. */
function withoutWaiting(calls: readonly Keyed[]): Keyed[] {
  const stepAndKey = ({ entry, key }: Keyed): string => `${entry.phase} ${key}`;
  const lastAsked = new Map(calls.map((call) => [stepAndKey(call), call]));
  return calls.filter((call) => !call.rules.isTransient(call.entry) || lastAsked.get(stepAndKey(call)) === call);
}

/** Drops the polls of an operation that was seen finished before. Its write took effect where that was first seen. */
function withoutLatePolls(calls: readonly Keyed[]): Keyed[] {
  const finished = new Set<string>();
  const kept: Keyed[] = [];
  for (const call of calls) {
    if (finished.has(call.key)) continue;
    kept.push(call);
    if (call.rules.isPoll(call.entry.request) && !call.rules.isTransient(call.entry)) finished.add(call.key);
  }
  return kept;
}

/** Between two writes, keeps a read's last answer in each step, unless it only repeats the answer of an earlier step. */
function withoutRepeatedReads(calls: readonly Keyed[]): Recorded[] {
  const kept = new Set<Recorded>();
  const readSinceWrite = new Map<string, Recorded>();
  for (const { entry, key, rules } of calls) {
    const earlier = readSinceWrite.get(key);
    if (earlier?.phase === entry.phase) kept.delete(earlier);
    else if (isDeepStrictEqual(earlier?.response, entry.response)) continue;
    kept.add(entry);
    if (!rules.isRead(entry.request)) readSinceWrite.clear();
    else if (!rules.isPoll(entry.request)) readSinceWrite.set(key, entry);
  }
  return [...kept];
}

export function prune(entries: readonly Recorded[], rulesOf: RulesOf): Recorded[] {
  const calls = entries.map((entry) => {
    const rules = rulesOf(entry.request);
    return { entry, key: keyOf(entry.request, rules), rules };
  });
  return withoutRepeatedReads(withoutLatePolls(withoutWaiting(calls)));
}
