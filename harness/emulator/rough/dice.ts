// Seeded choices. The same seed gives the same choices in the same order.
import { hexOf } from '../google/ids.ts';

export interface Dice {
  /** True with the given probability, from 0 to 1. */
  chance(probability: number): boolean;
  /** A whole number from `least` to `most`. */
  between(least: number, most: number): number;
}

export function createDice(seed: string): Dice {
  let throws = 0;

  function fraction(): number {
    throws += 1;
    return Number.parseInt(hexOf([seed, throws], 8), 16) / 2 ** 32;
  }

  return {
    chance: (probability) => fraction() < probability,
    between: (least, most) => least + Math.floor(fraction() * (most - least + 1)),
  };
}
