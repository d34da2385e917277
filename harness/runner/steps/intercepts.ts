// The requests that a step answers itself.
import type { InterceptRoute } from '../../cassette/polly.ts';
import { TestFailure } from '../../model/errors.ts';
import { type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import type { Intercept } from '../../model/test.ts';
import { describeExpected, fitsRequest } from '../checks/requests.ts';

export interface Intercepts {
  routes: InterceptRoute[];
  /** Throws unless each has answered as often as it says. */
  requireFired(): void;
}

function responseOf({ status, headers = {}, body = '' }: Intercept['respond']): HttpResponse {
  const named = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  return typeof body === 'string'
    ? { status, headers: named, body: Buffer.from(body) }
    : jsonResponse(status, body, named);
}

export function interceptsOf(given: readonly Intercept[] = []): Intercepts {
  const counted = given.map((intercept) => ({ intercept, times: intercept.times ?? 1, fired: 0 }));
  return {
    routes: counted.map((it) => ({
      fits: (request) => fitsRequest(it.intercept, request),
      times: it.times,
      answer() {
        it.fired += 1;
        return responseOf(it.intercept.respond);
      },
    })),
    requireFired() {
      const idle = counted.find(({ fired, times }) => fired < times);
      if (idle === undefined) return;
      const outcome = idle.fired === 0 ? 'never fired' : `fired only ${idle.fired} of ${idle.times} times`;
      throw new TestFailure('check', `the intercept of a ${describeExpected(idle.intercept)} ${outcome}`);
    },
  };
}
