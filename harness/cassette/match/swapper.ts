// Puts right a replay that took two like resources for each other.
//
//   recorded:  POST pool A   POST pool B   POST alert 0, on A   POST alert 1, on B
//   replayed:  POST pool x   POST pool y   POST alert 0, on y
//
// The pools differ only in their random names, so x was bound to A by a guess, which the alert shows to be wrong.
// A and B change places only if every write played so far is then still a recorded one. So the replay passes only where
// it would have passed with the other guess.
import type { HttpRequest } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { occursIn } from '../renamer.ts';
import type { Bindings } from './bindings.ts';
import { type Parts, partsOf } from './identity.ts';
import type { Learner } from './learner.ts';
import type { Playback } from './playback.ts';
import type { SharedSetPlayer } from './shared-sets.ts';
import type { Turns } from './turns.ts';
import { type Swap, Twins } from './twins.ts';

/** All that remembers which recorded write a sent one was taken for. */
export interface ReplayState {
  bindings: Bindings;
  playback: Playback;
  turns: Turns;
  learner: Learner | undefined;
  setPlayers: readonly SharedSetPlayer[];
}

export class Swapper {
  readonly #rulesOf: RulesOf;
  readonly #state: ReplayState;

  constructor(rulesOf: RulesOf, state: ReplayState) {
    this.#rulesOf = rulesOf;
    this.#state = state;
  }

  get hasTwins(): boolean {
    return !this.#state.bindings.isEmpty && this.#twins().exist;
  }

  /** Asks `find` again after the swaps that each candidate calls for. Swaps that do not help are undone. */
  findWithSwaps<T>(actual: HttpRequest, candidates: readonly Parts[], find: () => T | undefined): T | undefined {
    const twins = this.#twins();
    for (const candidate of twins.exist ? candidates : []) {
      const swaps = this.#swapTowards(candidate, actual, twins);
      const found = swaps.length > 0 ? find() : undefined;
      if (found) return found;
      // A swap undoes itself.
      for (const swap of swaps.reverse()) this.#apply(swap);
    }
    return undefined;
  }

  /** Made anew each time, since a verifying replay learns of more values as it goes. */
  #twins(): Twins {
    return new Twins(this.#state.playback.entries, this.#state.bindings, this.#rulesOf);
  }

  /** Lets twins change places until the request has the values of the candidate, or they cannot. Gives those swaps. */
  #swapTowards(candidate: Parts, actual: HttpRequest, twins: Twins): Swap[] {
    const { bindings, playback } = this.#state;
    const swaps: Swap[] = [];
    while (swaps.length < bindings.newest.size) {
      const request = bindings.asRecorded(actual);
      const crossing = bindings.crossingIn(candidate, partsOf(request, this.#rulesOf(request)));
      const swap = crossing && twins.swapOf(...crossing, (entry) => playback.hasPlayed(entry));
      if (swap === undefined || !this.#isAllowed(swap)) break;
      this.#apply(swap);
      swaps.push(swap);
    }
    return swaps;
  }

  #isAllowed({ values }: Swap): boolean {
    const { bindings, learner, setPlayers } = this.#state;
    const setItems = setPlayers.flatMap(({ made }) => made.map(({ item }) => item)).join('\n');
    const isInSet = [...values].some(([value, other]) => value !== other && occursIn(setItems, value));
    // While a recording is verified, its patterns are still to be widened by what this replay sends.
    return !isInSet && (learner !== undefined || bindings.maySwap(values));
  }

  #apply({ values, writes }: Swap): void {
    const { bindings, playback, turns, learner } = this.#state;
    bindings.swap(values);
    learner?.swap(values);
    playback.swap(writes);
    turns.swap(writes);
  }
}
