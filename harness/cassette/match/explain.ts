// Says how requests differ: for a miss, for writes that were never played, and between two recordings.
import { TestFailure } from '../../model/errors.ts';
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import { describePhase, type Recorded, type RulesOf } from '../cassette.ts';
import { keyOf, partsOf } from './identity.ts';
import type { Playback } from './playback.ts';

const MOST_LINES = 25;

function changesBetween(recorded: HttpRequest, sent: HttpRequest, rulesOf: RulesOf): WireChange[] {
  const [before, after] = [partsOf(recorded, rulesOf(recorded)), partsOf(sent, rulesOf(sent))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({ request: describeRequest(sent), path, recorded: before.get(path), sent: after.get(path) }));
}

/** A request to another address is farther than any change to a body. */
const distanceOf = (changes: readonly WireChange[]): number =>
  changes.reduce((sum, { path }) => sum + (/^\((method|host|path)\)$/.test(path) ? 10_000 : 1), 0);

function nearestTo(
  request: HttpRequest,
  candidates: readonly Recorded[],
  rulesOf: RulesOf,
): { entry: Recorded; changes: WireChange[] } | undefined {
  const segments = new Set(request.url.split(/[/?:]/));
  const strangeSegments = ({ request: { url } }: Recorded): number =>
    url.split(/[/?:]/).filter((segment) => !segments.has(segment)).length;
  return candidates
    .map((entry) => ({ entry, changes: changesBetween(entry.request, request, rulesOf) }))
    .map((it) => ({ ...it, distance: distanceOf(it.changes) + strangeSegments(it.entry) }))
    .sort((a, b) => a.distance - b.distance)[0];
}

function listed(lines: readonly string[]): string {
  const rest = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...rest].map((line) => `\n  ${line}`).join('');
}

function whyNotAnswered(twin: Recorded, playback: Playback): string {
  if (playback.hasPlayed(twin)) return 'It has been played already, and a write plays once.';
  if (twin.phase !== playback.phase) return `It was recorded in ${describePhase(twin.phase)}.`;
  return 'It was recorded, but not after the writes that have been played so far.';
}

/** The request must be scrubbed. */
export function explainMiss(request: HttpRequest, playback: Playback, rulesOf: RulesOf): TestFailure {
  const isRead = (it: HttpRequest): boolean => rulesOf(it).isRead(it);
  const sameKind = playback.entries.filter((entry) => isRead(entry.request) === isRead(request));
  const due = sameKind.filter((entry) => entry.phase === playback.phase && !playback.hasPlayed(entry));
  const dueHere = due.filter((entry) => describeRequest(entry.request) === describeRequest(request));
  const nearest = nearestTo(request, dueHere.length > 0 ? dueHere : [...due, ...sameKind], rulesOf);
  const miss = `the cassette has no answer to ${request.method} ${request.url}`;
  if (nearest === undefined) return new TestFailure('mismatch', `${miss}\nIt holds no request of this kind.`);
  const { entry, changes } = nearest;
  if (changes.length === 0) return new TestFailure('mismatch', `${miss}\n${whyNotAnswered(entry, playback)}`);
  const lines = changes.map(
    ({ path, recorded, sent }) => `${path}: recorded ${recorded ?? 'nothing'}, sent ${sent ?? 'nothing'}`,
  );
  const heading = `The nearest recorded request is ${describeRequest(entry.request)}, from ${describePhase(entry.phase)}:`;
  return new TestFailure('mismatch', `${miss}\n${heading}${listed(lines)}`, { changes });
}

export function explainUnplayed(writes: readonly Recorded[], rulesOf: RulesOf): TestFailure {
  const lines = writes.map(({ request, phase }) => {
    const name = rulesOf(request).resourceOf(request).split('/').at(-1);
    return `${describeRequest(request)} (${name}, recorded in ${describePhase(phase)})`;
  });
  const changes = writes.map(({ request }) => ({ request: describeRequest(request), path: '', recorded: 'sent' }));
  return new TestFailure('unplayed', `the cassette holds writes that were never sent:${listed(lines)}`, { changes });
}

/** How the writes of a new recording differ from those of the old one. Both must use the same names. */
export function changedWrites(old: readonly Recorded[], fresh: readonly Recorded[], rulesOf: RulesOf): WireChange[] {
  const writesOf = (entries: readonly Recorded[]): Map<Recorded, string> =>
    new Map(
      entries
        .filter(({ request }) => !rulesOf(request).isRead(request))
        .map((entry) => [entry, keyOf(entry.request, rulesOf(entry.request))]),
    );
  const [gone, added] = [writesOf(old), writesOf(fresh)];
  for (const [entry, key] of added) {
    const [twin] = [...gone].find(([, oldKey]) => oldKey === key) ?? [];
    if (twin && gone.delete(twin)) added.delete(entry);
  }
  const changes = [...added.keys()].flatMap(({ request, phase }): WireChange[] => {
    const sameAddress = [...gone.keys()].filter((entry) => describeRequest(entry.request) === describeRequest(request));
    const samePhase = sameAddress.filter((entry) => entry.phase === phase);
    const nearest = nearestTo(request, samePhase.length > 0 ? samePhase : sameAddress, rulesOf);
    if (nearest) gone.delete(nearest.entry);
    return nearest?.changes ?? [{ request: describeRequest(request), path: '', sent: 'sent' }];
  });
  const dropped = [...gone.keys()].map(({ request }) => describeRequest(request));
  return [...changes, ...dropped.map((request) => ({ request, path: '', recorded: 'sent' }))];
}
