// Finds the recorded request that a new one most likely replaces, and what differs between the two.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import type { Recorded, RulesOf } from '../cassette.ts';
import { ADDRESS_PARTS, partsOf } from './identity.ts';

/** A request with another method, host or path is farther away than one with any number of changes to its body. */
const ADDRESS_DISTANCE = 10_000;

export interface Nearest {
  entry: Recorded;
  changes: WireChange[];
}

function changesBetween(recorded: HttpRequest, sent: HttpRequest, rulesOf: RulesOf): WireChange[] {
  const before = partsOf(recorded, rulesOf(recorded));
  const after = partsOf(sent, rulesOf(sent));
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({ request: describeRequest(sent), path, recorded: before.get(path), sent: after.get(path) }));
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
export function nearestTo(sent: HttpRequest, candidates: readonly Recorded[], rulesOf: RulesOf): Nearest | undefined {
  const ranked = candidates.map((entry) => {
    const nearest = { entry, changes: changesBetween(entry.request, sent, rulesOf) };
    return { nearest, distance: distanceOf(nearest, sent) };
  });
  return ranked.sort((a, b) => a.distance - b.distance)[0]?.nearest;
}
