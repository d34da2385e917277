// The random names of two seeds, and how the writes of a new recording differ from those of the cassette it replaces.
import type { Cassette } from '../cassette/cassette.ts';
import { changedWrites } from '../cassette/match/changed-writes.ts';
import { rulesForCassette } from '../cassette/match/matcher.ts';
import { Renamer } from '../cassette/renamer.ts';
import { ownValuesBetween } from '../cassette/steady/own-values.ts';
import type { Place } from '../model/cloud.ts';
import type { Failure, WireChange } from '../model/result.ts';
import type { RulesOf } from '../model/traffic.ts';
import { escapeRegExp } from '../text/regexp.ts';
import type { Session } from './session.ts';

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

/** Imported traffic lets a value differ that looks random. The verifying replays have shown which values really are. */
export function changeSinceImport({ facts }: Cassette, session: Session, renamings?: Renamings): Failure | undefined {
  const { seed, place, accountVariables } = session;
  const ownValues = [
    place.project,
    ...(renamings?.(seed, `other${seed}`, place) ?? []).map(([name]) => name),
    ...(facts.varying ?? []).map(({ value }) => value),
    ...Object.values(accountVariables.values),
  ];
  const anyOwnValue = new RegExp(ownValues.map(escapeRegExp).join('|'));
  function isChance(recorded: string, sent: string): boolean {
    // The interpreter names its stand-ins for shared resources after the seed.
    if (sent.includes(seed) || ownValues.some((value) => value.includes(sent))) return true;
    return new RegExp(`^${sent.split(anyOwnValue).map(escapeRegExp).join('.+')}$`).test(recorded);
  }
  const changes = session.changesBeside?.(isChance);
  if (!changes?.length) return undefined;
  const heading = 'the test has changed since its go-vcr cassette was recorded, so that is no evidence for it:';
  return { kind: 'mismatch', message: [heading, ...changes].join('\n  ') };
}
