// The random names of two seeds, and how the writes of a new recording differ from those of the cassette it replaces.
import type { Cassette } from '../cassette/cassette.ts';
import { changedWrites } from '../cassette/match/changed-writes.ts';
import { rulesForCassette } from '../cassette/match/matcher.ts';
import { Renamer } from '../cassette/renamer.ts';
import { ownValuesBetween } from '../cassette/steady/own-values.ts';
import type { Place } from '../model/cloud.ts';
import type { WireChange } from '../model/result.ts';
import type { RulesOf } from '../model/traffic.ts';

/** The random names, beside the seed itself, that differ between two seeds. */
export type Renamings = (oldSeed: string, newSeed: string, place: Place) => [from: string, to: string][];

/** From the names in which a cassette is written to those of another seed. */
export function namesFor({ facts }: Cassette, seed: string, renamings?: Renamings): [from: string, to: string][] {
  const written = facts.writtenWithSeed ?? facts.seed;
  return written === seed ? [] : [[written, seed], ...(renamings?.(written, seed, facts.place) ?? [])];
}

/** The cassette with the names that its recording sent. */
export function withOwnNames(cassette: Cassette, renamings?: Renamings): Cassette {
  const renamed = new Renamer(namesFor(cassette, cassette.facts.seed, renamings)).cassette(cassette);
  return { ...renamed, facts: { ...renamed.facts, writtenWithSeed: undefined } };
}

/** The old cassette first gets the new recording's names and random values, which are no news. */
export function changesBetween(old: Cassette, fresh: Cassette, rulesOf: RulesOf, renamings?: Renamings): WireChange[] {
  const names = namesFor(old, fresh.facts.writtenWithSeed ?? fresh.facts.seed, renamings);
  const renamed = new Renamer([...names, ...ownValuesBetween(old.facts, fresh.facts)]).cassette(old);
  return changedWrites(renamed.entries, fresh.entries, rulesForCassette(old, rulesForCassette(fresh, rulesOf)));
}
