// Plays one cassette as the cloud, for one new run of its test.
import { describeRequest, errorResponse, type HttpRequest, type HttpResponse, isSuccess } from '../model/exchange.ts';
import type { RulesOf } from '../model/traffic.ts';
import { Chance } from './chance.ts';
import { byCloseness, type Comparison, compareRequests, type Guess } from './compare.ts';
import { type Entry, entriesOf } from './entries.ts';
import type { ImportedCassette } from './find.ts';
import { partsOf, type RequestParts } from './parts.ts';
import { type Replacements, replaceIn, replaceInResponse } from './replacements.ts';
import { Timeline } from './timeline.ts';

const MOST_SHOWN_DIFFERENCES = 5;

/** The file does not show what the cloud would have answered. */
export class NoAnswerError extends Error {}

interface Match {
  entry: Entry;
  comparison: Comparison;
}

const isSame = (match: Match | undefined): match is Match => match?.comparison.differences.length === 0;

const gone = (request: HttpRequest): HttpResponse =>
  errorResponse(404, `${new URL(request.url).pathname} was not found: it has been deleted.`);

export class FilePlayer {
  readonly #file: string;
  readonly #rulesOf: RulesOf;
  readonly #chance: Chance;
  readonly #timeline: Timeline;
  readonly #reads: Entry[];
  /** One entry for each read, however often the file has it. */
  readonly #distinctReads: Entry[];
  readonly #isOwnTest: boolean;
  readonly #guesses: Guess[] = [];
  #replacements: Replacements = new Map();

  /** With `isOwnTest` the test is the one that made the file, so that any other request is a change. */
  constructor({ file, exchanges }: ImportedCassette, rulesOf: RulesOf, { isOwnTest = false } = {}) {
    this.#isOwnTest = isOwnTest;
    const entries = entriesOf(exchanges, rulesOf);
    this.#file = file;
    this.#rulesOf = rulesOf;
    this.#chance = new Chance(exchanges);
    this.#timeline = new Timeline(entries.filter(({ isRead }) => !isRead));
    this.#reads = entries.filter(({ isRead }) => isRead);
    this.#distinctReads = [...new Map(this.#reads.map((entry) => [entry.key, entry])).values()];
  }

  answer(request: HttpRequest): HttpResponse {
    return this.#rulesOf(request).isRead(request) ? this.#answerRead(request) : this.#answerWrite(request);
  }

  /** Whether the file has this request, with no new guess at a random value. */
  hasAnswerTo(request: HttpRequest): boolean {
    const match = this.#closest(partsOf(request), [...this.#distinctReads, ...this.#timeline.unplayed]);
    return isSame(match) && match.comparison.guesses.length === 0;
  }

  /** After the test. `isChance` judges each word that was taken to be random. */
  changesBeside(isChance: (recorded: string, sent: string) => boolean): string[] {
    if (!this.#isOwnTest) return [];
    const unsent = this.#timeline.unplayed.filter(({ response }) => isSuccess(response));
    return [
      ...this.#guesses.filter(({ recorded, sent }) => !isChance(recorded, sent)).map(({ difference }) => difference),
      ...unsent.map(({ request, index }) => `${describeRequest(request)}, interaction ${index}, is no longer sent`),
    ];
  }

  #accept(request: HttpRequest, { replacements, guesses }: Comparison): void {
    this.#replacements = replacements;
    const named = guesses.map((it) => ({ ...it, difference: `${describeRequest(request)}: ${it.difference}` }));
    this.#guesses.push(...named);
  }

  #answerWrite(request: HttpRequest): HttpResponse {
    const sent = partsOf(request);
    const match = this.#closest(sent, this.#timeline.unplayed);
    if (!isSame(match)) {
      const isRepeat = isSame(this.#closest(sent, this.#timeline.played));
      throw this.#noAnswer(request, isRepeat ? 'The write was sent more often than it was recorded.' : explain(match));
    }
    this.#timeline.play(match.entry);
    this.#accept(request, match.comparison);
    return replaceInResponse(match.entry.response, this.#replacements);
  }

  #answerRead(request: HttpRequest): HttpResponse {
    const sent = partsOf(request);
    const match = this.#closest(sent, this.#distinctReads);
    if (!isSame(match)) {
      if (this.#timeline.deletionOf(this.#asRecorded(sent))) return gone(request);
      throw this.#noAnswer(request, explain(match));
    }
    const answer = this.#timeline.answerAmong(this.#reads.filter(({ key }) => key === match.entry.key));
    if (answer === undefined) return gone(request);
    const { replacements } = match.comparison;
    // "Not found" fits any new name, so it does not tell which of the file's names this one stands for.
    if (isSuccess(answer.response)) this.#accept(request, match.comparison);
    return replaceInResponse(answer.response, replacements);
  }

  /** Of equally close entries, the first. */
  #closest(sent: RequestParts, entries: readonly Entry[]): Match | undefined {
    const alike = entries.filter(({ parts }) => parts.method === sent.method && parts.path.length === sent.path.length);
    const matches = alike.map((entry) => {
      const comparison = compareRequests(entry.parts, sent, this.#replacements, this.#chance);
      if (this.#isOwnTest) comparison.differences.push(...comparison.newFields);
      return { entry, comparison };
    });
    return matches.sort((a, b) => byCloseness(a.comparison, b.comparison))[0];
  }

  #asRecorded(sent: RequestParts): RequestParts {
    const backwards = new Map([...this.#replacements].map(([recorded, value]) => [value, recorded]));
    const path = sent.path.map((segment) => replaceIn(segment, backwards));
    return { ...sent, host: replaceIn(sent.host, backwards), path };
  }

  #noAnswer(request: HttpRequest, reason: string): NoAnswerError {
    return new NoAnswerError(`${this.#file} has no answer to ${describeRequest(request)}. ${reason}`);
  }
}

function explain(closest: Match | undefined): string {
  if (closest === undefined || closest.comparison.addressDifferences > 1) return 'No request in it is like this one.';
  const { entry, comparison } = closest;
  const differences = comparison.differences.slice(0, MOST_SHOWN_DIFFERENCES);
  return [`The closest is interaction ${entry.index}, ${describeRequest(entry.request)}:`, ...differences].join('\n  ');
}
