// Stands between the proxy and a source for one test or one `exec`, and keeps what passed.
import type { Duplex } from 'node:stream';
import type { Phase, Recorded } from '../cassette/cassette.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { CLOUDS, trafficRulesOf } from '../clouds/clouds.ts';
import type { Cloud } from '../model/cloud.ts';
import { codeOf, messageOf, TestFailure } from '../model/errors.ts';
import { errorResponse, type HttpRequest, type HttpResponse } from '../model/exchange.ts';
import { METADATA_HOST } from '../model/metadata.ts';
import type { ProxyClient } from '../proxy/proxy.ts';
import type { Source } from './source.ts';

const tokenCloudOf = (request: HttpRequest): Cloud | undefined => CLOUDS.find((cloud) => cloud.isTokenRequest(request));

export class Recorder implements ProxyClient {
  readonly source: Source;
  readonly scrubber: Scrubber;
  /** Every request but token traffic, as it was sent, from the moment when it was sent. */
  readonly sent: { phase: Phase; request: HttpRequest; response?: HttpResponse }[] = [];
  /** The first miss or refusal. The runner learns of it here, so that no expected error can hide it. */
  fault: TestFailure | undefined;
  onFault: (() => void) | undefined;
  readonly #answered: (Recorded & { at: number })[] = [];
  #clock = 0;
  #phase: Phase = 1;

  constructor(source: Source, scrubber: Scrubber) {
    this.source = source;
    this.scrubber = scrubber;
  }

  /** Not scrubbed. A read stands where it was asked, and a write or a poll where it was answered. */
  get traffic(): Recorded[] {
    return this.#answered.toSorted((a, b) => a.at - b.at);
  }

  get phase(): Phase {
    return this.#phase;
  }

  enter(phase: Phase): void {
    this.#phase = phase;
    this.fault = undefined;
    this.source.enter?.(phase);
  }

  /** Throws the fault, or the writes that should have come by the end of this phase. */
  checkPhase(): void {
    if (this.fault) throw this.fault;
    this.source.checkComplete?.(this.#phase);
  }

  readonly handle = async (request: HttpRequest): Promise<HttpResponse> => {
    this.scrubber.learnRequest(request);
    const tokenCloud = tokenCloudOf(request);
    if (tokenCloud && new URL(request.url).hostname === METADATA_HOST) return tokenCloud.answerTokenRequest(request);
    if (tokenCloud) return this.source.answerToken(request, tokenCloud);
    const call: (typeof this.sent)[number] = { phase: this.#phase, request };
    this.sent.push(call);
    const askedAt = this.#clock++;
    try {
      call.response = await this.source.answer(request);
    } catch (error) {
      this.onError(error);
      // No provider retries a 400, and the text is fixed so that it cannot look like an error that one does retry.
      call.response = errorResponse(400, 'tfvcr did not answer this request. Its own report says why.');
      return call.response;
    }
    const rules = trafficRulesOf(request);
    const at = rules.isRead(request) && !rules.isPoll(request) ? askedAt : this.#clock++;
    // An answer that outlived its step belongs to a command that was cut short.
    if (call.phase === this.#phase) this.#answered.push({ ...call, response: call.response, at });
    return call.response;
  };

  readonly onError = (error: unknown): void => {
    if (codeOf(error) === 'ECONNRESET') return;
    this.fault ??= error instanceof TestFailure ? error : new TestFailure('terraform', messageOf(error));
    this.onFault?.();
  };

  readonly tunnel = async (host: string, port: number): Promise<Duplex | undefined> => {
    const request = { method: 'POST', url: `https://${host}/`, headers: {}, body: Buffer.alloc(0) };
    if (tokenCloudOf(request)) return this.source.tunnel?.(host, port);
    const cause = `the provider asked for ${host}, for which the endpoint route has no override`;
    this.onError(new TestFailure('refused', `${cause}. Run this test on Linux, with --route proxy.`));
    return undefined;
  };
}
