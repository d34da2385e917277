// From a session to its cassette, and between a cassette and its store.
import type { Cassette, CassetteFacts, Fingerprints } from '../cassette/cassette.ts';
import { cassetteOf, harOf, UnreadableCassette } from '../cassette/har.ts';
import { requestToKeep, responseToKeep } from '../cassette/headers.ts';
import { withOrder } from '../cassette/match/order.ts';
import { prune } from '../cassette/match/prune.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { type CassetteStore, recordingIdOf } from '../cassette/store.ts';
import { messageOf, TestFailure, UsageError } from '../model/errors.ts';
import { type CassetteSource, mayReplace } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
import type { Recorder } from './recorder.ts';
import type { Session } from './session.ts';

type GivenFacts = Omit<CassetteFacts, 'recordedAt' | 'seed' | 'place'>;

/** Throws where a known secret is still there afterwards. */
export function scrubbed({ facts, entries }: Cassette, scrubber: Scrubber): Cassette {
  const clean = entries.map(({ request, response, ...entry }) => ({
    ...entry,
    request: scrubber.scrubRequest(request),
    response: scrubber.scrubResponse(response),
  }));
  // The labels of secrets, such as `password`, would make secrets of their fingerprints.
  const { secrets, ...others } = facts;
  const factsText = scrubber.scrubBody(Buffer.from(JSON.stringify(others))).toString();
  const holder = clean.find(({ request, response }) => {
    const texts = [request, response].flatMap(({ headers, body }) => [Object.values(headers).join('\n'), body]);
    return [request.url, ...texts].some((text) => scrubber.holdsKnownSecret(text));
  });
  if (holder || scrubber.holdsKnownSecret(factsText)) {
    const where = holder ? `, in ${holder.request.method} ${holder.request.url}` : '';
    const remedy =
      'The run against the upstream passed, but traffic with a secret cannot be kept. A scrub rule for its field takes it out.';
    throw new TestFailure(
      'refused',
      `the cassette was not saved: it still holds a known credential${where}\n${remedy}`,
    );
  }
  return { facts: { ...(JSON.parse(factsText) as CassetteFacts), secrets }, entries: clean };
}

export const fingerprintsOf = ({ scrubber, calls }: Recorder): Fingerprints | undefined =>
  scrubber.sent.fingerprintsIn(calls.map(({ request }) => request));

/** Scrubbed, and without its waiting. It has not been verified. */
export function recordingOf({ recorder, seed, place }: Session, given: GivenFacts): Cassette {
  const { scrubber, rulesOf } = recorder;
  const entries = recorder.traffic.map(({ phase, request, response }) => ({
    phase,
    request: requestToKeep(request, rulesOf(request)),
    response: responseToKeep(response),
  }));
  const facts = { ...given, recordedAt: new Date().toISOString(), seed, place, secrets: fingerprintsOf(recorder) };
  const clean = scrubbed({ facts, entries }, scrubber);
  return { ...clean, entries: withOrder(prune(clean.entries, rulesOf), rulesOf) };
}

/** Throws a `missing-cassette` failure where the test has none that can be read. */
export async function loadCassette(store: CassetteStore, test: TestId): Promise<Cassette> {
  const path = store.pathOf(test);
  try {
    const har = await store.onFindRecording(recordingIdOf(test));
    if (har !== null) return cassetteOf(har);
  } catch (error) {
    // A bucket that does not answer says nothing of the cassette, and must not lead to a new recording.
    if (error instanceof UsageError) throw error;
    const cause = error instanceof UnreadableCassette ? error.message : `cannot be read: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', `the cassette ${path} ${cause}`);
  }
  throw new TestFailure('missing-cassette', `there is no cassette at ${path}: it has not been recorded`);
}

/** Undefined where the test has none that can be read. Replaying the test says why. */
export const findCassette = (store: CassetteStore, test: TestId): Promise<Cassette | undefined> =>
  loadCassette(store, test).catch(() => undefined);

/** Whether a recording from `source` would put a stand-in's answers in the place of a real cloud's. */
export async function wouldReplaceCloud(store: CassetteStore, test: TestId, source: CassetteSource): Promise<boolean> {
  if (source === 'cloud') return false;
  const cassette = await findCassette(store, test);
  return cassette ? !mayReplace(cassette.facts.source, source) : store.mayBeFromCloud(test);
}

export async function saveCassette(store: CassetteStore, test: TestId, cassette: Cassette): Promise<void> {
  const har = await harOf(cassette);
  try {
    await store.onSaveRecording(recordingIdOf(test), har);
  } catch (error) {
    const message = `the cassette ${store.pathOf(test)} could not be saved, so it stays as it was: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', message);
  }
}
