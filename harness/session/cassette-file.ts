// From a session to the text of its cassette, and from a file to a cassette that can be replayed.
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import { formatCassette, UnreadableCassette } from '../cassette/har.ts';
import { prune } from '../cassette/match/prune.ts';
import { readCassette, writeCassette } from '../cassette/store.ts';
import { trafficRulesOf } from '../clouds/clouds.ts';
import { messageOf, TestFailure } from '../model/errors.ts';
import type { Session } from './session.ts';

type GivenFacts = Omit<CassetteFacts, 'recordedAt' | 'seed' | 'place'>;

export async function cassetteTextOf({ recorder, seed, place }: Session, given: GivenFacts): Promise<string> {
  const { scrubber } = recorder;
  const scrubbed = recorder.traffic.map(({ phase, request, response }) => ({
    phase,
    request: scrubber.scrubRequest(request),
    response: scrubber.scrubResponse(response),
  }));
  const unscrubbed: CassetteFacts = { ...given, recordedAt: new Date().toISOString(), seed, place };
  const facts = JSON.parse(scrubber.scrubBody(Buffer.from(JSON.stringify(unscrubbed))).toString()) as CassetteFacts;
  const entries = prune(scrubbed, trafficRulesOf);
  const text = await formatCassette({ facts, entries });
  if (scrubber.holdsKnownSecret(text)) {
    const holder = entries.find(({ request, response }) =>
      scrubber.holdsKnownSecret([request.url, request.body, response.body].join('\n')),
    );
    const where = holder ? `, in ${holder.request.method} ${holder.request.url}` : '';
    throw new TestFailure('refused', `the cassette was not saved: it still holds a known credential${where}`);
  }
  return text;
}

/** `shown` is the file's name for messages. */
export function loadCassette(file: string, shown: string): Cassette {
  try {
    const cassette = readCassette(file);
    if (cassette) return cassette;
  } catch (error) {
    const cause = error instanceof UnreadableCassette ? error.message : `cannot be read: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', `the cassette ${shown} ${cause}`);
  }
  throw new TestFailure('missing-cassette', `there is no cassette at ${shown}: it has not been recorded`);
}

export async function saveCassette(file: string, shown: string, text: string): Promise<void> {
  await writeCassette(file, text).catch((error: unknown) => {
    const message = `the cassette ${shown} could not be saved, so it stays as it was: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', message);
  });
}
