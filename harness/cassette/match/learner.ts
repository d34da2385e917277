// Learns from the replays that verify a recording. They run the same test, so what differs in them varies by chance.

import type { PartPattern } from '../../model/config.ts';
import { TestFailure } from '../../model/errors.ts';
import type { HttpRequest } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import type { Cassette, Recorded, Varying } from '../cassette.ts';
import { occursIn, Renamer } from '../renamer.ts';
import { type Bindings, plainValue, type Sent } from './bindings.ts';
import { withoutIndexes } from './body-parts.ts';
import type { Sample } from './clock.ts';
import { ADDRESS_PARTS, differingParts, HEADER_PART, type Parts, partsOf } from './identity.ts';
import { withoutOrder } from './order.ts';
import { type Shape, shapeOf, sharedEndsOf } from './pattern.ts';
import { differencesIn } from './variation.ts';

/** Until so many replays have passed, a length or a first digit that all runs shared may well be luck. */
const REPLAYS_IN_DOUBT = 5;
/** So many random values come in rising order once in 40,320 times. */
const SAMPLES_OF_A_COUNTER = 8;

/** How a request may be the same as a recorded one. */
export interface Lesson {
  entry: Recorded;
  sent: Sent;
  varying: Varying[];
  unordered: PartPattern[];
  /** Headers that only the recording has. They came from the user's credentials, such as their quota project. */
  absentHeaders: string[];
}

const textOf = ({ url = '', headers, body }: Partial<HttpRequest> & Pick<HttpRequest, 'headers' | 'body'>): string =>
  [url, ...Object.values(headers), body.toString()].join('\n');

/** The lists that hold a part: for `rules[1].ports[0]`, `rules` and `rules.ports`. */
const listsAbove = (name: string): string[] =>
  [...name.matchAll(/\[\d+\]/g)].map(({ index }) => withoutIndexes(name.slice(0, index)).replace(/^.*: /, ''));

