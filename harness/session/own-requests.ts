// The requests that tfvcr sends by itself, with the credentials of one that the provider sent.
import { setTimeout as sleep } from 'node:timers/promises';
import { trafficRulesOf } from '../clouds/clouds.ts';
import type { Handler, Headers, HttpRequest } from '../model/exchange.ts';

/** Who asks, and who pays for the quota. */
const BORROWED_HEADER = /^authorization$|-user-project$|-request-reason$/;
const RETRY_PAUSES_MS = [100, 400, 1500, 4000, 10_000];

export const credentialsOf = ({ headers }: HttpRequest): Headers =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => BORROWED_HEADER.test(name)));

export const readBeside = (request: HttpRequest, url: string): HttpRequest => ({
  method: 'GET',
  url,
  headers: credentialsOf(request),
  body: Buffer.alloc(0),
});

/** Asks again for a while where the answer is a 429, a 503 or the like. */
export const withRetries =
  (send: Handler): Handler =>
  async (request) => {
    for (const pause of RETRY_PAUSES_MS) {
      const response = await send(request);
      if (response.status < 400 || !trafficRulesOf(request).isTransient({ request, response })) return response;
      await sleep(pause);
    }
    return send(request);
  };
