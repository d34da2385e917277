// The values that this replay sends in place of the cassette's varying ones.
//
// The first write that has a varying value binds it. From then on it must be sent like that, and answers have it too.
// A read binds nothing: Terraform may look for two pools with random names before it makes either.
import { unescape as decodePercent } from 'node:querystring';
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';
import { escapeRegExp } from '../../text/regexp.ts';
import type { Varying } from '../cassette.ts';
import { Renamer, SHORTEST_DISTINCT } from '../renamer.ts';
import { mayStandFor } from './clock.ts';
import { ADDRESS_PARTS, differingParts, type Parts } from './identity.ts';

/** What one request sends, by the cassette's value. */
export type Sent = Map<string, string>;

/** A part's value without its quotes and escapes. */
export function plainValue(name: string, value: string): string {
  if (name === ADDRESS_PARTS.path) return decodePercent(value);
  const parsed = parseJson(value);
  return typeof parsed === 'string' ? parsed : value;
}

const standingAlone = (value: string): string =>
  value.length < SHORTEST_DISTINCT ? `(?<![A-Za-z\\d])${escapeRegExp(value)}(?![A-Za-z\\d])` : escapeRegExp(value);

export class Bindings {
  readonly #varying = new Map<string, Varying>();
  /** A coarse clock may have several, the last of which is the newest. Any other value has one. */
  #bound = new Map<string, string[]>();
  #anyValue: RegExp | undefined;
  #toRecorded = new Renamer();
  #toSent = new Renamer();

  constructor(varying: readonly Varying[] = []) {
    for (const it of varying) this.add(it);
  }

  add(varying: Varying): void {
    this.#varying.set(varying.value, varying);
    const longestFirst = [...this.#varying.keys()].sort((a, b) => b.length - a.length);
    this.#anyValue = new RegExp(`(${longestFirst.map(standingAlone).join('|')})`);
  }

  get isEmpty(): boolean {
    return this.#varying.size === 0;
  }

  isBound(value: string): boolean {
    return this.#bound.has(value) && !this.#isCoarseClock(value);
  }

  /** For each value that a write has had, the newest that was sent in its place. */
  get newest(): Sent {
    return new Map([...this.#bound].map(([value, actuals]) => [value, actuals.at(-1) as string]));
  }

  /** A recorded text as its constant pieces and its varying values. */
  split(recorded: string): (string | Varying)[] {
    const pieces = this.#anyValue ? recorded.split(this.#anyValue) : [recorded];
    return pieces.map((piece, index) => (index % 2 === 0 ? piece : (this.#varying.get(piece) as Varying)));
  }

  /** The request with the cassette's values in place of the bound ones. */
  asRecorded(request: HttpRequest): HttpRequest {
    return this.#toRecorded.request(request);
  }

  /** The answer with this replay's values: those that its request sent, and else the bound ones. */
  asSent(response: HttpResponse, sent: Sent): HttpResponse {
    const renamer = sent.size === 0 ? this.#toSent : new Renamer([...sent, ...this.newest]);
    return renamer.message(response);
  }

  bind(sent: Sent): void {
    if (sent.size === 0) return;
    for (const [value, actual] of sent) this.#bound.set(value, [...(this.#bound.get(value) ?? []), actual]);
    this.#updateRenamers();
  }

  /** Whether what is bound to each value may stand for the one whose place it would take. */
  maySwap(values: ReadonlyMap<string, string>): boolean {
    return [...this.newest].every(([value, actual]) => {
      const other = this.#varying.get(values.get(value) ?? '');
      return other === undefined || mayStandFor(other, actual);
    });
  }

  swap(values: ReadonlyMap<string, string>): void {
    this.#bound = new Map([...this.#bound].map(([value, actuals]) => [values.get(value) ?? value, actuals]));
    this.#updateRenamers();
  }

  /** The first bound value that a request has where a recorded one has another varying value, and that other. */
  crossingIn(recorded: Parts, actual: Parts): [string, string] | undefined {
    const valuesIn = (parts: Parts, name: string): string[] =>
      this.split(plainValue(name, parts.get(name) ?? '')).flatMap((piece) =>
        typeof piece === 'string' ? [] : piece.value,
      );
    for (const name of differingParts(recorded, actual)) {
      const [expected, found] = [valuesIn(recorded, name), valuesIn(actual, name)];
      const missing = expected.filter((value) => !this.#isCoarseClock(value));
      const present = found.filter((value) => this.isBound(value));
      // Values that are not bound yet are missing from the request too, so the places may not agree.
      const others = missing.length === present.length ? missing : missing.filter((it) => this.isBound(it));
      const index = present.findIndex((value, at) => value !== (others[at] ?? value));
      if (index >= 0) return [present[index] as string, others[index] as string];
    }
    return undefined;
  }

  /** What a request sends for the varying values of a recorded one, and the parts that differ in any other way. */
  compare(recorded: Parts, actual: Parts): { sent: Sent; differing: string[] } {
    const sent: Sent = new Map();
    const differing = differingParts(recorded, actual).filter((name) => {
      const before = recorded.get(name);
      const now = actual.get(name);
      if (before === undefined || now === undefined || before.startsWith('"') !== now.startsWith('"')) return true;
      return !this.#fits(plainValue(name, before), plainValue(name, now), name === ADDRESS_PARTS.path, sent);
    });
    return { sent, differing };
  }

  /** Adds what it finds to `sent`, which it must also agree with. */
  #fits(recorded: string, actual: string, isPath: boolean, sent: Sent): boolean {
    const pieces = this.split(recorded);
    if (pieces.length === 1) return false;
    const source = pieces.map((piece, index) =>
      typeof piece === 'string' ? escapeRegExp(piece) : `(?<v${index}>${this.#patternOf(piece, isPath)})`,
    );
    const groups = new RegExp(`^${source.join('')}$`).exec(actual)?.groups;
    if (groups === undefined) return false;
    for (const [group, found] of Object.entries(groups)) {
      const varying = pieces[Number(group.slice(1))] as Varying;
      const { value, clock } = varying;
      if (this.isBound(value)) continue;
      // A bound value in the request is the name of another resource.
      if (this.isBound(found) || !mayStandFor(varying, found)) return false;
      if (!clock?.isCoarse && (sent.get(value) ?? found) !== found) return false;
      sent.set(value, found);
    }
    return true;
  }

  #patternOf({ value, pattern }: Varying, isPath: boolean): string {
    if (this.isBound(value)) return escapeRegExp(value);
    // A body may have a new reading of a coarse clock. A path names what is there already.
    const readings = isPath ? this.#bound.get(value) : undefined;
    return readings?.map(escapeRegExp).join('|') ?? pattern;
  }

  #isCoarseClock(value: string): boolean {
    return this.#varying.get(value)?.clock?.isCoarse === true;
  }

  #updateRenamers(): void {
    const pairs = [...this.newest];
    this.#toSent = new Renamer(pairs);
    const lasting = pairs.filter(([value]) => !this.#isCoarseClock(value));
    this.#toRecorded = new Renamer(lasting.map(([value, actual]) => [actual, value]));
  }
}
