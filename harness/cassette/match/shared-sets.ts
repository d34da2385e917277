// Replays the writes to a set that several Terraform resources share, such as an IAM policy, in any order and batches.
//
//   recorded:  read {}  write {a}  read {a}  write {a, b}     the changes are +a and +b
//   replayed:  read {}  write {b}  read {b}  write {b, a}     the same changes, so it passes
//
// While the changes made so far are those of the first recorded writes, the recorded answers hold. In between, an answer
// is a recorded one with the set as this replay has left it.
import { type HttpRequest, type HttpResponse, isSuccess } from '../../model/exchange.ts';
import type { RulesOf, SetChange, SharedSetRules } from '../../model/traffic.ts';
import type { Phase, Recorded } from '../cassette.ts';
import { countedHeaders } from '../headers.ts';
import { keyOf } from './identity.ts';

interface SetWrite {
  entry: Recorded;
  changes: SetChange[];
}

/** The traffic of one set in one step. */
export interface SharedSet {
  name: string;
  phase: Phase;
  rules: SharedSetRules;
  writes: SetWrite[];
  reads: Recorded[];
}

export function sharedSetOf(request: HttpRequest, rulesOf: RulesOf): Pick<SharedSet, 'name' | 'rules'> | undefined {
  for (const rules of rulesOf(request).sharedSets) {
    const name = rules.nameOf(request);
    if (name !== undefined) return { name, rules };
  }
  return undefined;
}

/** Only those in which chance has a say: a step makes several changes, and the cloud refused none. */
export function sharedSetsIn(entries: readonly Recorded[], rulesOf: RulesOf): SharedSet[] {
  const sets = new Map<string, SharedSet>();
  const known = new Map<string, HttpResponse>();
  for (const entry of entries) {
    const { phase, request, response } = entry;
    const found = sharedSetOf(request, rulesOf);
    if (found === undefined) continue;
    const set = sets.get(`${phase} ${found.name}`) ?? { ...found, phase, writes: [], reads: [] };
    sets.set(`${phase} ${found.name}`, set);
    if (rulesOf(request).isRead(request)) set.reads.push(entry);
    else set.writes.push({ entry, changes: set.rules.changesIn(request, known.get(set.name)) });
    if (isSuccess(response)) known.set(set.name, response);
  }
  return [...sets.values()].filter(
    ({ writes }) =>
      writes.flatMap(({ changes }) => changes).length > 1 && writes.every(({ entry }) => isSuccess(entry.response)),
  );
}

export const describeSetChange = ({ item, isAdded }: SetChange): string => `${isAdded ? 'adds' : 'removes'} ${item}`;

export interface SetAnswer {
  response: HttpResponse;
  /** The recorded writes whose last change this write has made. */
  completed: Recorded[];
  /** The recorded writes that now count as played, in their order. */
  played: Recorded[];
}

export class SharedSetPlayer {
  readonly #set: SharedSet;
  readonly #rulesOf: RulesOf;
  /** The recorded changes that have not been made, in their order. */
  readonly #pending: Set<SetChange>;
  /** How many of the first recorded writes count as played. */
  #playedCount = 0;

  constructor(set: SharedSet, rulesOf: RulesOf) {
    this.#set = set;
    this.#rulesOf = rulesOf;
    this.#pending = new Set(set.writes.flatMap(({ changes }) => changes));
  }

  /** The changes of a write that the step has not recorded, or not so often. */
  unexpectedIn(write: HttpRequest, known: HttpResponse | undefined): SetChange[] {
    return this.#set.rules.changesIn(write, known).filter((change) => this.#nextFor(change) === undefined);
  }

  get pending(): SetChange[] {
    return [...this.#pending];
  }

  get made(): SetChange[] {
    return this.#set.writes.flatMap(({ changes }) => changes).filter((change) => !this.#pending.has(change));
  }

  /** The writes that wait for a pending change. A later one that is complete only waits for its turn to count as played. */
  get incomplete(): Recorded[] {
    return this.#set.writes.filter((write) => !this.#isComplete(write)).map(({ entry }) => entry);
  }

  /** Undefined is a miss. */
  write(request: HttpRequest, known: HttpResponse | undefined): SetAnswer | undefined {
    const { rules, writes } = this.#set;
    const made = rules.changesIn(request, known).map((change) => this.#nextFor(change));
    if (!made.every((change) => change !== undefined)) return undefined;
    const holders = writes.filter(({ changes }) =>
      made.length === 0 ? changes.length === 0 : changes.some((change) => made.includes(change)),
    );
    const [holder] = holders;
    const hasRecordedOptions = writes.some(({ entry }) => this.#optionsIn(entry.request) === this.#optionsIn(request));
    if (holder === undefined || !hasRecordedOptions) return undefined;

    for (const change of made) this.#pending.delete(change);
    const firstOpen = writes.findIndex((write) => !this.#isComplete(write));
    const played = writes.slice(this.#playedCount, firstOpen < 0 ? writes.length : firstOpen).map(({ entry }) => entry);
    this.#playedCount += played.length;
    const asRecorded = this.#isBetweenRecordedStates ? undefined : played.at(-1)?.response;
    return {
      response: asRecorded ?? rules.withChanges(holder.entry.response, this.#stateOfItems()),
      completed: holders.filter((write) => this.#isComplete(write)).map(({ entry }) => entry),
      played,
    };
  }

  /** Undefined where a recorded answer holds, or there is none to start from. */
  read(request: HttpRequest): HttpResponse | undefined {
    if (!this.#isBetweenRecordedStates) return undefined;
    const rules = this.#rulesOf(request);
    const key = keyOf(request, rules);
    const last = this.#set.reads.findLast((entry) => isSuccess(entry.response) && keyOf(entry.request, rules) === key);
    return last && this.#set.rules.withChanges(last.response, this.#stateOfItems());
  }

  get #isBetweenRecordedStates(): boolean {
    const open = this.#set.writes.slice(this.#playedCount);
    return open.some(({ changes }) => changes.some((change) => !this.#pending.has(change)));
  }

  #isComplete({ changes }: SetWrite): boolean {
    return changes.every((change) => !this.#pending.has(change));
  }

  #nextFor({ item, isAdded }: SetChange): SetChange | undefined {
    const next = this.pending.find((change) => change.item === item);
    return next?.isAdded === isAdded ? next : undefined;
  }

  #optionsIn(write: HttpRequest): string {
    return JSON.stringify([this.#set.rules.optionsIn(write), countedHeaders(write.headers, this.#rulesOf(write))]);
  }

  /** The changes that were made, and the opposite of each item's next one, bring any state of the step to the present. */
  #stateOfItems(): SetChange[] {
    const undone = this.pending.toReversed().map(({ item, isAdded }) => ({ item, isAdded: !isAdded }));
    const latest = new Map([...undone, ...this.made].map((change) => [change.item, change]));
    return [...latest.values()];
  }
}
