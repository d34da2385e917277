// Picks the recorded answer for each request of a replay. docs/cassettes.md states the rules.
import { type HttpRequest, isSuccess } from '../../model/exchange.ts';
import { type Phase, type Recorded, type RulesOf, rankOf } from '../cassette.ts';
import { keyOf } from './identity.ts';

interface Track {
  entry: Recorded;
  position: number;
  /** Reads of one epoch were recorded with no write between them. */
  epoch: number;
  resource: string;
}

/** The index of the first element that passes, in a list where all after it pass too. */
function firstIndex<T>(list: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(list[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const firstAfter = (tracks: readonly Track[], position: number): Track | undefined =>
  tracks[firstIndex(tracks, (track) => track.position > position)];

const lastBefore = (tracks: readonly Track[], position: number): Track | undefined =>
  tracks[firstIndex(tracks, (track) => track.position >= position) - 1];

function append(lists: Map<string, Track[]>, key: string, track: Track): void {
  if (!lists.get(key)?.push(track)) lists.set(key, [track]);
}

function* ancestorsOf(resource: string): Generator<string> {
  for (let end = resource.lastIndexOf('/'); end > 'https://'.length; end = resource.lastIndexOf('/', end - 1)) {
    yield resource.slice(0, end);
  }
}

export class Playback {
  readonly entries: readonly Recorded[];
  readonly #rulesOf: RulesOf;
  readonly #reads = new Map<string, Track[]>();
  /** Writes leave this as they are played. */
  readonly #unplayed = new Map<string, Track[]>();
  readonly #writes: Track[] = [];
  readonly #writesByResource = new Map<string, Track[]>();
  readonly #played = new Set<Recorded>();
  readonly #lastPlayed = new Map<string, Track>();
  /** The latest position of a played write or finished operation. */
  #frontier = -1;
  #phase: Phase = 1;

  constructor(entries: readonly Recorded[], rulesOf: RulesOf) {
    this.entries = entries;
    this.#rulesOf = rulesOf;
    for (const [position, entry] of entries.entries()) {
      const rules = rulesOf(entry.request);
      const track = { entry, position, epoch: this.#writes.length, resource: rules.resourceOf(entry.request) };
      const isRead = rules.isRead(entry.request);
      append(isRead ? this.#reads : this.#unplayed, keyOf(entry.request, rules), track);
      if (isRead) continue;
      this.#writes.push(track);
      append(this.#writesByResource, track.resource, track);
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
    return writes.filter((entry) => rankOf(entry.phase) <= rankOf(phase) && !this.#played.has(entry));
  }

  /** The request must be scrubbed. Undefined is a miss. */
  play(request: HttpRequest): Recorded | undefined {
    const rules = this.#rulesOf(request);
    const key = keyOf(request, rules);
    if (!rules.isRead(request)) return this.#playWrite(key)?.entry;
    const track = this.#pickRead(this.#reads.get(key) ?? [], rules.resourceOf(request));
    if (track && rules.isPoll(request)) this.#frontier = Math.max(this.#frontier, track.position);
    return track?.entry;
  }

  #playWrite(key: string): Track | undefined {
    const waiting = this.#unplayed.get(key) ?? [];
    const index = waiting.findIndex(({ entry }) => entry.phase === this.#phase);
    const [track] = index < 0 ? [] : waiting.splice(index, 1);
    if (track === undefined) return undefined;
    this.#played.add(track.entry);
    this.#frontier = Math.max(this.#frontier, track.position);
    if (track.position > this.#lastPlayedAt(track.resource)) this.#lastPlayed.set(track.resource, track);
    return track;
  }

  #lastPlayedAt(resource: string): number {
    return this.#lastPlayed.get(resource)?.position ?? -1;
  }

  /** Where the next write to a resource stands. Any write after the last played one is still unplayed. */
  #nextWriteAt(resource: string, notBefore = -1): number {
    const after = Math.max(notBefore, this.#lastPlayedAt(resource));
    return firstAfter(this.#writesByResource.get(resource) ?? [], after)?.position ?? Number.POSITIVE_INFINITY;
  }

  #pickRead(answers: readonly Track[], resource: string): Track | undefined {
    const rank = rankOf(this.#phase);
    const phaseEnd = firstIndex(this.entries, ({ phase }) => rankOf(phase) > rank);
    const ownNext = this.#nextWriteAt(resource);
    const hardLimit = Math.min(phaseEnd, ownNext);
    // Writes that may change this answer too. Terraform works in parallel, so these limits yield where they leave none.
    const parentsNext = [...ancestorsOf(resource)].map((it) => this.#nextWriteAt(it, this.#lastPlayedAt(resource)));
    const firstWrite = this.#writes[firstIndex(this.#writes, ({ entry }) => rankOf(entry.phase) >= rank)];
    const isPhaseUntouched = firstWrite !== undefined && this.#frontier < firstWrite.position;
    const softLimit = Math.min(hardLimit, ...parentsNext, isPhaseUntouched ? firstWrite.position : hardLimit);

    const lastWrite = this.#lastPlayed.get(resource);
    const isSettled = lastWrite !== undefined && isSuccess(lastWrite.entry.response) && ownNext >= phaseEnd;
    const isOutdated = (answer: Track): boolean => isSettled && answer.position < lastWrite.position;
    return [softLimit, hardLimit]
      .map((limit) => this.#answerBefore(answers, limit))
      .find((answer) => answer !== undefined && !isOutdated(answer));
  }

  /** The answer that has seen all that was played and as little else as may be; failing that, the latest. */
  #answerBefore(answers: readonly Track[], limit: number): Track | undefined {
    const fresh = firstAfter(answers, this.#frontier);
    const epochEnd = fresh === undefined ? limit : (this.#writes[fresh.epoch]?.position ?? limit);
    return lastBefore(answers, Math.min(limit, epochEnd));
  }
}
