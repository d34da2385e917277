// Picks the recorded answer for each request of a replay. docs/cassettes.md states the rules.
//
// A replay sends the same writes as its recording, but Terraform may read more often, less often or in another order.
// So a write plays once, and a read is answered from the point of the recording that the played writes have reached:
//
//   0  step 1  GET pool  → size 1
//   1  step 1  PUT pool, size 2
//   2  step 1  GET pool  → size 2
//   3  step 2  PUT pool, size 3
//   4  step 2  GET pool  → size 3
//
// Every GET gets answer 0 until write 1 is played. Then every GET gets answer 2, in step 2 as well, until write 3 is
// played. Without line 2, a GET after write 1 would be a miss: answer 0 is out of date, and answer 4 is from the future.
import { type HttpRequest, isSuccess } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { type Phase, type Recorded, rankOf } from '../cassette.ts';
import { keyOf } from './identity.ts';
import { firstAfter, firstIndex, lastBefore } from './search.ts';

/** A recorded exchange and where it stands. Every list of calls is in the order of the recording. */
interface Call {
  entry: Recorded;
  position: number;
  resource: string;
}

const BEFORE_ALL = -1;
const AFTER_ALL = Number.POSITIVE_INFINITY;

function append(lists: Map<string, Call[]>, key: string, call: Call): void {
  const list = lists.get(key) ?? [];
  list.push(call);
  lists.set(key, list);
}

/** For `a/b/c`: `a` and `a/b`. */
const ancestorsOf = (resource: string): string[] =>
  [...resource.matchAll(/\//g)].map((slash) => resource.slice(0, slash.index));

export class Playback {
  readonly entries: readonly Recorded[];
  readonly #rulesOf: RulesOf;
  readonly #callsByKey = new Map<string, Call[]>();
  readonly #writes: Call[] = [];
  readonly #writesByResource = new Map<string, Call[]>();
  readonly #played = new Set<Recorded>();
  /** For each resource, the played write that stands last in the recording. */
  readonly #lastPlayed = new Map<string, Call>();
  /** How far the replay has come: the latest position of a played write or of an answered poll. */
  #reached = BEFORE_ALL;
  #phase: Phase = 1;

  constructor(entries: readonly Recorded[], rulesOf: RulesOf) {
    this.entries = entries;
    this.#rulesOf = rulesOf;
    for (const [position, entry] of entries.entries()) {
      const rules = rulesOf(entry.request);
      const call = { entry, position, resource: rules.resourceOf(entry.request) };
      append(this.#callsByKey, keyOf(entry.request, rules), call);
      if (rules.isRead(entry.request)) continue;
      this.#writes.push(call);
      append(this.#writesByResource, call.resource, call);
    }
  }

  get phase(): Phase {
    return this.#phase;
  }

  enter(phase: Phase): void {
    this.#phase = phase;
  }

  hasPlayed(entry: Recorded): boolean {
    return this.#played.has(entry);
  }

  /** The writes recorded up to the end of a phase that nothing has asked for. */
  unplayedThrough(phase: Phase): Recorded[] {
    const writes = this.#writes.map(({ entry }) => entry);
    return writes.filter((entry) => rankOf(entry.phase) <= rankOf(phase) && !this.hasPlayed(entry));
  }

  /** The request must be scrubbed. Undefined is a miss. */
  play(request: HttpRequest): Recorded | undefined {
    const rules = this.#rulesOf(request);
    const matches = this.#callsByKey.get(keyOf(request, rules));
    if (matches === undefined) return undefined;
    if (!rules.isRead(request)) return this.#playWrite(matches)?.entry;
    const answer = this.#pickAnswer(matches, rules.resourceOf(request));
    // A write takes effect when its operation finishes, so later reads have to be at least as new as the poll.
    if (answer && rules.isPoll(request)) this.#reach(answer);
    return answer?.entry;
  }

  /** Each played one of these writes counts as its twin from now on. */
  swap(writes: ReadonlyMap<Recorded, Recorded>): void {
    const played = this.#writes.filter(({ entry }) => this.hasPlayed(writes.get(entry) ?? entry));
    this.#played.clear();
    this.#lastPlayed.clear();
    for (const write of played) this.#markPlayed(write);
  }

  #playWrite(matches: readonly Call[]): Call | undefined {
    const write = matches.find(({ entry }) => entry.phase === this.#phase && !this.hasPlayed(entry));
    if (write) this.#markPlayed(write);
    return write;
  }

  #markPlayed(write: Call): void {
    this.#played.add(write.entry);
    this.#reach(write);
    if (write.position > this.#lastPlayedAt(write.resource)) this.#lastPlayed.set(write.resource, write);
  }

  #reach({ position }: Call): void {
    this.#reached = Math.max(this.#reached, position);
  }

  #pickAnswer(answers: readonly Call[], resource: string): Call | undefined {
    const phaseEnd = firstIndex(this.entries, ({ phase }) => rankOf(phase) > rankOf(this.#phase));
    const nextWrite = this.#nextWriteAt(resource);
    // No answer may come from a later step, or from after the next write to its own resource.
    const hardLimit = Math.min(phaseEnd, nextWrite);
    // Other writes may have changed the answer too. But Terraform works in parallel, so a read that was recorded
    // after one of them may now come before it: this limit gives way where it would leave no answer.
    const softLimit = Math.min(hardLimit, this.#nextWriteAboveAt(resource), this.#unreachedFirstWriteAt());

    const lastWrite = this.#lastPlayed.get(resource);
    // While the step has more writes to the resource, an older answer may belong to one of those, running in parallel.
    const hasChanged = lastWrite !== undefined && isSuccess(lastWrite.entry.response) && nextWrite >= phaseEnd;
    const outdatedBefore = hasChanged ? lastWrite.position : BEFORE_ALL;
    return [softLimit, hardLimit]
      .map((limit) => this.#answerBefore(answers, limit))
      .find((answer) => answer !== undefined && answer.position > outdatedBefore);
  }

  /**
   * Finds the first answer after the point that the replay has reached, and gives the last one that was recorded
   * before another write followed it. Where no answer is that new, it gives the newest. All must be before `limit`.
   */
  #answerBefore(answers: readonly Call[], limit: number): Call | undefined {
    const firstNew = firstAfter(answers, this.#reached);
    const followingWrite = firstNew && firstAfter(this.#writes, firstNew.position);
    return lastBefore(answers, Math.min(limit, followingWrite?.position ?? AFTER_ALL));
  }

  #lastPlayedAt(resource: string): number {
    return this.#lastPlayed.get(resource)?.position ?? BEFORE_ALL;
  }

  /** The position of the first write to a resource that stands after all its played ones, and after `position`. */
  #nextWriteAt(resource: string, position = BEFORE_ALL): number {
    const writes = this.#writesByResource.get(resource);
    const next = writes && firstAfter(writes, Math.max(position, this.#lastPlayedAt(resource)));
    return next?.position ?? AFTER_ALL;
  }

  /** The position of the next write to what holds a resource, such as the cluster of a node pool. */
  #nextWriteAboveAt(resource: string): number {
    const lastPlayed = this.#lastPlayedAt(resource);
    return Math.min(...ancestorsOf(resource).map((ancestor) => this.#nextWriteAt(ancestor, lastPlayed)));
  }

  /** The position of the step's first write, for as long as the step is still planning and has written nothing. */
  #unreachedFirstWriteAt(): number {
    const first = this.#writes[firstIndex(this.#writes, ({ entry }) => rankOf(entry.phase) >= rankOf(this.#phase))];
    return first !== undefined && this.#reached < first.position ? first.position : AFTER_ALL;
  }
}
