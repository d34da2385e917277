// Learns the secrets of one test from its environment and traffic, and takes them out of whatever is kept or shown.
import { isUtf8 } from 'node:buffer';
import type { MarkedValue, Secret } from '../../model/cloud.ts';
import type { ScrubRule } from '../../model/config.ts';
import type { Exchange, Headers, HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { formIn } from '../../text/form.ts';
import { parseJson } from '../../text/json.ts';
import { isLarge, sharedBytes } from '../../text/large.ts';
import { labelOfStandIn, MAY_HOLD_A_SECRET, standInFor } from '../../text/redacted.ts';
import type { Fingerprints } from '../cassette.ts';
import { editJsonText } from '../json-text.ts';
import { fieldOf, type Message, readParts, withParts } from '../multipart.ts';
import { secretsInBody, secretsInHeaders, secretsInText, secretsInTokenTraffic } from './find-secrets.ts';
import { cleanForCassette, cleanForMessage, standInOfHiding } from './hidden.ts';
import { holdsStandIn, KnownSecrets, SHORTEST_SECRET } from './known-secrets.ts';
import type { Replacer } from './replacer.ts';
import { type Rules, standInByField, standInByFormField } from './secret-rules.ts';
import { SentSecrets } from './sent-secrets.ts';

const MAX_MULTIPART_DEPTH = 5;

/** Two secrets may share a stand-in, as all in gzip do. */
const placeOf = (standIn: string, resource: string, path: readonly string[]): string =>
  `${resource} ${path.at(-1)} ${standIn}`;

export interface ScrubberOptions {
  /** Makes the fingerprints of one test differ from those of any other. */
  salt?: string;
  /** In a replay: what the cassette says of the secrets that its test sent. */
  recorded?: { secrets?: Fingerprints };
}

export class Scrubber {
  readonly sent: SentSecrets;
  /**
   * Whether what Terraform marks is taken out of requests. It is not in the replay of a cassette that lists no secret:
   * that either has none, or is from a release that kept them.
   */
  readonly scrubsMarked: boolean;
  readonly #rules: Rules;
  readonly #known: KnownSecrets;
  readonly #forCassettes: Replacer;
  /** The secret that the provider last sent in place of a stand-in: anywhere, and in one field of one resource. */
  readonly #lastSent = new Map<string, string>();
  /** How many ids each of the rules' patterns has found, so that each id gets a placeholder of its own. */
  readonly #idCounts = new Map<RegExp, number>();
  /** Large bodies, each with how many values were known when it was scrubbed. */
  readonly #scrubbedBodies = new WeakMap<Buffer, { knowledge: number; scrubbed: Buffer }>();
  /** The configs of the test. */
  #testText = '';

  constructor(rules: Rules, { salt = '', recorded }: ScrubberOptions = {}) {
    this.sent = new SentSecrets(salt);
    this.scrubsMarked = recorded === undefined || recorded.secrets !== undefined;
    this.#rules = rules;
    this.#known = new KnownSecrets(rules.patterns, Object.keys(recorded?.secrets ?? {}));
    this.#forCassettes = this.#known.forCassettes;
  }

  /** The rules of the config that have matched something. */
  get usedRules(): ReadonlySet<ScrubRule> {
    return this.#rules.used;
  }

  get secretCount(): number {
    return this.#known.count;
  }

  addSecret(secret: Secret): void {
    const { value, replacement = standInFor(value), isId, label } = secret;
    if (isId) {
      if (value.length >= SHORTEST_SECRET && value !== replacement) this.addIdentifier(value, replacement);
    } else if (this.#known.add(secret) && label !== undefined) {
      this.sent.add(value, label);
    }
  }

  /**
   * A value that is made from known secrets keeps its other parts, so that they still count in a replay.
   * With `hasUnknownParts` it goes as a whole, since those parts may be secrets too.
   */
  addMarked(values: readonly MarkedValue[], { hasUnknownParts = false } = {}): void {
    const { forMessages } = this.#known;
    const options = { onlyForMessages: !this.scrubsMarked };
    for (const { name, value, isDerived } of values.toSorted((a, b) => Number(a.isDerived) - Number(b.isDerived))) {
      const replaced = forMessages.replace(value);
      const holdsSecret = replaced !== value || this.#known.hides(value) || holdsStandIn(value);
      if (isDerived && holdsSecret && !hasUnknownParts) continue;
      const label = this.#known.addMarked(value, name, options);
      if (label !== undefined) this.sent.add(value, label);
    }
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

  learnMessage(message: HttpRequest | HttpResponse): void {
    this.#addSecrets(secretsInHeaders(message.headers));
    this.#addSecrets(secretsInBody(message, this.#rules));
    this.#addSecrets(this.#rules.encodedIn(message));
  }

  learnRequest(request: HttpRequest): void {
    this.#addSecrets(secretsInText(request.url, this.#rules));
    this.learnMessage(request);
  }

  /** Learns the answer's secrets and the account's ids. The request's secrets are for `learnRequest`. */
  learnExchange({ request, response }: Exchange): void {
    this.learnMessage(response);
    this.#learnIdentifiers([request.url, ...Object.values(response.headers), response.body].join('\n'));
  }

  learnTokenTraffic({ body }: HttpRequest | HttpResponse): void {
    this.#addSecrets(secretsInTokenTraffic(body));
  }

  scrubRequest(request: HttpRequest): HttpRequest {
    return { method: request.method, url: this.#scrubUrl(request.url), ...this.#scrubMessage(request) };
  }

  scrubResponse(response: HttpResponse): HttpResponse {
    return { status: response.status, ...this.#scrubMessage(response) };
  }

  scrubBody(body: Buffer): Buffer {
    const knowledge = this.#forCassettes.size;
    const earlier = this.#scrubbedBodies.get(body);
    if (earlier?.knowledge === knowledge) return earlier.scrubbed;
    const scrubbed = sharedBytes(isUtf8(body) ? this.#scrubText(body.toString()) : this.#scrubBinary(body));
    if (isLarge(body)) this.#scrubbedBodies.set(body, { knowledge, scrubbed });
    return scrubbed;
  }

  /** Notes the secrets that a config sends, since the provider expects to read the same ones back. */
  rememberSent({ body }: HttpRequest, resource = ''): void {
    if (parseJson(body) === undefined) return;
    const remember = (value: string, standIn: string, path: readonly string[] = []): string => {
      if (standIn === value) return value;
      this.#lastSent.set(standIn, value);
      this.#lastSent.set(placeOf(standIn, resource, path), value);
      return value;
    };
    editJsonText(body.toString(), {
      string: (value, path) => remember(value, this.#scrubString(value, path), path),
      key: (key) => remember(key, this.#scrubKey(key)),
    });
  }

  /** Puts the secrets that the test has into a recorded answer, in place of their stand-ins. */
  restoreSent(response: HttpResponse, resource = ''): HttpResponse {
    const { restorer } = this.#known;
    if ((this.#lastSent.size === 0 && restorer.isEmpty) || !isUtf8(response.body)) return response;
    const text = response.body.toString();
    const restore = (value: string, path: readonly string[] = []): string =>
      this.#lastSent.get(placeOf(value, resource, path)) ?? this.#lastSent.get(value) ?? restorer.replace(value);
    const isOneValue = parseJson(text) === undefined || labelOfStandIn(text) !== undefined;
    const restored = isOneValue ? restorer.replace(text) : editJsonText(text, { string: restore, key: restore });
    return { ...response, body: sharedBytes(restored) };
  }

  /** For logs, results and reports. Project ids stay, because the user needs them to find a resource. */
  redact(text: string): string {
    return cleanForMessage(text, this.#known);
  }

  holdsKnownSecret(data: string | Buffer): boolean {
    return this.#known.standsIn(data);
  }

  #clean(text: string): string {
    return cleanForCassette(text, this.#known);
  }

  #scrubText(given: string): string {
    const text = this.#known.withoutMarkedJson(given);
    return parseJson(text) === undefined ? this.#clean(text) : this.#scrubJson(text);
  }

  #scrubBinary(body: Buffer): Buffer {
    // Latin-1 has a character for every byte, so the data comes back as it was.
    const replaced = Buffer.from(this.#forCassettes.replace(body.toString('latin1')), 'latin1');
    // Such as a file that is uploaded in gzip.
    return this.#known.hides(replaced) ? Buffer.from(standInOfHiding(replaced, this.#known)) : replaced;
  }

  /** Keys are many and are not base64, so they are decoded only where the test has secrets of its own. */
  #scrubKey(key: string): string {
    return this.#known.restorer.isEmpty ? this.#forCassettes.replace(key, 0) : this.#clean(key);
  }

  #scrubUrl(url: string): string {
    const replaced = this.#forCassettes.replace(url);
    if (!this.#known.hides(replaced)) return replaced;
    return replaced.replace(/[^/?&=]+/g, (part) => (this.#known.hides(part) ? standInFor('', 'encoded') : part));
  }

  #scrubString(value: string, path: readonly string[]): string {
    const byField = standInByField(value, path, this.#rules);
    if (byField === undefined) return this.#clean(value);
    // A stand-in may keep parts of the value, as a kubeconfig's keeps its server.
    return this.#known.standInOfMarked(value) ?? this.#known.withoutMarked(byField);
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
    return editJsonText(text, {
      string: (value, path) => this.#scrubString(value, path),
      key: (key) => this.#scrubKey(key),
      number: (digits) => this.#scrubNumber(digits),
    });
  }

  /** Anything but digits or a string in the place of a number would not be JSON. */
  #scrubNumber(digits: string): string {
    const replaced = this.#forCassettes.replace(digits);
    if (/^\d+$/.test(replaced)) return replaced;
    return this.#known.withoutMarked(digits) === digits ? digits : JSON.stringify(replaced);
  }

  #scrubHeaders(headers: Headers): Headers {
    const stored = Object.entries(headers).filter(([name]) => !MAY_HOLD_A_SECRET.test(name));
    return Object.fromEntries(stored.map(([name, value]) => [name, this.#clean(value)]));
  }

  #addSecrets(secrets: readonly Secret[]): void {
    for (const secret of secrets) this.addSecret(secret);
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