/** Only text and numbers can, and neither becomes the other. */
const mayVary = (name: string, before: string, now: string): boolean =>
  Object.values(ADDRESS_PARTS).includes(name) ||
  [/^"/, /^-?\d[\d.]*$/].some((kind) => kind.test(before) && kind.test(now));

/** The fewer words have to vary, the likelier it is that the request is this one. */
function sizeOf({ varying, unordered, sent }: Lesson): number {
  const countWords = (text = ''): number => text.split(/[-_./]/).length;
  const sizes = varying.map(({ value }) => Math.max(countWords(value), countWords(sent.get(value))));
  return sizes.reduce((sum, size) => sum + size, unordered.length);
}

/** Tells `pool1…` from `pool2…`, which vary in as many words. */
function sharedLengthOf({ sent }: Lesson): number {
  const ends = [...sent].map((pair) => sharedEndsOf(pair));
  return ends.reduce((sum, { beginning, ending }) => sum + beginning.length + ending.length, 0);
}

const varyingOf = (name: string, value: string, { pattern, clock }: Shape): Varying => ({
  name,
  value,
  pattern,
  ...(clock && { clock }),
});

/** One for all verifying replays of a recording. */
export class Learner {
  /** Whether the current replay has matched a request in a new way, which a further replay has to confirm. */
  hasLearned = false;
  #cassette: Cassette;
  readonly #rulesOf: RulesOf;
  readonly #recorded: readonly Recorded[];
  readonly #varying = new Map<string, Varying>();
  readonly #unordered = new Set<PartPattern>();
  /** For each varying value, what the recording and each earlier replay sent in its place. */
  readonly #samples = new Map<string, Sample[]>();
  #sentNow = new Map<string, Sample>();
  #replayCount = 0;
  readonly #absentHeaders = new Set<string>();
  readonly #freed: [later: Recorded, earlierId: string][] = [];

  constructor(cassette: Cassette, rulesOf: RulesOf) {
    this.#cassette = cassette;
    this.#rulesOf = rulesOf;
    this.#recorded = cassette.entries;
  }

  /** Whether a pattern rests on so few runs that it may hold what they shared by luck. */
  get isInDoubt(): boolean {
    const restsOnLuck = (value: string): boolean => shapeOf(this.#samplesOf(value))?.restsOnLuck === true;
    return this.#replayCount <= REPLAYS_IN_DOUBT && [...this.#samples.keys()].some(restsOnLuck);
  }

  /** The ways in which a request that missed may be one of the candidates, the likeliest first. */
  lessonsFor(request: HttpRequest, candidates: readonly Recorded[], bindings: Bindings): Lesson[] {
    const lessons = candidates.flatMap((entry) => this.#lessonFor(request, entry, bindings) ?? []);
    return lessons.sort((a, b) => sizeOf(a) - sizeOf(b) || sharedLengthOf(b) - sharedLengthOf(a));
  }

  accept({ varying, unordered, absentHeaders }: Lesson): void {
    for (const it of varying) {
      // An earlier replay may have shown only a piece of the value, where the rest was equal by chance.
      const pieces = [...this.#varying.keys()].filter((value) => value !== it.value && it.value.includes(value));
      for (const piece of pieces.filter((value) => !this.#sentNow.has(value))) this.#varying.delete(piece);
      this.#varying.set(it.value, it);
    }
    for (const list of unordered) this.#unordered.add(list);
    for (const header of absentHeaders) this.#absentHeaders.add(header);
    this.hasLearned = true;
  }

  /** A write's values are certain. A read's may be those of a sibling. */
  observe(sent: Sent, isWrite: boolean): void {
    for (const [value, text] of sent) {
      const known = this.#sentNow.get(value);
      if (known === undefined || (isWrite && known.text !== text)) this.#sentNow.set(value, { text, at: Date.now() });
    }
  }

  /** The replay had taken these values for each other. */
  swap(values: ReadonlyMap<string, string>): void {
    this.#sentNow = new Map([...this.#sentNow].map(([value, sample]) => [values.get(value) ?? value, sample]));
  }

  /** A write came before one that stood before it in the recording, so Terraform sends the two in parallel. */
  free(later: Recorded, earlierId: string): void {
    this.#freed.push([later, earlierId]);
  }

  /** Ends a replay that passed, and gives the cassette with all that is learned. Throws where a value cannot be let vary. */
  conclude(): Cassette {
    const varying = [...this.#varying.values()].map((it) => this.#widened(it));
    const entries = withoutOrder(this.#cassette.entries, this.#freed.splice(0)).map((entry) => {
      const headers = Object.entries(entry.request.headers).filter(([name]) => !this.#absentHeaders.has(name));
      return { ...entry, request: { ...entry.request, headers: Object.fromEntries(headers) } };
    });
    const learned = {
      ...(varying.length > 0 && { varying: this.#sortedByUse(varying) }),
      ...(this.#unordered.size > 0 && { unordered: [...this.#unordered].sort() }),
    };
    this.#cassette = { facts: { ...this.#cassette.facts, ...learned }, entries };
    this.#sentNow.clear();
    this.#replayCount += 1;
    this.hasLearned = false;
    return this.#cassette;
  }

  /** By the writes that have them, and not by which came first, so that two recordings list their values alike. */
  #sortedByUse(varying: readonly Varying[]): Varying[] {
    const blanks = new Renamer(varying.map(({ value }) => [value, '']));
    const uses = varying.map((it) => {
      const writes = this.#writesWith(it.value).map(({ request }) => blanks.text(textOf(request)));
      return { it, use: [it.name, ...writes.sort(), it.pattern].join('\n') };
    });
    return uses.sort((a, b) => a.use.localeCompare(b.use, 'en')).map(({ it }) => it);
  }

  #lessonFor(request: HttpRequest, entry: Recorded, bindings: Bindings): Lesson | undefined {
    const partsWith = (lists: readonly PartPattern[]): [recorded: Parts, actual: Parts] => {
      const rules = this.#rulesOf(request);
      const all = { ...rules, unordered: [...rules.unordered, ...this.#unordered, ...lists] };
      return [partsOf(entry.request, all), partsOf(request, all)];
    };
    const differingWith = (lists: readonly PartPattern[]): number => differingParts(...partsWith(lists)).length;

    let lists = [...new Set(differingParts(...partsWith([])).flatMap(listsAbove))];
    const inOrder = this.#lessonFromParts(entry, ...partsWith([]), bindings);
    if (inOrder || lists.length === 0) return inOrder;
    for (const list of lists) {
      const others = lists.filter((it) => it !== list);
      if (differingWith(others) <= differingWith(lists)) lists = others;
    }
    const asSets = this.#lessonFromParts(entry, ...partsWith(lists), bindings);
    return asSets && { ...asSets, unordered: lists };
  }

  #lessonFromParts(entry: Recorded, recorded: Parts, actual: Parts, bindings: Bindings): Lesson | undefined {
    const { sent, differing } = bindings.compare(recorded, actual);
    const lesson: Lesson = { entry, sent, varying: [], unordered: [], absentHeaders: [] };
    for (const name of differing) {
      const before = recorded.get(name);
      const now = actual.get(name);
      if (now === undefined && name.startsWith(HEADER_PART)) {
        lesson.absentHeaders.push(name.slice(HEADER_PART.length));
        continue;
      }
      if (before === undefined || now === undefined || !mayVary(name, before, now)) return undefined;
      const differences = differencesIn(plainValue(name, before), plainValue(name, now));
      for (const [value, found] of differences) {
        const shape = shapeOf([...this.#samplesOf(value), { text: found, at: Date.now() }]);
        if (shape === undefined || bindings.isBound(value)) return undefined;
        // What the recording has elsewhere is another resource's name, or an element that moved.
        const isNew = !this.#isRecorded(found) && (sent.get(value) ?? found) === found;
        if (!isNew && !shape.clock?.isCoarse) return undefined;
        sent.set(value, found);
        lesson.varying.push(varyingOf(this.#nameOf(value, name), value, shape));
      }
      if (differences.length === 0) return undefined;
    }
    return lesson;
  }

  /** What the recording and the earlier replays sent. */
  #samplesOf(value: string): Sample[] {
    return this.#samples.get(value) ?? [{ text: value, at: Date.parse(this.#cassette.facts.recordedAt) }];
  }

  /** A field of a write says more than the path of the read that came before it. */
  #nameOf(value: string, seenIn: string): string {
    const holdsValue = ([name, text]: [string, string]): boolean =>
      name !== ADDRESS_PARTS.path && plainValue(name, text).includes(value);
    const writer = this.#writesWith(value)[0]?.request;
    return (writer && [...partsOf(writer, this.#rulesOf(writer))].find(holdsValue)?.[0]) ?? seenIn;
  }

  #isRecorded(value: string): boolean {
    const messages = this.#recorded.flatMap(({ request, response }) => [request, response]);
    return occursIn(messages.map(textOf).join('\n'), value);
  }

  #writesWith(value: string): Recorded[] {
    return this.#cassette.entries.filter(
      ({ request }) => !this.#rulesOf(request).isRead(request) && occursIn(textOf(request), value),
    );
  }

  /** Takes this replay's value as one more sample. */
  #widened(varying: Varying): Varying {
    const { name, value } = varying;
    // A write that matched as it was recorded has sent the recorded value.
    const asRecorded = this.#writesWith(value).length > 0 ? { text: value, at: Date.now() } : undefined;
    const sample = this.#sentNow.get(value) ?? asRecorded;
    if (sample === undefined) return varying;
    const samples = [...this.#samplesOf(value), sample];
    const shape = shapeOf(samples);
    const texts = samples.map(({ text }) => JSON.stringify(text));
    const seen = `the recording and its replays sent ${texts.join(', ')}`;
    if (!shape?.clock && new Set(texts).size < texts.length)
      throw refusal(name, `It is neither random nor a time: ${seen}.`);
    if (!shape?.clock?.isCoarse && this.#isAnsweredBeforeSent(value))
      throw refusal(name, `The cloud knew ${JSON.stringify(value)} before it was sent.`);
    if (shape === undefined) throw refusal(name, 'Too little of it differs to tell it from a setting.');
    if (shape.countsUp && samples.length >= SAMPLES_OF_A_COUNTER)
      throw refusal(name, `It counts up and is no time that tfvcr can read, so its constant part is unknown: ${seen}.`);
    this.#samples.set(value, samples);
    const widened = varyingOf(name, value, shape);
    this.#varying.set(value, widened);
    return widened;
  }

  #isAnsweredBeforeSent(value: string): boolean {
    const first = this.#cassette.entries.find(({ request, response }) =>
      occursIn(textOf(request) + textOf(response), value),
    );
    return first !== undefined && !occursIn(textOf(first.request), value);
  }
}

/** Why a cassette with this value is not saved. */
export const refusal = (name: string, cause: string): TestFailure =>
  new TestFailure(
    'nondeterministic',
    `The test passed, but no cassette was saved. A value differs from run to run, and letting it vary would hide what the test checks: ${name}\n${cause}`,
  );
