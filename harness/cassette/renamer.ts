// Puts other names and ids into traffic, in whatever encoding they stand there.
import { isUtf8 } from 'node:buffer';
import type { HttpRequest } from '../model/exchange.ts';
import { sharedBytes } from '../text/large.ts';
import type { Cassette, Recorded } from './cassette.ts';
import type { Message } from './multipart.ts';
import { Replacer } from './scrub/replacer.ts';

/** A shorter value also turns up inside other words, so it is replaced only where it stands alone. */
export const SHORTEST_DISTINCT = 8;

export class Renamer {
  readonly #replacer = new Replacer();
  #isEmpty = true;

  constructor(pairs: Iterable<readonly [from: string, to: string]> = []) {
    for (const [from, to] of pairs) this.add(from, to);
  }

  has(from: string): boolean {
    return this.#replacer.has(from);
  }

  /** A value keeps its first replacement. */
  add(from: string, to: string): void {
    if (from.length < SHORTEST_DISTINCT) this.#replacer.addWord(from, to);
    else this.#replacer.add(from, to);
    this.#isEmpty = false;
  }

  text(text: string): string {
    return this.#isEmpty ? text : this.#replacer.replace(text);
  }

  message<T extends Message>(message: T): T {
    if (this.#isEmpty) return message;
    // Latin-1 has a character for every byte, so binary data comes back as it was.
    const encoding = isUtf8(message.body) ? 'utf8' : 'latin1';
    const headers = Object.entries(message.headers).map(([name, value]) => [name, this.text(value)]);
    const body = sharedBytes(Buffer.from(this.text(message.body.toString(encoding)), encoding));
    return { ...message, headers: Object.fromEntries(headers), body };
  }

  request(request: HttpRequest): HttpRequest {
    return this.#isEmpty ? request : { ...this.message(request), url: this.text(request.url) };
  }

  entry({ phase, request, response, id, after }: Recorded): Recorded {
    return {
      phase,
      request: this.request(request),
      response: this.message(response),
      ...(id && { id: this.text(id) }),
      ...(after && { after: after.map((it) => this.text(it)) }),
    };
  }

  /** Its traffic, and the facts that repeat values of the traffic. */
  cassette(cassette: Cassette): Cassette {
    const { facts, entries } = cassette;
    const { generated, varying } = facts;
    const repeated = JSON.parse(this.text(JSON.stringify({ generated, varying }))) as Partial<Cassette['facts']>;
    return { ...cassette, facts: { ...facts, ...repeated }, entries: entries.map((entry) => this.entry(entry)) };
  }
}

/** Whether renaming the value would change the text, leaving aside what is inside base64. */
export function occursIn(text: string, value: string): boolean {
  const replacer = new Replacer();
  if (value.length < SHORTEST_DISTINCT) replacer.addWord(value, '');
  else replacer.add(value, '');
  return replacer.replace(text, 0) !== text;
}
