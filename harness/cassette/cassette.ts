// A cassette in memory: scrubbed traffic in the order in which it took effect, and what is needed to repeat the test.
import type { Place } from '../model/cloud.ts';
import type { PartPattern } from '../model/config.ts';
import type { Exchange } from '../model/exchange.ts';
import type { CassetteSource, Replacement } from '../model/result.ts';
import type { JsonObject } from '../text/json.ts';

/** A step, counted from 1, or the destroy that ends the test. */
export type Phase = number | 'destroy';

export const describePhase = (phase: Phase): string => (phase === 'destroy' ? 'the final destroy' : `step ${phase}`);

/** A number by which phases are put in order. */
export const rankOf = (phase: Phase): number => (phase === 'destroy' ? Number.POSITIVE_INFINITY : phase);

export interface Recorded extends Exchange {
  phase: Phase;
  /** Names a write among those of its phase, such as `POST networks/tf-test-a`. */
  id?: string;
  /** The ids of the writes of this phase that must have been answered before this one is sent. */
  after?: string[];
}

/** A value that the test made anew in each run, such as a random name. */
export interface Varying {
  /** The part of a request in which it was first seen. */
  name: string;
  /** As the cassette has it. */
  value: string;
  /** A regular expression for what may stand in its place. */
  pattern: string;
  /**
   * Set where it holds times: how far ahead of the clock each group of the pattern is. It is coarse where nothing else
   * of it varies and it counts seconds or more, so that two readings may be equal in one run and differ in the next.
   */
  clock?: { offsetMinutes: number[]; isCoarse: boolean };
}

/** By the label of their stand-in, the secrets that a test sent. Where a list is empty, any value passes. */
export type Fingerprints = Record<string, string[]>;

export interface CassetteFacts {
  source: CassetteSource;
  recordedAt: string;
  /** Such as `terraform 1.15.5`. */
  terraform: string;
  /** The versions that were used, by provider. */
  providers: Record<string, string>;
  /** What the test's random names are made from. */
  seed: string;
  /** Where the file keeps the names of an earlier recording, so that its lines stay: the seed of those names. */
  writtenWithSeed?: string;
  place: Place;
  /** Set where `tfvcr exec` recorded it, so that no suite names it. */
  command?: string;
  /** Set where Go ran the test. Any other Go test was interpreted. */
  go?: 'compiled';
  /** The account's variables that the test was given, such as GOOGLE_ORG, with their placeholders. */
  variables?: Record<string, string>;
  varying?: Varying[];
  /** The lists that came in another order in a replay of the same test. */
  unordered?: PartPattern[];
  secrets?: Fingerprints;
  /** What its steps replace. Only a test that tfvcr or Go takes step by step has them. */
  replacements?: Replacement[];
  /** Only in a recording that is not verified yet: the values that the test's checks compared with. */
  checked?: string[];
  /** The state of `random`, `time` and `tls` resources after each step that changed them. */
  generated?: Record<string, JsonObject[]>;
  /** For `exec`, compiled tests and modules: what those providers answered, in base64, by the request's digest. */
  applies?: Record<string, string[]>;
}

export interface Cassette {
  facts: CassetteFacts;
  entries: Recorded[];
  /** Set where it was read from a file of format 1, which has neither the headers that count nor the order of writes. */
  isFormat1?: true;
}
