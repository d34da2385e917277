// What answers a provider's requests in one test: a cassette or an upstream.
import type { Duplex } from 'node:stream';
import type { Phase } from '../cassette/cassette.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Handler, HttpRequest, HttpResponse } from '../model/exchange.ts';
import type { WireChange } from '../model/result.ts';

export interface Responder {
  /** Whether what the test makes exists outside this process, and so may be slow and must be cleaned up. */
  isRemote: boolean;
  /** Throws a TestFailure for a request that must fail the test, whatever the provider makes of the answer. */
  answer: Handler;
  answerToken(request: HttpRequest, cloud: Cloud): Promise<HttpResponse>;
  tunnel?(host: string, port: number): Promise<Duplex>;
  /** Is told when the next step, or the destroy, begins. */
  enter(phase: Phase): void;
  /** Throws a TestFailure where something was expected by the end of this phase and has not come. */
  checkComplete?(phase: Phase): void;
  /** The differences from the cassette that the config has accepted. */
  ignored?(): WireChange[];
  /** Stops waiting for operations, because the step is being cut short. */
  stopWaiting?(): void;
  close?(): Promise<void>;
}
