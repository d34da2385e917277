// Finds the answer to each request of one replay. It tries these in turn, and docs/cassettes.md states the rules:
//
//   shared-sets.ts  a change to an IAM policy or the like, in whatever order or batch
//   playback.ts     the recorded request itself
//   bindings.ts     a recorded request, with other values where the cassette says that they vary
//   learner.ts      a recorded request that differs by chance, in a replay that verifies a recording
//   swapper.ts      any of the last three, once two like resources with random names have changed places

import type { TestFailure } from '../../model/errors.ts';
import { describeRequest, type HttpRequest, type HttpResponse, isSuccess } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { type Cassette, type CassetteFacts, type Phase, type Recorded, rankOf } from '../cassette.ts';
import { Bindings, type Sent } from './bindings.ts';
import { clockCauseOf } from './constant-times.ts';
import { explainMiss, explainOrder, explainSetMiss, explainUnplayed, TWINS_CAUSE } from './explain.ts';
import { type Parts, partsOf } from './identity.ts';
import type { Learner } from './learner.ts';
import { differencesFrom } from './nearest.ts';
import { Playback } from './playback.ts';
import { SharedSetPlayer, sharedSetOf, sharedSetsIn } from './shared-sets.ts';
import { Swapper } from './swapper.ts';
import { type Patience, Turns } from './turns.ts';

export interface Verifying {
  learner: Learner;
  patience: Patience;
}

interface Match {
  entry: Recorded;
  sent: Sent;
}

/** The rules, with what the cassette has learned and without what its format lacks. */
export const rulesForCassette =
  ({ facts, isFormat1 }: Cassette, rulesOf: RulesOf): RulesOf =>
  (request) => {
    const rules = rulesOf(request);
    const unordered = [...rules.unordered, ...(facts.unordered ?? [])];
    return { ...rules, unordered, headers: isFormat1 ? [] : rules.headers };
  };

export class Matcher {
  readonly #facts: CassetteFacts;
  readonly #rulesOf: RulesOf;
  readonly #learner: Learner | undefined;
  readonly #playback: Playback;
  readonly #bindings: Bindings;
  readonly #turns: Turns;
  readonly #swapper: Swapper;
  readonly #setPlayers = new Map<string, SharedSetPlayer>();
  /** For each shared set, the last answer that showed it. */
  readonly #knownSets = new Map<string, HttpResponse>();
  readonly #recordedParts = new Map<Recorded, Parts>();
  readonly #ignored = new Map<string, WireChange>();

  constructor(cassette: Cassette, rulesOf: RulesOf, verifying?: Verifying) {
    const { facts, entries } = cassette;
    this.#facts = facts;
    this.#rulesOf = rulesForCassette(cassette, rulesOf);
    this.#learner = verifying?.learner;
    this.#playback = new Playback(entries, this.#rulesOf);
    this.#bindings = new Bindings(facts.varying);
    this.#turns = new Turns(entries, verifying?.patience);
    for (const set of sharedSetsIn(entries, this.#rulesOf)) {
      this.#setPlayers.set(`${set.phase} ${set.name}`, new SharedSetPlayer(set, this.#rulesOf));
    }
    this.#swapper = new Swapper(this.#rulesOf, {
      bindings: this.#bindings,
      playback: this.#playback,
      turns: this.#turns,
      learner: this.#learner,
      setPlayers: [...this.#setPlayers.values()],
    });
  }

