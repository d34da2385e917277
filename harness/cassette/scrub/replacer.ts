// Replaces values and patterns in text, whether they stand there plain, URL-encoded, JSON-escaped or in base64.
import { escapeRegExp } from '../../text/regexp.ts';
import { editInsideBase64, spellingsOf } from './encodings.ts';

export interface PatternRule {
  pattern: RegExp;
  replace(match: string): string;
}

/** A kubeconfig is base64 that holds base64. */
const BASE64_DEPTH = 2;
const PREFIX_LENGTH = 24;

/** A whole key or kubeconfig is too long for a regular expression, so `prefixes` only finds where a value may begin. */
interface SearchIndex {
  prefixes: RegExp;
  longestFirst: string[];
}

function indexOf(values: readonly string[]): SearchIndex {
  const prefixes = values.map((value) => escapeRegExp(value.slice(0, PREFIX_LENGTH)));
  return {
    prefixes: new RegExp(prefixes.join('|'), 'g'),
    longestFirst: values.toSorted((a, b) => b.length - a.length),
  };
}

/** Whether a letter or digit touches the range. The last character of an escape such as `%2F` is neither. */
function isInsideWord(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - '%2F'.length), start);
  return /(?<!%.)[a-z\d]$/i.test(before) || /[a-z\d]/i.test(text.charAt(end));
}

export class Replacer {
  /** Each spelling of each value, with the same spelling of its replacement. */
  readonly #replacements = new Map<string, string>();
  readonly #wholeWords = new Set<string>();
  readonly #patterns: readonly PatternRule[];
  #index: SearchIndex | undefined;

  constructor(patterns: readonly PatternRule[] = []) {
    this.#patterns = patterns;
  }

  get isEmpty(): boolean {
    return this.#replacements.size === 0;
  }

  get size(): number {
    return this.#replacements.size;
  }

  has(value: string): boolean {
    return this.#replacements.has(value);
  }

  /**
   * A value keeps its first replacement. Where values begin at the same place the longest wins, so a value that is
   * its own replacement protects the shorter ones inside it.
   */
  add(value: string, replacement: string): void {
    if (value === '' || this.has(value)) return;
    for (const [from, to] of spellingsOf(value, replacement)) {
      if (!this.has(from)) this.#replacements.set(from, to);
    }
    this.#index = undefined;
  }

  /** Adds a value so short that it also turns up inside other words, where it is to stay. */
  addWord(word: string, replacement: string): void {
    this.#wholeWords.add(word);
    this.add(word, replacement);
  }

  /** `depth` is how many levels of base64 to look into. */
  replace(text: string, depth = BASE64_DEPTH): string {
    if (this.isEmpty && this.#patterns.length === 0) return text;
    let result = this.#replaceValues(text);
    for (const { pattern, replace } of this.#patterns) result = result.replace(pattern, (match) => replace(match));
    return depth === 0 ? result : editInsideBase64(result, (decoded) => this.replace(decoded, depth - 1));
  }

  #replaceValues(text: string): string {
    if (this.isEmpty) return text;
    this.#index ??= indexOf([...this.#replacements.keys()]);
    const { prefixes, longestFirst } = this.#index;
    let result = '';
    let copiedUpTo = 0;
    for (let match = prefixes.exec(text); match; match = prefixes.exec(text)) {
      const start = match.index;
      const value = longestFirst.find((it) => this.#standsAt(it, text, start));
      prefixes.lastIndex = start + (value?.length ?? 1);
      if (value === undefined) continue;
      result += text.slice(copiedUpTo, start) + this.#replacements.get(value);
      copiedUpTo = start + value.length;
    }
    return result + text.slice(copiedUpTo);
  }

  #standsAt(value: string, text: string, start: number): boolean {
    if (!text.startsWith(value, start)) return false;
    return !this.#wholeWords.has(value) || !isInsideWord(text, start, start + value.length);
  }
}
