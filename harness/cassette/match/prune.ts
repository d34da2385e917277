// Drops from a recording what would only make a replay wait, or what a replay can never be asked for.
import { isDeepStrictEqual } from 'node:util';
import { isSuccess } from '../../model/exchange.ts';
import type { RulesOf, TrafficRules } from '../../model/traffic.ts';
import type { Recorded } from '../cassette.ts';
import { keyOf } from './identity.ts';
import { sharedSetOf } from './shared-sets.ts';

interface Keyed {
  entry: Recorded;
  key: string;
  rules: TrafficRules;
}

const stepAndKey = ({ entry, key }: Keyed): string => `${entry.phase} ${key}`;

/** A poll that fails says nothing of its operation, which may be too new to be found. */
const isWaiting = ({ entry, rules }: Keyed): boolean =>
  rules.isTransient(entry) || (rules.isPoll(entry.request) && !isSuccess(entry.response));

/** The reads that found a resource busy and were content with that: a write to it follows, and they have no earlier answer. */
function onlyAnswersBeforeWrites(calls: readonly Keyed[]): Set<Keyed> {
  const resourceOf = ({ entry, rules }: Keyed): string => rules.resourceOf(entry.request);
  const answered = new Set<string>();
  const busy = new Map<string, Keyed>();
  const needed = new Set<Keyed>();
  for (const call of calls) {
    const { entry, key, rules } = call;
    if (!rules.isRead(entry.request)) {
      for (const read of busy.values()) if (resourceOf(read) === resourceOf(call)) needed.add(read);
    } else if (!isWaiting(call)) {
      answered.add(key);
      busy.delete(key);
    } else if (isSuccess(entry.response) && !answered.has(key)) {
      busy.set(key, call);
    }
  }
  return needed;
}

/** Drops unfinished polls and refusals after which the provider asked again. If a step ended on one, that one stays. */
function withoutWaiting(calls: readonly Keyed[]): Keyed[] {
  const lastAsked = new Map(calls.map((call) => [stepAndKey(call), call]));
  const needed = onlyAnswersBeforeWrites(calls);
  return calls.filter((call) => !isWaiting(call) || needed.has(call) || lastAsked.get(stepAndKey(call)) === call);
}

/**
 * Drops the answers that show a resource busy by itself, as a cluster is now and then, after the step has seen it at rest.
 * A replay would give such an answer to the read that waits for rest, for ever.
 */
function withoutRestlessness(calls: readonly Keyed[]): Keyed[] {
  /** By step and key: the resources that were seen at rest, and have had no write since. */
  const atRest = new Map<string, string>();
  const kept: Keyed[] = [];
  for (const call of calls) {
    const { entry, rules } = call;
    const resource = rules.resourceOf(entry.request);
    if (!rules.isRead(entry.request)) {
      for (const [read, rested] of atRest) {
        if (`${resource}/`.startsWith(`${rested}/`)) atRest.delete(read);
      }
    } else if (!rules.isTransient(entry)) {
      atRest.set(stepAndKey(call), resource);
    } else if (isSuccess(entry.response) && atRest.has(stepAndKey(call))) {
      continue;
    }
    kept.push(call);
  }
  return kept;
}

/** Drops the polls of an operation that was seen finished before. Its write took effect where that was first seen. */
function withoutLatePolls(calls: readonly Keyed[]): Keyed[] {
  const finished = new Set<string>();
  const kept: Keyed[] = [];
  for (const call of calls) {
    if (finished.has(call.key)) continue;
    kept.push(call);
    if (call.rules.isPoll(call.entry.request) && !isWaiting(call)) finished.add(call.key);
  }
  return kept;
}

/** Between two writes, keeps a read's last answer in each step, unless it only repeats the answer of an earlier step. */
function withoutRepeatedReads(calls: readonly Keyed[]): Recorded[] {
  const kept = new Set<Recorded>();
  const readSinceWrite = new Map<string, Recorded>();
  const constants = new Set<string>();
  for (const { entry, key, rules } of calls) {
    if (constants.has(key)) continue;
    if (rules.isConstant(entry.request) && isSuccess(entry.response)) constants.add(key);
    const earlier = readSinceWrite.get(key);
    if (earlier?.phase === entry.phase) kept.delete(earlier);
    else if (isDeepStrictEqual(earlier?.response, entry.response)) continue;
    kept.add(entry);
    if (!rules.isRead(entry.request)) readSinceWrite.clear();
    else if (!rules.isPoll(entry.request)) readSinceWrite.set(key, entry);
  }
  return [...kept];
}

/** Terraform reads in parallel, so the reads between two writes or polls are sorted: chance must not reorder a file. */
function withReadsSorted(entries: readonly Recorded[], rulesOf: RulesOf): Recorded[] {
  const runs: Recorded[][] = [];
  const isPlainRead = ({ request }: Recorded): boolean =>
    rulesOf(request).isRead(request) && !rulesOf(request).isPoll(request);
  for (const [index, entry] of entries.entries()) {
    const previous = entries[index - 1];
    const continuesRun = previous?.phase === entry.phase && isPlainRead(previous) && isPlainRead(entry);
    if (continuesRun) runs.at(-1)?.push(entry);
    else runs.push([entry]);
  }
  return runs.flatMap((run) => run.sort((a, b) => a.request.url.localeCompare(b.request.url, 'en')));
}

export function prune(entries: readonly Recorded[], rulesOf: RulesOf): Recorded[] {
  const calls = entries.map((entry) => {
    const rules = rulesOf(entry.request);
    // After a conflict, a write to a shared set is tried again with another body.
    const set = rules.isRead(entry.request) ? undefined : sharedSetOf(entry.request, rulesOf);
    return { entry, key: set?.name ?? keyOf(entry.request, rules), rules };
  });
  return withReadsSorted(withoutRepeatedReads(withoutLatePolls(withoutRestlessness(withoutWaiting(calls)))), rulesOf);
}
