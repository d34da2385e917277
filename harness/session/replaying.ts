// Answers from a cassette. Nothing here can reach the network.
import type { Cassette } from '../cassette/cassette.ts';
import { requestToKeep } from '../cassette/headers.ts';
import { Matcher, type Verifying } from '../cassette/match/matcher.ts';
import { startPlayer } from '../cassette/polly.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import type { RulesOf } from '../model/traffic.ts';
import { formIn } from '../text/form.ts';
import type { Responder } from './responder.ts';

/** Format 1 was scrubbed without a look at the fields of a form or the parts of an upload, as a request is now. */
function scrubbedAsNow(cassette: Cassette, scrubber: Scrubber): Cassette {
  const entries = cassette.entries.map((entry) => {
    const hasParts = formIn(entry.request) || entry.request.headers['content-type']?.startsWith('multipart/');
    return hasParts ? { ...entry, request: scrubber.scrubRequest(entry.request) } : entry;
  });
  return { ...cassette, entries };
}

export function replayFrom(cassette: Cassette, scrubber: Scrubber, rulesOf: RulesOf, verifying?: Verifying): Responder {
  const matcher = new Matcher(cassette.isFormat1 ? scrubbedAsNow(cassette, scrubber) : cassette, rulesOf, verifying);
  const player = startPlayer((request) => matcher.answer(request));
  return {
    isRemote: false,
    async answer(request) {
      const scrubbed = scrubber.scrubRequest(requestToKeep(request, rulesOf(request)));
      const response = await player.play(scrubbed);
      if (!scrubbed.body.equals(request.body)) scrubber.rememberSent(request);
      return scrubber.restoreSent(response);
    },
    answerToken: async (request, cloud) => cloud.answerTokenRequest(request),
    enter: (phase) => matcher.enter(phase),
    checkComplete: (phase) => matcher.checkComplete(phase),
    ignored: () => matcher.ignored,
    close: () => player.stop(),
  };
}