  /** The differences that the config's `ignore` has let through. */
  get ignored(): WireChange[] {
    return [...this.#ignored.values()];
  }

  enter(phase: Phase): void {
    this.#playback.enter(phase);
  }

  /** Throws where a write that was recorded up to the end of this phase has not come. */
  checkComplete(phase: Phase): void {
    const unplayed = this.#playback.unplayedThrough(phase);
    if (unplayed.length === 0) return;
    const setPlayers = new Set(unplayed.flatMap(({ request }) => this.#setPlayerFor(request) ?? []));
    const pending = [...setPlayers].flatMap((player) => player.pending);
    const isMissing = (write: Recorded): boolean =>
      this.#setPlayerFor(write.request)?.incomplete.includes(write) ?? true;
    const missing = unplayed.filter(isMissing);
    throw explainUnplayed(missing.length > 0 ? missing : unplayed, this.#rulesOf, pending);
  }

  /** The request must be scrubbed. A miss is thrown, as a TestFailure that explains it. */
  async answer(actual: HttpRequest): Promise<HttpResponse> {
    this.#turns.noteRequest();
    const request = this.#bindings.asRecorded(actual);
    const isWrite = !this.#rulesOf(request).isRead(request);
    const ofSet = this.#answerFromSet(request, isWrite);
    if (ofSet) {
      await Promise.all(ofSet.completed.map((write) => this.#takeTurn(write)));
      return this.#given(request, ofSet.response, new Map());
    }

    const match = this.#find(actual) ?? this.#findBySwapping(actual);
    if (match === undefined) throw this.#explained(explainMiss(request, this.#playback, this.#rulesOf, this.#bindings));
    this.#learner?.observe(match.sent, isWrite);
    this.#noteIgnored(match.entry, this.#bindings.asRecorded(actual));
    if (!isWrite) return this.#given(request, match.entry.response, match.sent);
    this.#bindings.bind(match.sent);
    // Twins may change places while the answer is held, and it must keep the names that its request had.
    const sent = this.#bindings.newest;
    await this.#takeTurn(match.entry);
    return this.#given(request, match.entry.response, sent);
  }

  /** Adds what chance may have to do with a miss. */
  #explained(miss: TestFailure): TestFailure {
    const causes = (miss.failure.changes ?? []).flatMap((change) => clockCauseOf(change, this.#facts) ?? []);
    if (causes.length === 0 && this.#swapper.hasTwins) causes.push(TWINS_CAUSE);
    miss.message = [miss.message, ...causes].join('\n');
    miss.failure.message = miss.message;
    return miss;
  }

  #given(request: HttpRequest, response: HttpResponse, sent: Sent): HttpResponse {
    const set = sharedSetOf(request, this.#rulesOf);
    if (set && isSuccess(response)) this.#knownSets.set(set.name, response);
    return this.#bindings.asSent(response, sent);
  }

  async #takeTurn(write: Recorded): Promise<void> {
    for (const id of this.#turns.skippedBy(write)) {
      if (this.#learner === undefined) throw explainOrder(write, id, this.#playback);
      this.#learner.free(write, id);
    }
    await this.#turns.hold(write);
  }

  #setPlayerFor(request: HttpRequest): SharedSetPlayer | undefined {
    return this.#setPlayers.get(`${this.#playback.phase} ${sharedSetOf(request, this.#rulesOf)?.name}`);
  }

  #answerFromSet(
    request: HttpRequest,
    isWrite: boolean,
  ): { response: HttpResponse; completed: Recorded[] } | undefined {
    const player = this.#setPlayerFor(request);
    if (player === undefined) return undefined;
    if (!isWrite) {
      const response = player.read(request);
      return response && { response, completed: [] };
    }
    const known = this.#knownSets.get(sharedSetOf(request, this.#rulesOf)?.name ?? '');
    const answer = player.write(request, known);
    if (answer === undefined)
      throw this.#explained(explainSetMiss(request, player.unexpectedIn(request, known), player.pending));
    for (const entry of answer.played) this.#playback.play(entry.request);
    return answer;
  }

  #find(actual: HttpRequest): Match | undefined {
    const request = this.#bindings.asRecorded(actual);
    return this.#findAsRecorded(request) ?? this.#findWithVarying(request) ?? this.#findByLearning(request);
  }

  #findBySwapping(actual: HttpRequest): Match | undefined {
    if (this.#bindings.isEmpty) return undefined;
    const candidates = this.#candidatesFor(actual).map((entry) => this.#partsOf(entry));
    return this.#swapper.findWithSwaps(actual, candidates, () => this.#find(actual));
  }

  #findAsRecorded(request: HttpRequest): Match | undefined {
    const entry = this.#playback.play(request);
    return entry && { entry, sent: new Map() };
  }

  #findWithVarying(request: HttpRequest): Match | undefined {
    if (this.#bindings.isEmpty) return undefined;
    const parts = partsOf(request, this.#rulesOf(request));
    for (const candidate of this.#candidatesFor(request)) {
      const { sent, differing } = this.#bindings.compare(this.#partsOf(candidate), parts);
      const entry = differing.length === 0 ? this.#playback.play(candidate.request) : undefined;
      if (entry) return { entry, sent };
    }
    return undefined;
  }

  #findByLearning(request: HttpRequest): Match | undefined {
    for (const lesson of this.#learner?.lessonsFor(request, this.#candidatesFor(request), this.#bindings) ?? []) {
      const entry = this.#playback.play(lesson.entry.request);
      if (entry === undefined) continue;
      this.#learner?.accept(lesson);
      for (const varying of lesson.varying) this.#bindings.add(varying);
      return { entry, sent: lesson.sent };
    }
    return undefined;
  }

  /** The recorded requests of its method that could be answered now. This step's come first. */
  #candidatesFor(request: HttpRequest): Recorded[] {
    const { entries, phase } = this.#playback;
    const isRead = this.#rulesOf(request).isRead(request);
    const candidates = entries.filter(
      (entry) =>
        entry.request.method === request.method &&
        (isRead ? rankOf(entry.phase) <= rankOf(phase) : entry.phase === phase && !this.#playback.hasPlayed(entry)) &&
        this.#rulesOf(entry.request).isRead(entry.request) === isRead,
    );
    return candidates.sort((a, b) => Number(b.phase === phase) - Number(a.phase === phase));
  }

  #partsOf(entry: Recorded): Parts {
    const parts = this.#recordedParts.get(entry) ?? partsOf(entry.request, this.#rulesOf(entry.request));
    this.#recordedParts.set(entry, parts);
    return parts;
  }

  #noteIgnored(entry: Recorded, request: HttpRequest): void {
    const rules = this.#rulesOf(request);
    if (rules.ignored.length === 0) return;
    const counted = partsOf(request, rules);
    const all = differencesFrom(entry.request, request, () => ({ ...rules, ignored: [] }));
    const ignored = all.filter(({ path, recorded, sent }) => !counted.has(path) && (recorded ?? sent) !== '{}');
    for (const change of ignored) this.#ignored.set(`${describeRequest(request)} ${change.path}`, change);
  }
}
