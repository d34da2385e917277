// A cassette in memory: scrubbed traffic in the order in which it took effect, and what is needed to repeat the test.
import type { Place, TrafficRules } from '../model/cloud.ts';
import type { Exchange, HttpRequest } from '../model/exchange.ts';
import type { CassetteSource } from '../model/result.ts';
import type { JsonObject } from '../text/json.ts';

/** A step, counted from 1, or the destroy that ends the test. */
export type Phase = number | 'destroy';

export const describePhase = (phase: Phase): string => (phase === 'destroy' ? 'the final destroy' : `step ${phase}`);

/** A number by which phases are put in order. */
export const rankOf = (phase: Phase): number => (phase === 'destroy' ? Number.POSITIVE_INFINITY : phase);

export interface Recorded extends Exchange {
  phase: Phase;
}

export type RulesOf = (request: HttpRequest) => TrafficRules;

export interface CassetteFacts {
  source: CassetteSource;
  recordedAt: string;
  /** Such as `terraform 1.15.5`. */
  terraform: string;
  /** The versions that were used, by provider. */
  providers: Record<string, string>;
  /** What the test's random names are made from. */
  seed: string;
  place: Place;
  /** Set where `tfvcr exec` recorded it, so that no suite names it. */
  command?: string;
  /** The state of `random` and `time` resources after each step that changed them. */
  generated?: Record<string, JsonObject[]>;
  /** For `exec`, which cannot reach the state: what those providers answered, in base64, by the request's digest. */
  applies?: Record<string, string[]>;
}

export interface Cassette {
  facts: CassetteFacts;
  entries: Recorded[];
}
