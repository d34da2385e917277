// Compares a request of this run with one of the file, and allows for what differs between two runs of a test.
import { isJsonObject, type Json, type JsonObject } from '../text/json.ts';
import type { Chance } from './chance.ts';
import { type RequestParts, WORD, wordsIn } from './parts.ts';
import { type Replacements, replaceIn } from './replacements.ts';

/** The file was recorded in somebody else's account, with their secrets. */
const ACCOUNT_KEY = /^(project|organi[sz]ation|subscription|tenant)(s|_?ids?)?$/i;
const SECRET_KEY = /(password|secret|secret_?key|token)$/i;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*(Z|[+-][\d:]+)$/;
const LONGEST_SHOWN_VALUE = 80;

export interface Comparison {
  /** Why the request is not the recorded one. Empty where it is. */
  differences: string[];
  /** How many of those are in the host and the path. */
  addressDifferences: number;
  /** How many differences were allowed for. Of two recorded requests, the one with fewer is meant. */
  allowances: number;
  /** Those known before, and those that this request adds. */
  replacements: Replacements;
  /** The differences that were allowed for only because a value looks random. */
  guesses: Guess[];
  /** The fields that the request has and the recorded one lacks, each as a difference. */
  newFields: string[];
}

export interface Guess {
  recorded: string;
  sent: string;
  difference: string;
}

/** Where a value stands: its whole path for messages, and the key or path segment that says what it is. */
interface Field {
  path: string;
  key: string;
}

/** Clients differ in whether they send an unset field at all. */
function isEmpty(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).every(isEmpty) : !value;
}

function show(value: Json | undefined): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > LONGEST_SHOWN_VALUE ? `${text.slice(0, LONGEST_SHOWN_VALUE)}…` : text;
}

const describeDifference = (recorded: Json | undefined, sent: Json | undefined, { path }: Field): string =>
  `${path}: the file has ${show(recorded)}, the request ${show(sent)}`;

class Comparer implements Comparison {
  readonly differences: string[] = [];
  readonly guesses: Guess[] = [];
  readonly newFields: string[] = [];
  addressDifferences = 0;
  allowances = 0;
  replacements: Replacements;
  readonly #chance: Chance;

  constructor(replacements: Replacements, chance: Chance) {
    this.replacements = replacements;
    this.#chance = chance;
  }

  compareUrls(recorded: RequestParts, sent: RequestParts): void {
    this.compare(recorded.host, sent.host, { path: 'host', key: '' });
    for (const [index, segment] of recorded.path.entries()) {
      this.compare(segment, sent.path[index], { path: 'path', key: recorded.path[index - 1] ?? '' });
    }
    this.addressDifferences = this.differences.length;
    for (const key of Object.keys({ ...recorded.query, ...sent.query })) {
      const field = { path: `?${key}`, key };
      const [ours, theirs] = [recorded.query[key], sent.query[key]];
      if (ours && theirs) this.compare(ours, theirs, field);
      else if (ACCOUNT_KEY.test(key)) this.allowances++;
      else this.#differ(ours, theirs, field);
    }
  }

  compare(recorded: Json | undefined, sent: Json | undefined, field: Field): void {
    if (recorded === sent) return;
    if (typeof recorded === 'string' && typeof sent === 'string') this.#compareStrings(recorded, sent, field);
    else if (Array.isArray(recorded) && Array.isArray(sent)) this.#compareLists(recorded, sent, field);
    else if (isJsonObject(recorded) && isJsonObject(sent)) this.#compareObjects(recorded, sent, field);
    else if (ACCOUNT_KEY.test(field.key) || (isEmpty(recorded) && isEmpty(sent))) this.allowances++;
    else this.#differ(recorded, sent, field);
  }

