// Learns the secrets of one test from its environment and traffic, and takes them out of whatever is kept or shown.
import { isUtf8 } from 'node:buffer';
import type { Secret } from '../../model/cloud.ts';
import type { Exchange, Headers, HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';
import { REDACTED, standInFor } from '../../text/redacted.ts';
import { editJsonText } from '../json-text.ts';
import { Replacer } from './replacer.ts';
import { type Rules, ruleForField } from './secret-rules.ts';

/** A shorter value is replaced only in the field that gave it away: everywhere, it would mangle ordinary words. */
const SHORTEST_SECRET = 8;
const SECRET_HEADER = /authorization|cookie|token|api-?key|secret/;
const SECRET_IN_TOKEN_TRAFFIC = /token$|secret|assertion$|email$|^value$/i;
/** No other header is stored. Without Retry-After, a replay never sleeps. */
const STORED_HEADER =
  /^(content-(type|range|disposition)|etag|last-modified|link|(.*-)?(location|asyncoperation)|x-.*-(page|total|count|hash))$/;

export class Scrubber {
  readonly #rules: Rules;
  /** Secrets and account ids, for cassettes. */
  readonly #stored: Replacer;
  /** Secrets alone, for messages. */
  readonly #shown: Replacer;
  /** Known values alone, for the last guard. */
  readonly #known = new Replacer();
  /** What the provider last sent in place of each stand-in. */
  readonly #sent = new Map<string, string>();
  readonly #identifierCounts = new Map<RegExp, number>();
  #ownText = '';

  constructor(rules: Rules) {
    this.#rules = rules;
    this.#stored = new Replacer(rules.patterns);
    this.#shown = new Replacer(rules.patterns);
  }

  addSecret({ value, replacement = standInFor(value), isId }: Secret): void {
    if (value.length < SHORTEST_SECRET || value === replacement || value.startsWith(REDACTED)) return;
    if (isId) this.addIdentifier(value, replacement);
    else for (const replacer of [this.#stored, this.#shown, this.#known]) replacer.add(value, replacement);
  }

  /** Ids that stand in the test's own text are sent as they are in every replay, so they are stored as they are. */
  keepIdsIn(ownText: string): void {
    this.#ownText = ownText;
  }

  addIdentifier(id: string, placeholder: string): void {
    this.#stored.add(placeholder, placeholder);
    for (const word of this.#ownText.match(/[a-z\d-]+/gi) ?? []) if (word.includes(id)) this.#stored.add(word, word);
    if (id.length < SHORTEST_SECRET) this.#stored.addWord(id, placeholder);
    else this.#stored.add(id, placeholder);
  }

  learnRequest(request: HttpRequest): void {
    for (const secret of this.#secretsInText(request.url)) this.addSecret(secret);
    this.#learnMessage(request);
  }

  learnExchange({ request, response }: Exchange): void {
    this.#learnMessage(response);
    this.#learnIdentifiers([request.url, ...Object.values(response.headers), response.body].join('\n'));
  }

  learnTokenTraffic({ body }: HttpRequest | HttpResponse): void {
    const text = body.toString();
    const learn = (key: string, value: string): string => {
      if (SECRET_IN_TOKEN_TRAFFIC.test(key)) this.addSecret({ value });
      return value;
    };
    if (parseJson(text) === undefined) for (const [key, value] of new URLSearchParams(text)) learn(key, value);
    else editJsonText(text, { string: (value, path) => learn(path.at(-1) ?? '', value) });
  }

  scrubRequest({ method, url, headers, body }: HttpRequest): HttpRequest {
    return { method, url: this.#stored.replace(url), headers: this.#scrubHeaders(headers), body: this.scrubBody(body) };
  }

  scrubResponse({ status, headers, body }: HttpResponse): HttpResponse {
    return { status, headers: this.#scrubHeaders(headers), body: this.scrubBody(body) };
  }

  scrubBody(body: Buffer): Buffer {
    const encoding = isUtf8(body) ? 'utf8' : 'latin1';
    const text = body.toString(encoding);
    const replace = (value: string): string => this.#stored.replace(value);
    if (parseJson(text) === undefined) return Buffer.from(replace(text), encoding);
    const edited = editJsonText(text, {
      string: (value, path) => (value && ruleForField(this.#rules, path)?.replace(value)) || replace(value),
      key: (key) => this.#stored.replace(key, 0),
      number: (digits) => (/^\d+$/.test(replace(digits)) ? replace(digits) : digits),
    });
    return Buffer.from(edited, encoding);
  }

  /** Notes the secrets that a config sends, since the provider expects to read the same ones back. */
  rememberSent({ body }: HttpRequest): void {
    const note = (value: string, standIn: string): void => void (value !== standIn && this.#sent.set(standIn, value));
    if (parseJson(body) === undefined) return;
    editJsonText(body.toString(), {
      string: (value, path) => {
        note(value, (value && ruleForField(this.#rules, path)?.replace(value)) || this.#shown.replace(value));
        return value;
      },
    });
  }

  restoreSent(response: HttpResponse): HttpResponse {
    if (this.#sent.size === 0 || parseJson(response.body) === undefined) return response;
    const text = editJsonText(response.body.toString(), { string: (value) => this.#sent.get(value) ?? value });
    return { ...response, body: Buffer.from(text) };
  }

  /** For logs, results and reports. Project ids stay, because the user needs them to find a resource. */
  redact(text: string): string {
    return this.#shown.replace(text);
  }

  holdsKnownSecret(text: string): boolean {
    return this.#known.replace(text) !== text;
  }

  #scrubHeaders(headers: Headers): Headers {
    const stored = Object.entries(headers).filter(([name]) => STORED_HEADER.test(name));
    return Object.fromEntries(stored.map(([name, value]) => [name, this.#stored.replace(value)]));
  }

  #learnMessage(message: HttpRequest | HttpResponse): void {
    this.#learnHeaders(message.headers);
    for (const secret of [...this.#secretsInBody(message.body), ...this.#rules.encodedIn(message)])
      this.addSecret(secret);
  }

  #learnHeaders(headers: Headers): void {
    for (const [name, text] of Object.entries(headers)) {
      if (!SECRET_HEADER.test(name)) continue;
      const values = name.endsWith('cookie')
        ? [...text.matchAll(name === 'cookie' ? /=([^;]+)/g : /(?:^|, )[\w.-]+=([^;,]+)/g)].map(([, value]) => value)
        : [text.replace(/^\w+ /, '')];
      for (const value of values) this.addSecret({ value: value ?? '' });
    }
  }

  #learnIdentifiers(text: string): void {
    for (const { pattern, placeholder } of this.#rules.identifiers) {
      for (const [, id] of text.matchAll(new RegExp(pattern, `${pattern.flags.replace('g', '')}g`))) {
        if (id === undefined || this.#stored.has(id) || this.#ownText.includes(id)) continue;
        const index = this.#identifierCounts.get(pattern) ?? 0;
        this.#identifierCounts.set(pattern, index + 1);
        this.addIdentifier(id, placeholder(index));
      }
    }
  }

  #secretsInText(text: string): Secret[] {
    return this.#rules.patterns.flatMap(({ pattern, replace }) =>
      (text.match(pattern) ?? []).map((value) => ({ value, replacement: replace(value) })),
    );
  }

  #secretsInBody(body: Buffer): Secret[] {
    const text = body.toString();
    if (parseJson(text) === undefined) return this.#secretsInText(text);
    const secrets: Secret[] = [];
    editJsonText(text, {
      string: (value, path) => {
        const rule = value === '' ? undefined : ruleForField(this.#rules, path);
        secrets.push(...(rule ? [{ value, replacement: rule.replace(value) }] : this.#secretsInText(value)));
        return value;
      },
    });
    return secrets;
  }
}
