// Replays a recording before it is saved, learns what varies by chance, and replays it until luck is no explanation.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cassette } from '../cassette/cassette.ts';
import { msUntilClocksTick } from '../cassette/match/constant-times.ts';
import { Learner, refusal } from '../cassette/match/learner.ts';
import type { Verifying } from '../cassette/match/matcher.ts';
import { resourceInId } from '../cassette/match/order.ts';
import { occursIn } from '../cassette/renamer.ts';
import { TestFailure } from '../model/errors.ts';
import type { Failure } from '../model/result.ts';
import type { RulesOf } from '../model/traffic.ts';
import type { Outcome } from './outcome.ts';

/** How many replays in a row must pass without teaching anything. More are asked where chance is known to have a say. */
const CLEAN_REPLAYS = { usually: 2, withChance: 3 };
const MOST_REPLAYS = 15;
/** Far longer than Terraform takes between two requests that it sends in parallel. */
const QUIET_MS = 400;

export interface Verification {
  recording: Cassette;
  rulesOf: RulesOf;
  replay(cassette: Cassette, verifying: Verifying): Promise<Outcome>;
  /** Gives the same cassette in the terms of the one that it replaces. */
  steady?(cassette: Cassette): Cassette;
}

/** Whether a resource gets two updates in a step. Two Terraform resources may send them, in the order of a race for a lock. */
function hasUpdatesInOrder({ entries }: Cassette, rulesOf: RulesOf): boolean {
  return entries.some(
    ({ id = '', after = [], request }) =>
      !rulesOf(request).isDelete(request) && after.some((it) => resourceInId(it) === resourceInId(id)),
  );
}

function cleanReplaysFor(cassette: Cassette, rulesOf: RulesOf): number {
  const { varying, unordered } = cassette.facts;
  return varying || unordered || hasUpdatesInOrder(cassette, rulesOf)
    ? CLEAN_REPLAYS.withChance
    : CLEAN_REPLAYS.usually;
}

/** A replay answers with what was sent, so a check on a varying value would hold whatever the cloud made of it. */
function requireUnchecked({ facts }: Cassette): void {
  const checked = facts.varying?.find(({ value }) => facts.checked?.some((text) => occursIn(text, value)));
  if (checked)
    throw refusal(
      checked.name,
      'A check compares with it. Make it with uniqueName or randomText, or check it with a RegExp.',
    );
}

const NAMES_A_SECRET =
  /(passw(or)?d|passphrase|secret(_?(string|value|data|key))?|credentials?|(api|private)_?key)\W*$/i;

/** A cassette lists its varying values, and a new password looks like any other. */
export class VaryingSecret extends TestFailure {
  readonly rule: { field: string };

  constructor(name: string) {
    const field = name.replace(/\[\d+\]|^.*: /g, '');
    super(
      'refused',
      `the cassette was not saved: ${name} differs from run to run, and seems to be a secret. Keep it out with scrub: [{ field: ${JSON.stringify(field)} }] in the config.`,
    );
    this.rule = { field };
  }
}

function requireNoSecret({ facts }: Cassette): void {
  const secret = facts.varying?.find(({ name }) => NAMES_A_SECRET.test(name));
  if (secret) throw new VaryingSecret(secret.name);
}

function asNondeterministic({ kind, message, ...details }: Failure): TestFailure {
  if (kind === 'timeout' || kind === 'crash') return new TestFailure(kind, message, details);
  const valueDiffers = details.changes?.some(({ path, recorded, sent }) => path !== '' && recorded && sent);
  const cause = valueDiffers ? ' A value differs from run to run, and cannot be told from a change:' : '';
  const heading = `The test passed, but a replay of its recording did not, so no cassette was saved.${cause}`;
  return new TestFailure('nondeterministic', `${heading}\n${message}`, details);
}

/** Gives the cassette to save, or throws why there is none. */
export async function verify({ recording, rulesOf, replay, steady }: Verification): Promise<Cassette> {
  const startedAt = performance.now();
  let replayCount = 0;
  async function replayWith(cassette: Cassette, learner: Learner): Promise<Failure | undefined> {
    replayCount += 1;
    if (replayCount === 2)
      await sleep(Math.max(0, startedAt + msUntilClocksTick(cassette, rulesOf) - performance.now()));
    const patience = { quietMs: QUIET_MS, release: replayCount % 2 === 0 ? 'newest' : 'oldest' } as const;
    const { failure, wasInterrupted } = await replay(cassette, { learner, patience });
    if (failure && wasInterrupted) throw new TestFailure(failure.kind, failure.message);
    return failure;
  }

  const learner = new Learner(recording, rulesOf);
  let cassette = recording;
  let cleanCount = 0;
  let steadyOnce = steady;
  while (cleanCount < cleanReplaysFor(cassette, rulesOf)) {
    if (replayCount >= MOST_REPLAYS) {
      throw asNondeterministic({ kind: 'mismatch', message: `Each of ${MOST_REPLAYS} replays differed in a new way.` });
    }
    // The last replay is that of the text that will be saved. Where it fails, the recording is saved as it came.
    if (steadyOnce && cleanCount === cleanReplaysFor(cassette, rulesOf) - 1) {
      const steadied = steadyOnce(cassette);
      steadyOnce = undefined;
      const checker = new Learner(steadied, rulesOf);
      const failure = await replayWith(steadied, checker);
      if (!failure && !checker.hasLearned) return checker.conclude();
    }
    const failure = await replayWith(cassette, learner);
    if (failure) throw asNondeterministic(failure);
    cleanCount = learner.hasLearned ? 0 : cleanCount + 1;
    cassette = learner.conclude();
    if (learner.isInDoubt) cleanCount = 0;
    requireUnchecked(cassette);
    requireNoSecret(cassette);
  }
  return cassette;
}
