// How the writes of a new recording differ from those of the cassette that it replaces.
import type { Cassette, Recorded } from '../cassette/cassette.ts';
import { changedWrites } from '../cassette/match/explain.ts';
import { Replacer } from '../cassette/scrub/replacer.ts';
import { trafficRulesOf } from '../clouds/clouds.ts';
import type { Place } from '../model/cloud.ts';
import type { WireChange } from '../model/result.ts';

/** The random names, beside the seed itself, that differ between two seeds. */
export type Renamings = (oldSeed: string, newSeed: string, place: Place) => [from: string, to: string][];

/** The old cassette first gets the new recording's names, which are no news. */
export function changesBetween(old: Cassette, fresh: Cassette, renamings?: Renamings): WireChange[] {
  const renamer = new Replacer();
  renamer.add(old.facts.seed, fresh.facts.seed);
  for (const [from, to] of renamings?.(old.facts.seed, fresh.facts.seed, old.facts.place) ?? []) renamer.add(from, to);
  const renamed = old.entries.map(({ request, ...rest }): Recorded => {
    // latin1 gives every byte back as it was.
    const body = Buffer.from(renamer.replace(request.body.toString('latin1')), 'latin1');
    return { ...rest, request: { ...request, url: renamer.replace(request.url), body } };
  });
  return changedWrites(renamed, fresh.entries, trafficRulesOf);
}
