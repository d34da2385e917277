// A scrubber with the rules of every cloud, and what it makes of an answer.
import { Scrubber } from '../../dist/cassette/scrub/scrubber.js';
import { compileRules } from '../../dist/cassette/scrub/secret-rules.js';
import { CLOUDS } from '../../dist/clouds/clouds.js';
import { CLUSTERS, entry, request } from './traffic.js';

export const REDACTED = 'tfvcr-redacted';

export const base64 = (text) => Buffer.from(text).toString('base64');
export const pem = (label) => `-----BEGIN ${label}-----\n${base64(`a ${label}`)}\n-----END ${label}-----\n`;

export const newScrubber = (userRules) =>
  new Scrubber(
    compileRules(
      CLOUDS.map(({ secrets }) => secrets),
      userRules,
    ),
  );

export const exchangeWith = (answer) => entry(1, request('GET', CLUSTERS), answer);

/** A JSON answer as a cassette would hold it, after the scrubber has learned from it. */
export function stored(answer, scrubber = newScrubber()) {
  const exchange = exchangeWith(answer);
  scrubber.learnExchange(exchange);
  return JSON.parse(scrubber.scrubResponse(exchange.response).body);
}
