// Answers from a cassette. Nothing here can reach the network.
import type { Cassette } from '../cassette/cassette.ts';
import { requestToKeep } from '../cassette/headers.ts';
import { Matcher, type Verifying } from '../cassette/match/matcher.ts';
import { startPlayer } from '../cassette/polly.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { TestFailure } from '../model/errors.ts';
import { describeRequest, type HttpRequest } from '../model/exchange.ts';
import type { RulesOf } from '../model/traffic.ts';
import type { Responder } from './responder.ts';

/** Format 1 holds requests as they were sent, and scrubbed by fewer rules than now. */
function scrubbedAsNow(cassette: Cassette, scrubber: Scrubber, rulesOf: RulesOf): Cassette {
  const readable = cassette.entries.map(({ request, ...entry }) => ({
    ...entry,
    request: rulesOf(request).translation.readableRequest(request),
  }));
  for (const { request } of readable) scrubber.learnRequest(request);
  const entries = readable.map((entry) => ({ ...entry, request: scrubber.scrubRequest(entry.request) }));
  return { ...cassette, entries };
}

const changedSecret = (request: HttpRequest, label: string): TestFailure =>
  new TestFailure(
    'mismatch',
    `${describeRequest(request)} has another secret in ${label} than was recorded. If a replay is meant to have another, name its variable in the config, as scrub: [{ env: "NAME" }], and record again.`,
  );

export function replayFrom(cassette: Cassette, scrubber: Scrubber, rulesOf: RulesOf, verifying?: Verifying): Responder {
  const matcher = new Matcher(
    cassette.isFormat1 ? scrubbedAsNow(cassette, scrubber, rulesOf) : cassette,
    rulesOf,
    verifying,
  );
  const player = startPlayer((request) => matcher.answer(request));
  const memory = new Map<string, string>();
  return {
    isRemote: false,
    async answer(sent) {
      const { translation } = rulesOf(sent);
      const request = translation.readableRequest(sent);
      const { secrets } = cassette.facts;
      const changed = secrets && !verifying ? scrubber.sent.changedIn(request, secrets) : undefined;
      if (changed !== undefined) throw changedSecret(request, changed);
      const scrubbed = scrubber.scrubRequest(requestToKeep(request, rulesOf(request)));
      const response = await player.play(scrubbed);
      const resource = rulesOf(request).resourceOf(request);
      if (!scrubbed.body.equals(request.body)) scrubber.rememberSent(request, resource);
      return translation.forProvider({ request, response: scrubber.restoreSent(response, resource) }, memory);
    },
    answerToken: async (request, cloud) => cloud.answerTokenRequest(request),
    enter: (phase) => matcher.enter(phase),
    checkComplete: (phase) => matcher.checkComplete(phase),
    ignored: () => matcher.ignored,
    close: () => player.stop(),
  };
}
