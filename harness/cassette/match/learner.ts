// Learns from the replays that verify a recording. They run the same test, so what differs in them varies by chance.

import type { PartPattern } from '../../model/config.ts';
import { TestFailure } from '../../model/errors.ts';
import type { HttpRequest } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import type { Cassette, Recorded, Varying } from '../cassette.ts';
import { occursIn } from '../renamer.ts';
import { type Bindings, plainValue, type Sent } from './bindings.ts';
import { withoutIndexes } from './body-parts.ts';
import { ADDRESS_PARTS, differingParts, HEADER_PART, type Parts, partsOf } from './identity.ts';
import { withoutOrder } from './order.ts';
import { differencesIn, isCoarseClock, patternFor } from './variation.ts';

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

/** The fewer words have to vary, the likelier it is that the request is this one. Of equals, the earlier one is. */
const sizeOf = ({ varying, unordered }: Lesson): number =>
  varying.reduce((sum, { value }) => sum + value.split(/[-_.]/).length, unordered.length);

/** One for all verifying replays of a recording. */
export class Learner {
  /** Whether the current replay has matched a request in a new way, which a further replay has to confirm. */
  hasLearned = false;
  #cassette: Cassette;
  readonly #rulesOf: RulesOf;
  readonly #recordedText: string;
  readonly #varying = new Map<string, Varying>();
  readonly #unordered = new Set<PartPattern>();
  /** For each varying value, what each earlier replay sent in its place. */
  readonly #samples = new Map<string, string[]>();
  readonly #sentNow: Sent = new Map();
  readonly #absentHeaders = new Set<string>();
  readonly #freed: [later: Recorded, earlierId: string][] = [];

  constructor(cassette: Cassette, rulesOf: RulesOf) {
    this.#cassette = cassette;
    this.#rulesOf = rulesOf;
    this.#recordedText = cassette.entries
      .flatMap(({ request, response }) => [request, response].map(textOf))
      .join('\n');
  }

  /** The ways in which a request that missed may be one of the candidates, the likeliest first. */
  lessonsFor(request: HttpRequest, candidates: readonly Recorded[], bindings: Bindings): Lesson[] {
    const lessons = candidates.flatMap((entry) => this.#lessonFor(request, entry, bindings) ?? []);
    return lessons.sort((a, b) => sizeOf(a) - sizeOf(b));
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
    for (const [value, actual] of sent) {
      if (isWrite || !this.#sentNow.has(value)) this.#sentNow.set(value, actual);
    }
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
      ...(varying.length > 0 && { varying: varying.sort((a, b) => this.#firstUseOf(a) - this.#firstUseOf(b)) }),
      ...(this.#unordered.size > 0 && { unordered: [...this.#unordered].sort() }),
    };
    this.#cassette = { facts: { ...this.#cassette.facts, ...learned }, entries };
    this.#sentNow.clear();
    this.hasLearned = false;
    return this.#cassette;
  }

  #firstUseOf({ value }: Varying): number {
    return this.#recordedText.indexOf(value);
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
        const pattern = patternFor([value, ...(this.#samples.get(value) ?? []), found]);
        if (pattern === undefined || bindings.isBound(value) || !this.#isNew(found)) return undefined;
        if (!isCoarseClock(value) && (sent.get(value) ?? found) !== found) return undefined;
        sent.set(value, found);
        lesson.varying.push({ name: this.#nameOf(value, name), value, pattern });
      }
      if (differences.length === 0) return undefined;
    }
    return lesson;
  }

  /** What the recording has elsewhere is another resource's name, or an element that moved. */
  #isNew(found: string): boolean {
    return isCoarseClock(found) || !occursIn(this.#recordedText, found);
  }

  /** A field of a write says more than the path of the read that came before it. */
  #nameOf(value: string, seenIn: string): string {
    const holdsValue = ([name, text]: [string, string]): boolean =>
      name !== ADDRESS_PARTS.path && plainValue(name, text).includes(value);
    const writer = this.#writesWith(value)[0]?.request;
    return (writer && [...partsOf(writer, this.#rulesOf(writer))].find(holdsValue)?.[0]) ?? seenIn;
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
    const sample = this.#sentNow.get(value) ?? (this.#writesWith(value).length > 0 ? value : undefined);
    if (sample === undefined) return varying;
    const earlier = [value, ...(this.#samples.get(value) ?? [])];
    if (earlier.includes(sample) && !isCoarseClock(value)) {
      const seen = [...earlier, sample].map((it) => JSON.stringify(it)).join(', ');
      throw refusal(name, `It is neither random nor a time: the recording and its replays sent ${seen}.`);
    }
    if (this.#isAnsweredBeforeSent(value))
      throw refusal(name, `The cloud knew ${JSON.stringify(value)} before it was sent.`);
    const pattern = patternFor([...earlier, sample]);
    if (pattern === undefined) throw refusal(name, 'Too little of it differs to tell it from a setting.');
    this.#samples.set(value, [...earlier.slice(1), sample]);
    this.#varying.set(value, { name, value, pattern });
    return { name, value, pattern };
  }

  #isAnsweredBeforeSent(value: string): boolean {
    if (isCoarseClock(value)) return false;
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
