// Picks which of a read's recorded answers holds now, from the writes that have been played.
//
//   1 PATCH /pools/a     2 GET /pools/a  scaling     3 GET /pools/a  ready
//   4 DELETE /pools/b    5 DELETE /pools/a           6 GET /pools/a  404
//
// Once 1 is played, GET /pools/a gets 3, the last answer before the next write. If this run sends 5 before 4, no answer
// fits every write. Then those to the resource itself decide, and the read gets 6.
import { isSuccess } from '../model/exchange.ts';
import type { Entry } from './entries.ts';
import type { RequestParts } from './parts.ts';

/** How much a write bears on a read, from the most to the least. */
const BEARINGS = ['own', 'related', 'unrelated'] as const;
type Bearing = (typeof BEARINGS)[number];

/** Without a custom verb, as in `clusters/a:setLabels`. */
const resourceOf = ({ host, path }: RequestParts): string => `${[host, ...path].join('/').replace(/:[a-zA-Z]+$/, '')}/`;

const isWithin = (inner: RequestParts, outer: RequestParts): boolean => resourceOf(inner).startsWith(resourceOf(outer));

/** A DELETE with a body or a bare query key, such as `?website`, removes only a part of its resource. */
function deletes({ parts, response }: Entry, read: RequestParts): boolean {
  const isPartial =
    Object.keys(parts.body ?? {}).length > 0 || Object.values(parts.query).some((values) => String(values) === '');
  return parts.method === 'DELETE' && isSuccess(response) && !isPartial && isWithin(read, parts);
}

function changesItself(write: Entry, read: RequestParts): boolean {
  const makesIt = write.parts.method === 'POST' && write.names.includes(read.path.at(-1) ?? '');
  return resourceOf(write.parts) === resourceOf(read) || makesIt || deletes(write, read);
}

function bearingOf(write: Entry, read: RequestParts, answers: readonly Entry[]): Bearing {
  if (changesItself(write, read)) return 'own';
  if (isWithin(write.parts, read) || isWithin(read, write.parts)) return 'related';
  const subject = write.parts.method === 'POST' ? write.names[0] : write.parts.path.at(-1);
  const isMentioned =
    subject && answers.some(({ key, response }) => key.includes(subject) || response.body.includes(subject));
  return isMentioned ? 'related' : 'unrelated';
}

function compareInTurn(a: readonly number[], b: readonly number[]): number {
  return a.map((count, index) => count - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

export class Timeline {
  readonly #writes: readonly Entry[];
  /** In the order of this run. */
  readonly #played = new Set<Entry>();

  constructor(writes: readonly Entry[]) {
    this.#writes = writes;
  }

  get unplayed(): Entry[] {
    return this.#writes.filter((write) => !this.#played.has(write));
  }

  get played(): Entry[] {
    return [...this.#played];
  }

  play(write: Entry): void {
    this.#played.add(write);
  }

  /** `answers` are those to one request, in the file's order. Undefined where the resource is gone and none says so. */
  answerAmong(answers: readonly Entry[]): Entry | undefined {
    const fitting = this.#bestFitting(answers);
    if (fitting === undefined) return undefined;
    const answer = this.#settled(fitting, answers);
    const deletion = this.deletionOf(answer.parts);
    if (deletion === undefined || !isSuccess(answer.response)) return answer;
    const showsDeletion = answer.index > deletion.index && !this.#isChangedBetween(deletion, answer);
    return showsDeletion && !answer.isUnsettled ? answer : undefined;
  }

  /** The played write that deleted what `read` asks for, unless a later one made it again. */
  deletionOf(read: RequestParts): Entry | undefined {
    const last = this.played.findLast((write) => isSuccess(write.response) && changesItself(write, read));
    return last && deletes(last, read) ? last : undefined;
  }

  #bestFitting(answers: readonly Entry[]): Entry | undefined {
    const [first] = answers;
    if (first === undefined) return undefined;
    const bearings = this.#writes.map((write) => bearingOf(write, first.parts, answers));
    const misfitsOf = (answer: Entry): number[] =>
      BEARINGS.flatMap((bearing) => {
        const writes = this.#writes.filter((_, index) => bearings[index] === bearing);
        const missed = writes.filter((write) => write.index > answer.index && this.#played.has(write));
        const foreseen = writes.filter((write) => write.index < answer.index && !this.#played.has(write));
        // A client must see its own write, so missing one is worse than showing one that is about to come.
        return [missed.length, foreseen.length];
      });
    const ranked = answers.map((answer) => ({ answer, misfits: misfitsOf(answer) }));
    ranked.sort((a, b) => compareInTurn(a.misfits, b.misfits) || b.answer.index - a.answer.index);
    return ranked[0]?.answer;
  }

  /** Skips the wait, also where writes to other resources were recorded during it. */
  #settled(answer: Entry, answers: readonly Entry[]): Entry {
    if (!answer.isUnsettled) return answer;
    const settled = answers.find(({ index, isUnsettled }) => index > answer.index && !isUnsettled);
    return settled && !this.#isChangedBetween(answer, settled) ? settled : answer;
  }

  /** Whether `answer` shows a write to its resource that was recorded after `earlier` and is still to be played. */
  #isChangedBetween(earlier: Entry, answer: Entry): boolean {
    const between = this.unplayed.filter(({ index }) => index > earlier.index && index < answer.index);
    return between.some((write) => changesItself(write, answer.parts));
  }
}
