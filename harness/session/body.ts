// What sends the traffic, and one run of it in a session.
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import type { Verifying } from '../cassette/match/matcher.ts';
import type { Mode } from '../model/result.ts';
import { type Renamings, withOwnNames } from './changes.ts';
import { asOutcome, type Outcome, redactOutcome } from './outcome.ts';
import { type Session, startReplay, type UpstreamInputs } from './session.ts';

/** Why a body is run. `verify` is a replay of a recording that is not saved yet. */
export type Purpose = Mode | 'verify';

/** What became of one run of a body. */
export interface Attempt
  extends Pick<Outcome, 'failure' | 'wasInterrupted' | 'notes' | 'unproven' | 'skipped' | 'ran'> {
  /** What a cassette of this attempt must hold beside the traffic. */
  facts: Pick<CassetteFacts, 'terraform' | 'providers' | 'generated' | 'command' | 'applies' | 'go' | 'variables'>;
  /** The values that its checks compared with. None of them may vary. */
  checkedValues?: string[];
}

/** What sends the traffic: a test, or a user's command. */
export interface Body extends UpstreamInputs {
  run(session: Session, purpose: Purpose): Promise<Attempt>;
  renamings?: Renamings;
}

export async function attemptIn(session: Session, body: Body, purpose: Purpose): Promise<Outcome> {
  const outcome = await body.run(session, purpose).catch(asOutcome);
  const { responder, scrubber } = session.recorder;
  await responder.close?.();
  return redactOutcome({ ...outcome, ignored: responder.ignored?.() }, scrubber);
}

export const replaySession = (cassette: Cassette, body: Body, verifying?: Verifying): Session =>
  startReplay(withOwnNames(cassette, body.renamings), body, verifying);
