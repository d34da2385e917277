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
import { ADDRESS_PARTS, differingParts, type Parts } from './identity.ts';
import { isCoarseClock } from './variation.ts';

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
  readonly #patterns = new Map<string, string>();
  /** A coarse clock may have several, the last of which is the newest. Any other value has one. */
  readonly #bound = new Map<string, string[]>();
  #anyValue: RegExp | undefined;
  #toRecorded = new Renamer();
  #toSent = new Renamer();

  constructor(varying: readonly Varying[] = []) {
    for (const it of varying) this.add(it);
  }

  add({ value, pattern }: Varying): void {
    this.#patterns.set(value, pattern);
    const longestFirst = [...this.#patterns.keys()].sort((a, b) => b.length - a.length);
    this.#anyValue = new RegExp(`(${longestFirst.map(standingAlone).join('|')})`);
  }

  get isEmpty(): boolean {
    return this.#patterns.size === 0;
  }

  isBound(value: string): boolean {
    return this.#bound.has(value) && !isCoarseClock(value);
  }

  /** The request with the cassette's values in place of the bound ones. */
  asRecorded(request: HttpRequest): HttpRequest {
    return this.#toRecorded.request(request);
  }

  /** The answer with this replay's values: those that its request sent, and else the bound ones. */
  asSent(response: HttpResponse, sent: Sent): HttpResponse {
    const renamer = sent.size === 0 ? this.#toSent : new Renamer([...sent, ...this.#newestPairs()]);
    return renamer.message(response);
  }

  bind(sent: Sent): void {
    if (sent.size === 0) return;
    for (const [value, actual] of sent) this.#bound.set(value, [...(this.#bound.get(value) ?? []), actual]);
    const pairs = this.#newestPairs();
    this.#toSent = new Renamer(pairs);
    const lasting = pairs.filter(([value]) => !isCoarseClock(value));
    this.#toRecorded = new Renamer(lasting.map(([value, actual]) => [actual, value]));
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
    // The varying values are at the odd indexes.
    const pieces = this.#anyValue ? recorded.split(this.#anyValue) : [recorded];
    if (pieces.length === 1) return false;
    const source = pieces.map((piece, index) =>
      index % 2 === 0 ? escapeRegExp(piece) : `(?<v${index}>${this.#patternOf(piece, isPath)})`,
    );
    const groups = new RegExp(`^${source.join('')}$`).exec(actual)?.groups;
    if (groups === undefined) return false;
    for (const [group, found] of Object.entries(groups)) {
      const value = pieces[Number(group.slice(1))] as string;
      if (this.isBound(value)) continue;
      if (!isCoarseClock(value) && (sent.get(value) ?? found) !== found) return false;
      sent.set(value, found);
    }
    return true;
  }

  #patternOf(value: string, isPath: boolean): string {
    if (this.isBound(value)) return escapeRegExp(value);
    // A body may have a new reading of a coarse clock. A path names what is there already.
    const readings = isPath ? this.#bound.get(value) : undefined;
    return readings?.map(escapeRegExp).join('|') ?? (this.#patterns.get(value) as string);
  }

  #newestPairs(): [string, string][] {
    return [...this.#bound].map(([value, actuals]) => [value, actuals.at(-1) as string]);
  }
}
