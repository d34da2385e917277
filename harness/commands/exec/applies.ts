// Records and replays what the `random` and `time` providers make, for a command whose state tfvcr cannot reach.
import { createHash } from 'node:crypto';
import type { CassetteFacts } from '../../cassette/cassette.ts';
import { SECRET_ATTRIBUTES } from '../../runner/generated.ts';
import type { ApplyHook } from '../../terraform/warm/relay.ts';

export type Applies = NonNullable<CassetteFacts['applies']>;

const digestOf = (request: Buffer): string => createHash('sha256').update(request).digest('hex');

export const recordApplies =
  (into: Applies): ApplyHook =>
  async (request, ask) => {
    const answer = await ask();
    const isSecret = Object.keys(SECRET_ATTRIBUTES).some((type) => request.includes(type));
    if (!isSecret) into[digestOf(request)] = [...(into[digestOf(request)] ?? []), answer.toString('base64')];
    return answer;
  };

/** A resource whose arguments have changed gets a new value, as it would without tfvcr. */
export function replayApplies(recorded: Applies = {}): ApplyHook {
  const left = structuredClone(recorded);
  return async (request, ask) => {
    const answer = left[digestOf(request)]?.shift();
    return answer === undefined ? ask() : Buffer.from(answer, 'base64');
  };
}
