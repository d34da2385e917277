// How the writes of two recordings differ.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import type { RulesOf } from '../../model/traffic.ts';
import type { Recorded } from '../cassette.ts';
import { keyOf } from './identity.ts';
import { nearestTo } from './nearest.ts';
import { describeSetChange, sharedSetsIn } from './shared-sets.ts';

// A change without a path is about a whole request, which only one side sent.
export const addedWrite = ({ request }: Pick<Recorded, 'request'>): WireChange => ({
  request: describeRequest(request),
  path: '',
  sent: 'sent',
});
export const droppedWrite = ({ request }: Recorded): WireChange => ({
  request: describeRequest(request),
  path: '',
  recorded: 'sent',
});

export const withSameMethodAndPath = (entries: Iterable<Recorded>, request: HttpRequest): Recorded[] =>
  [...entries].filter((entry) => describeRequest(entry.request) === describeRequest(request));

/** The writes to each shared set, by a text that does not depend on their order or their batches. */
export function setWritesByChanges(entries: readonly Recorded[], rulesOf: RulesOf): Map<string, Recorded[]> {
  return new Map(
    sharedSetsIn(entries, rulesOf).map(({ name, phase, writes }) => {
      const changes = writes.flatMap((write) => write.changes).map(describeSetChange);
      return [JSON.stringify([phase, name, changes.sort()]), writes.map(({ entry }) => entry)];
    }),
  );
}

/** The writes that only the old recording has, and those that only the new one has. */
export function unmatchedWrites(
  old: readonly Recorded[],
  fresh: readonly Recorded[],
  rulesOf: RulesOf,
): { onlyOld: Set<Recorded>; onlyFresh: Recorded[] } {
  const oldSets = setWritesByChanges(old, rulesOf);
  const sameSets = [...setWritesByChanges(fresh, rulesOf)].filter(([changes]) => oldSets.has(changes));
  const settled = new Set(sameSets.flatMap(([changes, writes]) => [...writes, ...(oldSets.get(changes) ?? [])]));
  const isWrite = (entry: Recorded): boolean => !rulesOf(entry.request).isRead(entry.request) && !settled.has(entry);
  const keyOfEntry = ({ request }: Recorded): string => keyOf(request, rulesOf(request));
  const oldKeys = new Map(old.filter(isWrite).map((entry) => [entry, keyOfEntry(entry)]));
  const onlyFresh: Recorded[] = [];
  for (const entry of fresh.filter(isWrite)) {
    const key = keyOfEntry(entry);
    const equal = [...oldKeys.keys()].find((oldEntry) => oldKeys.get(oldEntry) === key);
    if (equal) oldKeys.delete(equal);
    else onlyFresh.push(entry);
  }
  return { onlyOld: new Set(oldKeys.keys()), onlyFresh };
}

/** How the writes of a new recording differ from those of the old one. Both must use the same names. */
export function changedWrites(old: readonly Recorded[], fresh: readonly Recorded[], rulesOf: RulesOf): WireChange[] {
  const { onlyOld, onlyFresh } = unmatchedWrites(old, fresh, rulesOf);
  const changes: WireChange[] = [];
  for (const entry of onlyFresh) {
    const candidates = withSameMethodAndPath(onlyOld, entry.request);
    const inSameStep = candidates.filter(({ phase }) => phase === entry.phase);
    const replaced = nearestTo(entry.request, inSameStep.length > 0 ? inSameStep : candidates, rulesOf);
    if (replaced) onlyOld.delete(replaced.entry);
    changes.push(...(replaced?.changes ?? [addedWrite(entry)]));
  }
  return [...changes, ...[...onlyOld].map(droppedWrite)];
}
