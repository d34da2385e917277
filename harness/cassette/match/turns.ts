// Holds a replay to the order of its writes.
//
// A replay answers at once, so a write that no longer waits for another could still come after it by luck. To take the
// luck out, the answer to a write that others must follow is held until no request has come for a moment.
import type { Recorded } from '../cassette.ts';
import { resourceInId } from './order.ts';

export interface Patience {
  /** How long no request must have come before a held answer is given. */
  quietMs: number;
  /** Which of the held answers are given then. One at a time shows what each write really waits for. */
  release: 'all' | 'oldest' | 'newest';
}

const IN_REPLAY: Patience = { quietMs: 100, release: 'all' };
/** A client that polls for something else never falls quiet. */
const LONGEST_HOLD_IN_QUIET_TIMES = 10;

const keyOf = ({ phase }: Recorded, id: string | undefined): string => `${phase} ${id}`;

export class Turns {
  readonly #patience: Patience;
  readonly #awaited = new Set<string>();
  /** The writes that have come. */
  #arrivals = new Map<string, { isAnswered: boolean }>();
  readonly #held: (() => void)[] = [];
  #lastRequestAt = 0;
  #lastReleaseAt = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `patience` is given in a replay that verifies a recording. */
  constructor(entries: readonly Recorded[], patience?: Patience) {
    this.#patience = patience ?? IN_REPLAY;
    for (const entry of entries) {
      for (const id of entry.after ?? []) {
        // One Terraform resource sends its writes one by one, so their order is no matter of luck once it is verified.
        const isOwn = resourceInId(id) === resourceInId(entry.id ?? '');
        if (patience || !isOwn) this.#awaited.add(keyOf(entry, id));
      }
    }
  }

  noteRequest(): void {
    this.#lastRequestAt = performance.now();
  }

  /** The ids of the writes that this one must follow, and that have not been answered. */
  skippedBy(write: Recorded): string[] {
    return (write.after ?? []).filter((id) => !this.#arrivals.get(keyOf(write, id))?.isAnswered);
  }

  /** Each of these writes that has come counts as its twin from now on. */
  swap(writes: ReadonlyMap<Recorded, Recorded>): void {
    const twinKeys = new Map([...writes].map(([write, twin]) => [keyOf(write, write.id), keyOf(twin, twin.id)]));
    this.#arrivals = new Map([...this.#arrivals].map(([key, arrival]) => [twinKeys.get(key) ?? key, arrival]));
  }

  /** Resolves when the write may be answered. */
  async hold(write: Recorded): Promise<void> {
    const key = keyOf(write, write.id);
    const arrival = { isAnswered: false };
    this.#arrivals.set(key, arrival);
    if (this.#awaited.has(key)) {
      if (this.#held.length === 0) this.#lastReleaseAt = performance.now();
      await new Promise<void>((release) => {
        this.#held.push(release);
        this.#timer ??= setTimeout(() => this.#releaseIfQuiet(), this.#patience.quietMs);
      });
    }
    arrival.isAnswered = true;
  }

  #releaseIfQuiet(): void {
    const { quietMs, release } = this.#patience;
    const now = performance.now();
    const dueAt = Math.min(this.#lastRequestAt + quietMs, this.#lastReleaseAt + LONGEST_HOLD_IN_QUIET_TIMES * quietMs);
    const isDue = now >= dueAt;
    if (isDue) {
      const released = this.#held.splice(release === 'newest' ? -1 : 0, release === 'all' ? this.#held.length : 1);
      for (const answer of released) answer();
      this.#lastReleaseAt = now;
    }
    const wait = isDue ? quietMs : dueAt - now;
    this.#timer = this.#held.length > 0 ? setTimeout(() => this.#releaseIfQuiet(), wait) : undefined;
  }
}
