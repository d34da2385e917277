// The recorded writes that differ only in their varying values, and which of them may change places.
import type { RulesOf } from '../../model/traffic.ts';
import type { Recorded, Varying } from '../cassette.ts';
import { type Bindings, plainValue } from './bindings.ts';
import { partsOf } from './identity.ts';

/** Varying values that change places, and the writes that do so with them. Each map has both directions. */
export interface Swap {
  values: Map<string, string>;
  writes: Map<Recorded, Recorded>;
}

interface Write {
  entry: Recorded;
  /** Its step and its parts, with a blank for each varying value. Twins have the same. */
  template: string;
  /** What stands in the blanks. */
  values: string[];
}

/** The swap, with each value of one list in the place of that of the other. Undefined where the two disagree. */
function extended(
  swap: Swap['values'],
  these: readonly string[],
  those: readonly string[],
): Swap['values'] | undefined {
  const result = new Map(swap);
  for (const [index, one] of these.entries()) {
    const other = those[index] as string;
    if ((result.get(one) ?? other) !== other || (result.get(other) ?? one) !== one) return undefined;
    result.set(one, other);
    result.set(other, one);
  }
  return result;
}

/** A coarse clock is never bound, so it stays where it is. Twins must agree in what may stand for it. */
function blanked(piece: string | Varying): unknown {
  if (typeof piece === 'string') return piece;
  return piece.clock?.isCoarse ? [piece.pattern, piece.clock] : null;
}

export class Twins {
  readonly #writes: Write[];

  constructor(entries: readonly Recorded[], bindings: Bindings, rulesOf: RulesOf) {
    const writes = entries.filter(({ request }) => !rulesOf(request).isRead(request));
    this.#writes = writes.map((entry) => {
      const parts = [...partsOf(entry.request, rulesOf(entry.request))];
      const pieces = parts.flatMap(([name, text]) => [
        name,
        text.startsWith('"') ? 'text' : '',
        ...bindings.split(plainValue(name, text)),
      ]);
      const values = pieces.flatMap((piece) => (typeof piece === 'string' || piece.clock?.isCoarse ? [] : piece.value));
      return { entry, template: JSON.stringify([entry.phase, ...pieces.map(blanked)]), values };
    });
  }

  /** Whether two writes differ only in their varying values. */
  get exist(): boolean {
    return this.#writes.some((write) => this.#twinsOf(write).some(({ values }) => `${values}` !== `${write.values}`));
  }

  /** What has to change places with two values. Undefined where a write that was played has told them apart. */
  swapOf(one: string, other: string, hasPlayed: (entry: Recorded) => boolean): Swap | undefined {
    const swap: Swap = { values: extended(new Map(), [one], [other]) ?? new Map(), writes: new Map() };
    const isOpen = ({ entry, values }: Write): boolean =>
      hasPlayed(entry) &&
      !swap.writes.has(entry) &&
      values.some((value) => (swap.values.get(value) ?? value) !== value);
    for (let write = this.#writes.find(isOpen); write; write = this.#writes.find(isOpen)) {
      const { values: own } = write;
      const twin = this.#twinsOf(write).find(
        ({ entry, values }) => !swap.writes.has(entry) && extended(swap.values, own, values),
      );
      const values = twin && extended(swap.values, own, twin.values);
      if (!twin || !values) return undefined;
      swap.values = values;
      swap.writes.set(write.entry, twin.entry);
      swap.writes.set(twin.entry, write.entry);
    }
    return swap;
  }

  #twinsOf(write: Write): Write[] {
    return this.#writes.filter((it) => it !== write && it.template === write.template);
  }
}
