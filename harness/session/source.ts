// What answers a provider's requests in one test: a cassette or an upstream.
import type { Duplex } from 'node:stream';
import type { Phase } from '../cassette/cassette.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Handler, HttpRequest, HttpResponse } from '../model/exchange.ts';

export interface Source {
  /** Whether what the test makes exists outside this process, and so may be slow and must be cleaned up. */
  isReal: boolean;
  /** Throws a TestFailure for a request that must fail the test, whatever the provider makes of the answer. */
  answer: Handler;
  answerToken(request: HttpRequest, cloud: Cloud): Promise<HttpResponse>;
  tunnel?(host: string, port: number): Promise<Duplex>;
  enter?(phase: Phase): void;
  /** Throws a TestFailure where something was expected by now and has not come. */
  checkComplete?(phase: Phase): void;
  /** Stop waiting for operations, because the step is being cut short. */
  hurry?(): void;
  close?(): Promise<void>;
}
