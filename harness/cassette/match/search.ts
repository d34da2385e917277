// Binary search in the order of a recording, so that a long cassette replays as fast for each request as a short one.

interface Positioned {
  position: number;
}

/** The index of the first item that passes, or the list's length. All items after that one must pass too. */
export function firstIndex<T>(list: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(list[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const firstAfter = <T extends Positioned>(sorted: readonly T[], position: number): T | undefined =>
  sorted[firstIndex(sorted, (item) => item.position > position)];

export const lastBefore = <T extends Positioned>(sorted: readonly T[], position: number): T | undefined =>
  sorted[firstIndex(sorted, (item) => item.position >= position) - 1];