  #compareObjects(recorded: JsonObject, sent: JsonObject, { path }: Field): void {
    for (const key of Object.keys({ ...recorded, ...sent })) {
      const field = { path: `${path}.${key}`, key };
      if (Object.hasOwn(recorded, key)) this.compare(recorded[key], sent[key], field);
      else this.#allowNewField(sent[key], field);
    }
  }

  /** A provider is often newer than its cassettes, and sends fields that it did not have then. */
  #allowNewField(value: Json | undefined, field: Field): void {
    this.allowances++;
    if (value !== null) this.newFields.push(describeDifference(undefined, value, field));
  }

  /** In any order, because a provider makes many of its lists from sets and maps. */
  #compareLists(recorded: Json[], sent: Json[], field: Field): void {
    if (recorded.length !== sent.length) {
      this.#differ(recorded, sent, field);
      return;
    }
    const unpaired = [...recorded];
    for (const item of sent) {
      const trials = unpaired.map((candidate) => {
        const trial = new Comparer(this.replacements, this.#chance);
        trial.compare(candidate, item, field);
        return trial;
      });
      const [closest] = trials.toSorted(byCloseness);
      if (closest === undefined) return;
      unpaired.splice(trials.indexOf(closest), 1);
      this.differences.push(...closest.differences);
      this.guesses.push(...closest.guesses);
      this.newFields.push(...closest.newFields);
      this.allowances += closest.allowances;
      this.replacements = closest.replacements;
    }
  }

  #compareStrings(recorded: string, sent: string, field: Field): void {
    if (replaceIn(recorded, this.replacements) === sent) return;
    this.allowances++;
    if (SECRET_KEY.test(field.key) && !/page/i.test(field.key)) return;
    if (TIME.test(recorded) && TIME.test(sent)) this.#replace(recorded, sent);
    else if (ACCOUNT_KEY.test(field.key)) this.#replaceAccount(recorded, sent, field);
    else if (!this.#replaceWords(recorded, sent, field))
      this.#differ(replaceIn(recorded, this.replacements), sent, field);
  }

  #replaceAccount(recorded: string, sent: string, field: Field): void {
    if (this.#chance.isInRequests(sent)) this.#differ(recorded, sent, field);
    else if (recorded !== '' && sent !== '' && !this.replacements.has(recorded)) this.#replace(recorded, sent);
  }

  /** False unless the two texts differ only in words that chance made. */
  #replaceWords(recorded: string, sent: string, field: Field): boolean {
    if (recorded.replace(WORD, 'w') !== sent.replace(WORD, 'w')) return false;
    const sentWords = wordsIn(sent);
    for (const [index, word] of wordsIn(recorded).entries()) {
      const sentWord = sentWords[index] ?? '';
      if (word === sentWord || replaceIn(word, this.replacements) === sentWord) continue;
      const isTaken = this.replacements.has(word) || [...this.replacements.values()].includes(sentWord);
      const found = isTaken ? [] : this.#chance.replacementsFor(word, sentWord);
      if (found.length === 0) return false;
      this.guesses.push({ recorded: word, sent: sentWord, difference: describeDifference(word, sentWord, field) });
      for (const [from, to] of found) this.#replace(from, to);
    }
    return true;
  }

  #replace(recorded: string, sent: string): void {
    this.replacements = new Map(this.replacements).set(recorded, sent);
  }

  #differ(recorded: Json | undefined, sent: Json | undefined, field: Field): void {
    this.differences.push(describeDifference(recorded, sent, field));
  }
}

export const byCloseness = (a: Comparison, b: Comparison): number =>
  a.addressDifferences - b.addressDifferences ||
  a.differences.length - b.differences.length ||
  a.allowances - b.allowances;

/** The two requests have the same method, and paths of the same length. */
export function compareRequests(
  recorded: RequestParts,
  sent: RequestParts,
  replacements: Replacements,
  chance: Chance,
): Comparison {
  const comparer = new Comparer(replacements, chance);
  comparer.compareUrls(recorded, sent);
  comparer.compare(recorded.body, sent.body, { path: 'body', key: '' });
  return comparer;
}
