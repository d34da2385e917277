// Replaces values and patterns in text, whether they stand there plain, URL-encoded, JSON-escaped or in base64.
import { escapeRegExp } from '../../text/regexp.ts';

export interface PatternRule {
  pattern: RegExp;
  replace(match: string): string;
}

const FORMS: readonly ((value: string) => string)[] = [
  (value) => value,
  (value) => JSON.stringify(value).slice(1, -1),
  (value) => new URLSearchParams({ v: value }).toString().slice(2),
  (value) => encodeURIComponent(Buffer.from(value).toString()),
  (value) => encodeURIComponent(Buffer.from(value).toString()).replace(/%../g, (code) => code.toLowerCase()),
  // As it reads inside binary data.
  (value) => Buffer.from(value).toString('latin1'),
];

/** Either alphabet, perhaps URL-encoded, perhaps wrapped into lines. */
const BASE64_RUN = /(?:[\w+/-]{60,76}\r?\n){0,10000}[\w+/-]+(?:%2[BF][\w+/-]*){0,10000}(?:=|%3D){0,2}/gi;
const SHORTEST_RUN = 8;
/** A kubeconfig is base64 that holds base64. */
const BASE64_DEPTH = 2;
const PREFIX_LENGTH = 24;

const isInsideWord = (text: string, start: number, end: number): boolean =>
  /[a-z\d]/i.test(text.charAt(end)) || /(?<!%.)[a-z\d]$/i.test(text.slice(Math.max(0, start - 3), start));

export class Replacer {
  readonly #known = new Map<string, string>();
  readonly #wholeWords = new Set<string>();
  readonly #patterns: readonly PatternRule[];
  #index: { prefixes: RegExp; longestFirst: string[] } | undefined;

  constructor(patterns: readonly PatternRule[] = []) {
    this.#patterns = patterns;
  }

  has(value: string): boolean {
    return this.#known.has(value);
  }

  /** Where values overlap the longest wins, so a value that replaces itself shields its parts. */
  add(value: string, replacement: string): void {
    if (value === '' || this.has(value)) return;
    for (const form of FORMS) if (!this.has(form(value))) this.#known.set(form(value), form(replacement));
    this.#index = undefined;
  }

  /** For a value so short that it also turns up inside other words. */
  addWord(word: string, replacement: string): void {
    this.#wholeWords.add(word);
    this.add(word, replacement);
  }

  replace(text: string, depth = BASE64_DEPTH): string {
    const plain = this.#patterns.reduce(
      (result, { pattern, replace }) => result.replace(pattern, (match) => replace(match)),
      this.#replaceKnown(text),
    );
    return depth === 0 ? plain : plain.replace(BASE64_RUN, (run) => this.#replaceInBase64(run, depth - 1));
  }

  #replaceKnown(text: string): string {
    if (this.#known.size === 0) return text;
    // A whole key or kubeconfig is too long for a regular expression, so that only finds where one may begin.
    this.#index ??= {
      prefixes: new RegExp(
        [...this.#known.keys()].map((it) => escapeRegExp(it.slice(0, PREFIX_LENGTH))).join('|'),
        'g',
      ),
      longestFirst: [...this.#known.keys()].sort((a, b) => b.length - a.length),
    };
    const { prefixes, longestFirst } = this.#index;
    let result = '';
    let done = 0;
    for (let match = prefixes.exec(text); match; match = prefixes.exec(text)) {
      const at = match.index;
      const value = longestFirst.find(
        (it) => text.startsWith(it, at) && !(this.#wholeWords.has(it) && isInsideWord(text, at, at + it.length)),
      );
      prefixes.lastIndex = at + (value?.length ?? 1);
      if (value === undefined) continue;
      result += text.slice(done, at) + this.#known.get(value);
      done = at + value.length;
    }
    return result + text.slice(done);
  }

  #replaceInBase64(run: string, depth: number): string {
    if (run.length < SHORTEST_RUN) return run;
    const isUrlEncoded = run.includes('%');
    const digits = (isUrlEncoded ? decodeURIComponent(run) : run).replace(/\s/g, '');
    // Text before the encoded part may have joined the run, so try each alignment.
    for (let skipped = 0; skipped < 4; skipped++) {
      const decoded = Buffer.from(digits.slice(skipped), 'base64').toString('latin1');
      const replaced = this.replace(decoded, depth);
      if (replaced === decoded) continue;
      const encoded = Buffer.from(replaced, 'latin1').toString(/[-_]/.test(digits) ? 'base64url' : 'base64');
      const whole = digits.slice(0, skipped) + encoded;
      return isUrlEncoded ? encodeURIComponent(whole) : whole;
    }
    return run;
  }
}
