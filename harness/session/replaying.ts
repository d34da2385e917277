// Answers from a cassette. Nothing here can reach the network.
import type { Cassette } from '../cassette/cassette.ts';
import { explainMiss, explainUnplayed } from '../cassette/match/explain.ts';
import { Playback } from '../cassette/match/playback.ts';
import { startPlayer } from '../cassette/polly.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { trafficRulesOf } from '../clouds/clouds.ts';
import type { Responder } from './responder.ts';

export function replayFrom(cassette: Cassette, scrubber: Scrubber): Responder {
  const playback = new Playback(cassette.entries, trafficRulesOf);
  const player = startPlayer((request) => playback.play(request));
  return {
    isRemote: false,
    async answer(request) {
      const scrubbed = scrubber.scrubRequest(request);
      const response = await player.play(scrubbed);
      if (response === undefined) throw explainMiss(scrubbed, playback, trafficRulesOf);
      if (!scrubbed.body.equals(request.body)) scrubber.rememberSent(request);
      return scrubber.restoreSent(response);
    },
    answerToken: async (request, cloud) => cloud.answerTokenRequest(request),
    enter: (phase) => playback.enter(phase),
    checkComplete(phase) {
      const unplayed = playback.unplayedThrough(phase);
      if (unplayed.length > 0) throw explainUnplayed(unplayed, trafficRulesOf);
    },
    close: () => player.stop(),
  };
}
