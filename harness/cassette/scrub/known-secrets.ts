// The secret values of one test with their stand-ins, and how one text is rid of them.
import type { Secret } from '../../model/cloud.ts';
import { isLarge } from '../../text/large.ts';
import { labelOfStandIn, REDACTED, standInFor } from '../../text/redacted.ts';
import { besideValues, decodingsOf, decodingsOfLatin1, latin1Of, valuesAmong } from './decodings.ts';
import { type PatternRule, Replacer } from './replacer.ts';

/** A shorter value is replaced only in the field that gave it away: everywhere, it would mangle ordinary words. */
export const SHORTEST_SECRET = 8;
/** What Terraform marks is replaced from this length on, where it stands as a word of its own. */
const SHORTEST_WORD = 4;
const MOST_LINES = 500;
const PEM_FRAME = '-----';
const isWord = (value: string): boolean => value.length < SHORTEST_SECRET || /^[a-z]{1,15}$/i.test(value);

/** Takes the stand-ins out of a text, wherever a Replacer could have put them. */
const STAND_IN = new RegExp(`${REDACTED}[\\w-]*`, 'g');
const STAND_INS = new Replacer([{ pattern: STAND_IN, replace: () => '*' }]);

const findsSecret = ({ pattern, replace }: PatternRule, text: string): boolean =>
  (text.match(pattern) ?? []).some(
    (match) => replace(match).trim() !== match.trim() && labelOfStandIn(match) === undefined,
  );

export const holdsStandIn = (text: string): boolean => STAND_INS.replace(text) !== text;

export class KnownSecrets {
  /** Replaces known secrets, patterns and account ids. */
  readonly forCassettes: Replacer;
  /** Replaces known secrets and patterns. */
  readonly forMessages: Replacer;
  /** Replaces each line of a secret that has several. A log or an excerpt shows them apart from one another. */
  readonly forLines = new Replacer();
  /** From the stand-ins of what Terraform marks back to the values. */
  readonly restorer = new Replacer();
  count = 0;
  readonly #patterns: readonly PatternRule[];
  /** Those that are no ordinary words, and so may be looked for in any encoding. */
  readonly #values = new Set<string>();
  readonly #marked = new Replacer();
  readonly #markedJson = new Replacer();
  readonly #takenLabels = new Set<string>();
  /** The labels under which the cassette that is replayed has secrets. */
  readonly #recordedLabels: readonly string[];
  /** Remembers what `hides` found, because answers repeat their values many times. */
  readonly #isHiding = new Map<string, boolean>();

  constructor(patterns: readonly PatternRule[], recordedLabels: readonly string[] = []) {
    this.#patterns = patterns;
    this.#recordedLabels = recordedLabels;
    this.forCassettes = new Replacer(patterns);
    this.forMessages = new Replacer(patterns);
  }

  /** False where the value is known already, too short, or a stand-in itself. */
  add({ value, replacement = standInFor(value) }: Secret): boolean {
    const isStandIn = value === replacement || value.startsWith(REDACTED) || labelOfStandIn(value) !== undefined;
    if (value.length < SHORTEST_SECRET || isStandIn || this.forMessages.has(value)) return false;
    this.forCassettes.add(value, replacement);
    this.forMessages.add(value, replacement);
    this.#addLinesOf(value);
    this.#remember(value);
    this.count += 1;
    return true;
  }

