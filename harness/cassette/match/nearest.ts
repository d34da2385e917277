// Finds the recorded request that a new one most likely replaces, and what differs between the two.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import type { RulesOf } from '../../model/traffic.ts';
import type { Recorded } from '../cassette.ts';
import { Bindings } from './bindings.ts';
import { ADDRESS_PARTS, partsOf } from './identity.ts';

/** A request with another method, host or path is farther away than one with any number of changes to its body. */
const ADDRESS_DISTANCE = 10_000;
/** Of a longer value, only what is around its first difference is shown. */
const LONGEST_SHOWN = 200;
const SHOWN_BEFORE_DIFFERENCE = 40;

export interface Nearest {
  entry: Recorded;
  changes: WireChange[];
}

function excerptOf(value: string | undefined, other = ''): string | undefined {
  if (value === undefined || value.length <= LONGEST_SHOWN) return value;
  let same = 0;
  while (same < value.length && value[same] === other[same]) same += 1;
  const start = Math.max(0, same - SHOWN_BEFORE_DIFFERENCE);
  const end = start + LONGEST_SHOWN;
  return `${start > 0 ? '…' : ''}${value.slice(start, end)}${end < value.length ? '…' : ''}`;
}

/** A value that the cassette lets vary is no difference. */
export function differencesFrom(
  recorded: HttpRequest,
  sent: HttpRequest,
  rulesOf: RulesOf,
  bindings = new Bindings(),
): WireChange[] {
  const before = partsOf(recorded, rulesOf(recorded));
  const after = partsOf(sent, rulesOf(sent));
  return bindings.compare(before, after).differing.map((path) => ({
    request: describeRequest(sent),
    path,
    recorded: excerptOf(before.get(path), after.get(path)),
    sent: excerptOf(after.get(path), before.get(path)),
  }));
}

const segmentsOf = ({ url }: HttpRequest): string[] => url.split(/[/?:]/);

/** Counts the changes, and the segments of the recorded URL that the sent one lacks. */
function distanceOf({ entry, changes }: Nearest, sent: HttpRequest): number {
  const sentSegments = segmentsOf(sent);
  let distance = segmentsOf(entry.request).filter((segment) => !sentSegments.includes(segment)).length;
  for (const { path } of changes) distance += Object.values(ADDRESS_PARTS).includes(path) ? ADDRESS_DISTANCE : 1;
  return distance;
}

/** Of candidates that are equally near, the first is taken. */
export function nearestTo(
  sent: HttpRequest,
  candidates: readonly Recorded[],
  rulesOf: RulesOf,
  bindings?: Bindings,
): Nearest | undefined {
  const ranked = candidates.map((entry) => {
    const nearest = { entry, changes: differencesFrom(entry.request, sent, rulesOf, bindings) };
    return { nearest, distance: distanceOf(nearest, sent) };
  });
  return ranked.sort((a, b) => a.distance - b.distance)[0]?.nearest;
}
