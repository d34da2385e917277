// From a session to the text of its cassette, and from a store to a cassette that can be replayed.
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import { formatCassette, parseCassette, UnreadableCassette } from '../cassette/har.ts';
import { prune } from '../cassette/match/prune.ts';
import type { CassetteStore } from '../cassette/store.ts';
import { trafficRulesOf } from '../clouds/clouds.ts';
import { messageOf, TestFailure } from '../model/errors.ts';
import { CASSETTE_SOURCES, type CassetteSource } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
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

/** Throws a `missing-cassette` failure where the test has none that can be read. */
export async function loadCassette(store: CassetteStore, test: TestId): Promise<Cassette> {
  const path = store.pathOf(test);
  try {
    const text = await store.read(test);
    if (text !== undefined) return parseCassette(text);
  } catch (error) {
    const cause = error instanceof UnreadableCassette ? error.message : `cannot be read: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', `the cassette ${path} ${cause}`);
  }
  throw new TestFailure('missing-cassette', `there is no cassette at ${path}: it has not been recorded`);
}

/** Undefined where the test has none that can be read. Replaying the test says why. */
export const findCassette = (store: CassetteStore, test: TestId): Promise<Cassette | undefined> =>
  loadCassette(store, test).catch(() => undefined);

/** What a cassette says of itself, without the time that parsing it takes. Undefined where there is none that says. */
export async function sourceOfCassette(store: CassetteStore, test: TestId): Promise<CassetteSource | undefined> {
  const claimed = /"source":\s*"(\w+)"/.exec(await textOrNothing(store, test))?.[1];
  return CASSETTE_SOURCES.find((source) => source === claimed);
}

const textOrNothing = async (store: CassetteStore, test: TestId): Promise<string> =>
  (await store.read(test).catch(() => undefined)) ?? '';

/** A cassette that is damaged, newer than this tfvcr, or still in Git LFS may be from the cloud too. */
const SIGN_OF_CLOUD = /"source":\s*"cloud"|^version https:\/\/git-lfs/;

/** Whether a recording from `source` would put a stand-in's answers in the place of a real cloud's. */
export async function wouldReplaceCloud(store: CassetteStore, test: TestId, source: CassetteSource): Promise<boolean> {
  if (source === 'cloud') return false;
  const cassette = await findCassette(store, test);
  if (cassette) return cassette.facts.source === 'cloud';
  return SIGN_OF_CLOUD.test(await textOrNothing(store, test));
}

export async function saveCassette(store: CassetteStore, test: TestId, text: string): Promise<void> {
  try {
    await store.write(test, text);
  } catch (error) {
    const message = `the cassette ${store.pathOf(test)} could not be saved, so it stays as it was: ${messageOf(error)}`;
    throw new TestFailure('missing-cassette', message);
  }
}