  /** Adds what Terraform marks as sensitive, under a label of its own, which it gives. Undefined where nothing was added. */
  addMarked(value: string, name: string, { onlyForMessages = false } = {}): string | undefined {
    const labelOfValue = labelOfStandIn(value);
    // In a replay the cloud's own secrets are stand-ins already. Their labels were taken in the recording too.
    if (labelOfValue) this.#takenLabels.add(labelOfValue);
    if (value.length < SHORTEST_WORD || labelOfValue !== undefined || this.forMessages.has(value)) return undefined;
    const label = this.#freeLabel(name.replace(/[^\w-]/g, '_'));
    const plainStandIn = standInFor('', label);
    // Many words are base64 by chance.
    const standIn = isWord(value) ? plainStandIn : standInFor(value, label);
    for (const replacer of onlyForMessages ? [this.forMessages] : [this.forMessages, this.forCassettes, this.#marked]) {
      // A stand-in is its own replacement, since a password such as "password" is a part of it.
      for (const kept of [standIn, plainStandIn]) replacer.add(kept, kept);
      if (isWord(value)) replacer.addWord(value, standIn);
      else replacer.add(value, standIn);
    }
    this.#addLinesOf(value);
    if (onlyForMessages) return undefined;
    this.restorer.add(standIn, value);
    if (/^\s*[{[]/.test(value)) this.#markedJson.add(value, standIn);
    if (!isWord(value)) this.#remember(value);
    this.count += 1;
    return label;
  }

  withoutMarked(text: string): string {
    return this.#marked.replace(text);
  }

  /** The stand-in of a text that is one marked value and nothing else, perhaps in base64. */
  standInOfMarked(text: string): string | undefined {
    const replaced = this.#marked.replace(text);
    const label = labelOfStandIn(replaced) ?? '';
    const isMarked = replaced !== text || this.#recordedLabels.includes(label);
    return isMarked && label !== '' ? replaced : undefined;
  }

  /** Takes out the marked values that are JSON themselves. Inside a JSON body they are no string. */
  withoutMarkedJson(text: string): string {
    return this.#markedJson.replace(text, 0);
  }

  /**
   * What a decoding has beside its secrets, and the same in a replay, which has stand-ins and placeholders.
   * Undefined where it shows no secret, or hides a further one.
   */
  besideSecrets(decoding: string): string | undefined {
    const masked = this.forCassettes.replace(decoding).replace(STAND_IN, REDACTED);
    const rest = besideValues(masked, [...this.#values, REDACTED]);
    return rest !== undefined && !this.hides(rest) ? rest : undefined;
  }

  /** Whether decoding shows a secret. A stand-in that is hidden so counts too: a replay has it in the secret's place. */
  hides(data: string | Buffer): boolean {
    const bytes = latin1Of(data);
    if (bytes.length < SHORTEST_SECRET || labelOfStandIn(bytes) !== undefined) return false;
    const isHiding = this.#isHiding.get(bytes) ?? this.#decodesToSecret(bytes);
    if (!isLarge(bytes)) this.#isHiding.set(bytes, isHiding);
    return isHiding;
  }

  /** The last guard. It only decodes, and knows nothing of the spellings that are replaced. */
  standsIn(data: string | Buffer): boolean {
    return this.#values.size > 0 && valuesAmong(decodingsOf(data), this.#values).length > 0;
  }

  #decodesToSecret(bytes: string): boolean {
    const masked = STAND_INS.replace(bytes);
    if (valuesAmong(decodingsOfLatin1(masked), [...this.#values, REDACTED]).length > 0) return true;
    for (const text of decodingsOfLatin1(bytes)) {
      if (text !== bytes && this.#patterns.some((rule) => findsSecret(rule, text))) return true;
    }
    return false;
  }

  #addLinesOf(value: string): void {
    if (!value.includes('\n')) return;
    const lines = value.split('\n', MOST_LINES).map((line) => line.trim());
    for (const line of lines.filter((it) => !isWord(it) && !it.startsWith(PEM_FRAME)))
      this.forLines.add(line, REDACTED);
  }

  #remember(value: string): void {
    this.#values.add(value);
    this.#isHiding.clear();
  }

  #freeLabel(name: string): string {
    let label = name;
    for (let count = 2; this.#takenLabels.has(label); count++) label = `${name}-${count}`;
    this.#takenLabels.add(label);
    return label;
  }
}
