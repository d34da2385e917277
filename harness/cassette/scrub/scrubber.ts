// Learns the secrets of one test from its environment and traffic, and takes them out of whatever is kept or shown.
import { isUtf8 } from 'node:buffer';
import type { Secret } from '../../model/cloud.ts';
import type { Exchange, Headers, HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { formIn } from '../../text/form.ts';
import { parseJson } from '../../text/json.ts';
import { REDACTED, standInFor } from '../../text/redacted.ts';
import { editJsonText, forEachJsonString } from '../json-text.ts';
import { fieldOf, type Message, readParts, withParts } from '../multipart.ts';
import { secretsInBody, secretsInHeaders, secretsInText, secretsInTokenTraffic } from './find-secrets.ts';
import { Replacer } from './replacer.ts';
import { type Rules, standInByField, standInByFormField } from './secret-rules.ts';

/** A shorter value is replaced only in the field that gave it away: everywhere, it would mangle ordinary words. */
const SHORTEST_SECRET = 8;
/** A header of such a name is never stored, whatever its value. */
const MAY_HOLD_A_SECRET = /authorization|-auth\b|cookie|token|key$|secret|passw|credential|session|signature/;
const MAX_MULTIPART_DEPTH = 5;

export class Scrubber {
  readonly #rules: Rules;
  /** Replaces known secrets, patterns and account ids. */
  readonly #forCassettes: Replacer;
  /** Replaces known secrets and patterns. */
  readonly #forMessages: Replacer;
  /** Replaces known secrets only. */
  readonly #knownSecrets = new Replacer();
  /** For each stand-in, the secret that the provider last sent in its place. */
  readonly #sentSecrets = new Map<string, string>();
  /** How many ids each of the rules' patterns has found, so that each id gets a placeholder of its own. */
  readonly #idCounts = new Map<RegExp, number>();
  /** The configs of the test. */
  #testText = '';

  constructor(rules: Rules) {
    this.#rules = rules;
    this.#forCassettes = new Replacer(rules.patterns);
    this.#forMessages = new Replacer(rules.patterns);
  }

  addSecret({ value, replacement = standInFor(value), isId }: Secret): void {
    const isStandIn = value === replacement || value.startsWith(REDACTED);
    if (value.length < SHORTEST_SECRET || isStandIn) return;
    if (isId) {
      this.addIdentifier(value, replacement);
      return;
    }
    for (const replacer of [this.#forCassettes, this.#forMessages, this.#knownSecrets])
      replacer.add(value, replacement);
  }

  /** Ids that stand in the test's own text are sent as they are in every replay, so they are stored as they are. */
  keepIdsIn(testText: string): void {
    this.#testText = testText;
  }

  addIdentifier(id: string, placeholder: string): void {
    // The id may be a part of its own placeholder, or of a name that the test spells out. Both must stay whole.
    const words = [...this.#testText.matchAll(/[a-z\d-]+/gi)].map(([word]) => word);
    for (const kept of [placeholder, ...words.filter((word) => word.includes(id))]) this.#forCassettes.add(kept, kept);
    if (id.length < SHORTEST_SECRET) this.#forCassettes.addWord(id, placeholder);
    else this.#forCassettes.add(id, placeholder);
  }

  learnRequest(request: HttpRequest): void {
    this.#addSecrets(secretsInText(request.url, this.#rules));
    this.#learnMessage(request);
  }

  /** Learns the answer's secrets and the account's ids. The request's secrets are for `learnRequest`. */
  learnExchange({ request, response }: Exchange): void {
    this.#learnMessage(response);
    this.#learnIdentifiers([request.url, ...Object.values(response.headers), response.body].join('\n'));
  }

  learnTokenTraffic({ body }: HttpRequest | HttpResponse): void {
    this.#addSecrets(secretsInTokenTraffic(body));
  }

  scrubRequest(request: HttpRequest): HttpRequest {
    return { method: request.method, url: this.#forCassettes.replace(request.url), ...this.#scrubMessage(request) };
  }

  scrubResponse(response: HttpResponse): HttpResponse {
    return { status: response.status, ...this.#scrubMessage(response) };
  }

  scrubBody(body: Buffer): Buffer {
    // Latin-1 has a character for every byte, so binary data comes back as it was.
    const encoding = isUtf8(body) ? 'utf8' : 'latin1';
    const text = body.toString(encoding);
    const scrubbed = parseJson(text) === undefined ? this.#forCassettes.replace(text) : this.#scrubJson(text);
    return Buffer.from(scrubbed, encoding);
  }

  /** Notes the secrets that a config sends, since the provider expects to read the same ones back. */
  rememberSent({ body }: HttpRequest): void {
    if (parseJson(body) === undefined) return;
    forEachJsonString(body.toString(), (value, path) => {
      const standIn = standInByField(value, path, this.#rules) ?? this.#forMessages.replace(value);
      if (standIn !== value) this.#sentSecrets.set(standIn, value);
    });
  }

  /** Puts the secrets that `rememberSent` noted into a recorded answer, in place of their stand-ins. */
  restoreSent(response: HttpResponse): HttpResponse {
    if (this.#sentSecrets.size === 0 || parseJson(response.body) === undefined) return response;
    const text = editJsonText(response.body.toString(), { string: (value) => this.#sentSecrets.get(value) ?? value });
    return { ...response, body: Buffer.from(text) };
  }

  /** For logs, results and reports. Project ids stay, because the user needs them to find a resource. */
  redact(text: string): string {
    return this.#forMessages.replace(text);
  }

  holdsKnownSecret(text: string): boolean {
    return this.#knownSecrets.replace(text) !== text;
  }

  #scrubMessage(message: Message, depth = 0): Message {
    const headers = this.#scrubHeaders(message.headers);
    const parts = depth < MAX_MULTIPART_DEPTH ? readParts(message) : undefined;
    if (parts)
      return withParts(
        { ...message, headers },
        parts.map((part) => this.#scrubPart(part, depth + 1)),
      );
    const form = formIn(message);
    return { headers, body: form ? this.#scrubForm(form) : this.scrubBody(message.body) };
  }

  #scrubPart(part: Message, depth: number): Message {
    const scrubbed = this.#scrubMessage(part, depth);
    const standIn = standInByFormField(part.body.toString(), fieldOf(part) ?? '', this.#rules);
    return standIn === undefined ? scrubbed : { ...scrubbed, body: Buffer.from(standIn) };
  }

  #scrubForm(form: URLSearchParams): Buffer {
    const fields = [...form].map(([name, value]): [string, string] => [
      name,
      standInByFormField(value, name, this.#rules) ?? this.scrubBody(Buffer.from(value)).toString(),
    ]);
    // Some patterns know a secret by the name before it, as in `&sig=`.
    return Buffer.from(this.#forCassettes.replace(new URLSearchParams(fields).toString()));
  }

  #scrubJson(text: string): string {
    const replacer = this.#forCassettes;
    return editJsonText(text, {
      string: (value, path) => standInByField(value, path, this.#rules) ?? replacer.replace(value),
      // Keys are many and are not base64, so they are not decoded.
      key: (key) => replacer.replace(key, 0),
      number(digits) {
        const replaced = replacer.replace(digits);
        // Anything but digits in the place of a number would not be JSON.
        return /^\d+$/.test(replaced) ? replaced : digits;
      },
    });
  }

  #scrubHeaders(headers: Headers): Headers {
    const stored = Object.entries(headers).filter(([name]) => !MAY_HOLD_A_SECRET.test(name));
    return Object.fromEntries(stored.map(([name, value]) => [name, this.#forCassettes.replace(value)]));
  }

  #addSecrets(secrets: readonly Secret[]): void {
    for (const secret of secrets) this.addSecret(secret);
  }

  #learnMessage(message: HttpRequest | HttpResponse): void {
    this.#addSecrets(secretsInHeaders(message.headers));
    this.#addSecrets(secretsInBody(message, this.#rules));
    this.#addSecrets(this.#rules.encodedIn(message));
  }

  #learnIdentifiers(text: string): void {
    for (const { pattern, placeholder } of this.#rules.identifiers) {
      for (const [, id] of text.matchAll(pattern)) {
        if (id === undefined || this.#forCassettes.has(id) || this.#testText.includes(id)) continue;
        const count = this.#idCounts.get(pattern) ?? 0;
        this.#idCounts.set(pattern, count + 1);
        this.addIdentifier(id, placeholder(count));
      }
    }
  }
}
