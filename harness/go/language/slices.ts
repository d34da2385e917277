// Go's slices, with the memory that they share.
//
// When `append` outgrows an array, the Go runtime chooses how much room the new one has. So after
//
//   base := append([]string{}, "a", "b", "c")
//   first, second := append(base, "x"), append(base, "y")
//
// `first[3]` is "x" or "y", by the version of Go. Each such append gets an array of its own here, and the arrays
// that may be one in Go are aliases of each other. A write to one makes that element unknown in its aliases.
import { type GoType, sliceType } from './types.ts';
import { type Site, Typed, type Value, withoutType } from './values.ts';

interface Memory {
  elements: Value[];
  /** Every array that may be the same memory in Go, this one's included. */
  aliases: Value[][];
}

const UNSURE_ELEMENT = 'an element depends on whether append made a copy, which Go leaves open';

export class Slice {
  readonly length: number;
  /** `undefined` where the Go runtime chose it. */
  readonly capacity: number | undefined;
  readonly #memory: Memory;
  readonly #offset: number;

  private constructor(memory: Memory, offset: number, length: number, capacity: number | undefined) {
    this.#memory = memory;
    this.#offset = offset;
    this.length = length;
    this.capacity = capacity;
  }

  /** A slice over new memory. With a `capacity`, there is an element for all of it. */
  static of(elements: Value[], capacity?: number, length = elements.length): Slice {
    return new Slice({ elements, aliases: [elements] }, 0, length, capacity);
  }

  /** How far it can be extended for certain. */
  get knownCapacity(): number {
    return this.capacity ?? this.#memory.elements.length - this.#offset;
  }

  get elements(): Value[] {
    return this.#memory.elements.slice(this.#offset, this.#offset + this.length);
  }

  get(index: number): Value {
    return this.#memory.elements[this.#offset + index] ?? null;
  }

  set(index: number, value: Value, { machine, site }: Site): void {
    const { elements, aliases } = this.#memory;
    const at = this.#offset + index;
    elements[at] = value;
    machine.reserve(aliases.length, site);
    for (const alias of aliases) {
      if (at < alias.length && alias[at] !== value) alias[at] = machine.unknown(site, UNSURE_ELEMENT);
    }
  }

  /** `slice[start:end:max]`, with bounds that the caller has checked. */
  part(start: number, end: number, max = this.capacity): Slice {
    return new Slice(this.#memory, this.#offset + start, end - start, max === undefined ? undefined : max - start);
  }

  append(values: readonly Value[], at: Site): Slice {
    const length = this.length + values.length;
    at.machine.reserveElements(this.#offset + length, at.site);
    if (this.capacity !== undefined && length > this.capacity) return Slice.of([...this.elements, ...values]);
    const memory = length <= this.knownCapacity ? this.#memory : this.#possibleCopy();
    const longer = new Slice(memory, this.#offset, length, this.capacity);
    for (const [index, value] of values.entries()) longer.set(this.length + index, value, at);
    return longer;
  }

  #possibleCopy(): Memory {
    const { aliases } = this.#memory;
    const elements = this.#memory.elements.slice(0, this.#offset + this.length);
    aliases.push(elements);
    return { elements, aliases };
  }
}

/** A slice as a library function returns it, with a capacity that is not known. */
export const newSlice = (element: GoType, elements: Value[]): Typed =>
  new Typed(sliceType(element), Slice.of(elements));

/** The slice in a value of a slice type. A nil slice gives an empty one. */
export function sliceIn(value: Value): Slice | undefined {
  if (!(value instanceof Typed) || value.type.kind !== 'slice') return undefined;
  return value.value instanceof Slice ? value.value : Slice.of([], 0);
}

/** The elements of a slice or an array. */
export function elementsIn(value: Value): Value[] | undefined {
  return value instanceof Typed && Array.isArray(value.value) ? value.value : sliceIn(value)?.elements;
}

/** An index, a length or a bound, of any integer type. */
export function indexIn(value: Value): number | undefined {
  const index = withoutType(value);
  return typeof index === 'bigint' ? Number(index) : undefined;
}
