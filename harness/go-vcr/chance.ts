// Judges whether a value can differ from the file's by chance, as a random name does.
import type { Exchange } from '../model/exchange.ts';
import { keyedStringsIn, partsOf, wordsIn } from './parts.ts';

const NAME_KEY = /(name|id)$/i;
/** Shorter differences are those of `pool-1` and `pool-2`, or of `e2-standard-4` and `e2-standard-8`. */
const SHORTEST_NAME_SUFFIX = 4;
const SHORTEST_TOKEN = 8;

/** A value of the file, and the one that this run has in its place. */
export type Substitution = [recorded: string, sent: string];

/** What is left of two words without the dash-separated pieces that they start and end with alike. */
function differingMiddle(recorded: string, sent: string): { middle: Substitution; hasPrefix: boolean } {
  const [ours, theirs] = [recorded.split(/(?<=[-_])/), sent.split(/(?<=[-_])/)];
  const start = ours.findIndex((piece, index) => piece !== theirs[index]);
  let fromEnd = 0;
  while (fromEnd < ours.length && ours.at(-1 - fromEnd) === theirs.at(-1 - fromEnd)) fromEnd++;
  const middleOf = (pieces: string[]): string =>
    pieces
      .slice(start, pieces.length - fromEnd)
      .join('')
      .replace(/[-_]$/, '');
  return { middle: [middleOf(ours), middleOf(theirs)], hasPrefix: start > 0 };
}

/** Knows where each word of a file came from. */
export class Chance {
  readonly #requested = new Set<string>();
  /** The words that an answer had before any request did, such as ids. A new run gets the same ones. */
  readonly #madeByCloud = new Set<string>();
  readonly #names = new Set<string>();

  constructor(exchanges: readonly Exchange[]) {
    for (const { request, response } of exchanges) {
      const { host, path, query, body } = partsOf(request);
      for (const { key, text } of keyedStringsIn([host, path, query, body])) {
        for (const word of wordsIn(text)) {
          this.#requested.add(word);
          if (NAME_KEY.test(key)) this.#names.add(word);
        }
      }
      for (const word of wordsIn(response.body.toString())) {
        if (!this.#requested.has(word)) this.#madeByCloud.add(word);
      }
    }
  }

  isInRequests(word: string): boolean {
    return this.#requested.has(word);
  }

  /** What to replace if chance made the word `sent` where the file has `recorded`. Empty where it cannot have. */
  replacementsFor(recorded: string, sent: string): Substitution[] {
    if (this.#madeByCloud.has(recorded) || this.#madeByCloud.has(sent) || this.#requested.has(sent)) return [];
    const { middle, hasPrefix } = differingMiddle(recorded, sent);
    const shortest = Math.min(middle[0].length, middle[1].length);
    const isToken = shortest >= SHORTEST_TOKEN && /\d/.test(middle.join(''));
    // One random suffix often serves all the names of a test, so a token is also replaced where it stands in another.
    if (isToken) return [[recorded, sent], middle];
    const isName = this.#names.has(recorded) && hasPrefix && shortest >= SHORTEST_NAME_SUFFIX;
    return isName ? [[recorded, sent]] : [];
  }
}
