// Says how requests differ: for a miss, for writes that were never played, and between two recordings.
import { TestFailure } from '../../model/errors.ts';
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import { describePhase, type Recorded, type RulesOf } from '../cassette.ts';
import { keyOf } from './identity.ts';
import { nearestTo } from './nearest.ts';
import type { Playback } from './playback.ts';

const MOST_LINES = 25;

// A change without a path is about a whole request, which only one side sent.
const addedWrite = ({ request }: Recorded): WireChange => ({
  request: describeRequest(request),
  path: '',
  sent: 'sent',
});
const droppedWrite = ({ request }: Recorded): WireChange => ({
  request: describeRequest(request),
  path: '',
  recorded: 'sent',
});

const withSameMethodAndPath = (entries: Iterable<Recorded>, request: HttpRequest): Recorded[] =>
  [...entries].filter((entry) => describeRequest(entry.request) === describeRequest(request));

function indentedList(lines: readonly string[]): string {
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(`and ${lines.length - MOST_LINES} more`);
  return shown.map((line) => `\n  ${line}`).join('');
}

const describeChange = ({ path, recorded = 'nothing', sent = 'nothing' }: WireChange): string =>
  `${path}: recorded ${recorded}, sent ${sent}`;

/** Why a recorded request that equals the one that was sent could not answer it. */
function whyNotAnswered(equal: Recorded, playback: Playback): string {
  if (playback.hasPlayed(equal)) return 'It has been played already, and a write plays once.';
  if (equal.phase !== playback.phase) return `It was recorded in ${describePhase(equal.phase)}.`;
  return 'It was recorded, but not after the writes that have been played so far.';
}

/** A read is compared with reads and a write with writes. Those that this step still expects come first. */
function candidatesFor(request: HttpRequest, playback: Playback, rulesOf: RulesOf): Recorded[] {
  const isRead = (it: HttpRequest): boolean => rulesOf(it).isRead(it);
  const sameKind = playback.entries.filter((entry) => isRead(entry.request) === isRead(request));
  const expected = sameKind.filter((entry) => entry.phase === playback.phase && !playback.hasPlayed(entry));
  const expectedHere = withSameMethodAndPath(expected, request);
  return expectedHere.length > 0 ? expectedHere : [...expected, ...sameKind];
}

/** The request must be scrubbed. */
export function explainMiss(request: HttpRequest, playback: Playback, rulesOf: RulesOf): TestFailure {
  const nearest = nearestTo(request, candidatesFor(request, playback, rulesOf), rulesOf);
  const miss = `the cassette has no answer to ${request.method} ${request.url}`;
  if (nearest === undefined) return new TestFailure('mismatch', `${miss}\nIt holds no request of this kind.`);
  const { entry, changes } = nearest;
  if (changes.length === 0) return new TestFailure('mismatch', `${miss}\n${whyNotAnswered(entry, playback)}`);
  const heading = `The nearest recorded request is ${describeRequest(entry.request)}, from ${describePhase(entry.phase)}:`;
  return new TestFailure('mismatch', `${miss}\n${heading}${indentedList(changes.map(describeChange))}`, { changes });
}

export function explainUnplayed(writes: readonly Recorded[], rulesOf: RulesOf): TestFailure {
  const lines = writes.map(({ request, phase }) => {
    const name = rulesOf(request).resourceOf(request).split('/').at(-1);
    return `${describeRequest(request)} (${name}, recorded in ${describePhase(phase)})`;
  });
  const message = `the cassette holds writes that were never sent:${indentedList(lines)}`;
  return new TestFailure('unplayed', message, { changes: writes.map(droppedWrite) });
}

/** The writes that only the old recording has, and those that only the new one has. */
function unmatchedWrites(
  old: readonly Recorded[],
  fresh: readonly Recorded[],
  rulesOf: RulesOf,
): { onlyOld: Set<Recorded>; onlyFresh: Recorded[] } {
  const isWrite = ({ request }: Recorded): boolean => !rulesOf(request).isRead(request);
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
