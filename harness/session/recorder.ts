// Stands between the proxy and a responder for one test or one `exec`, and keeps what passed.
import type { Duplex } from 'node:stream';
import type { Phase, Recorded } from '../cassette/cassette.ts';
import { type InterceptRoute, withRoutes } from '../cassette/polly.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import type { Cloud } from '../model/cloud.ts';
import { codeOf, failureOf, TestFailure } from '../model/errors.ts';
import {
  errorResponse,
  type Handler,
  type HttpRequest,
  type HttpResponse,
  OWN_ERROR_HEADER,
} from '../model/exchange.ts';
import { METADATA_HOST } from '../model/metadata.ts';
import type { RulesOf } from '../model/traffic.ts';
import type { ProxyClient } from '../proxy/proxy.ts';
import { BodyTooLargeError } from '../proxy/wire.ts';
import { parseJson, stringAt } from '../text/json.ts';
import { withProxyTrusted } from './cluster-trust.ts';
import { UnansweredFailure } from './forwarding.ts';
import type { Responder } from './responder.ts';
import { type TokenCloudOf, tokenTrafficOf } from './token-traffic.ts';

export interface Call {
  phase: Phase;
  request: HttpRequest;
  sentAt: number;
  /** Absent until the answer has come. */
  response?: HttpResponse;
  answeredAt?: number;
  /** The upstream's answer could not be read, and `response` is tfvcr's own. */
  isAnswerUnreadable?: boolean;
  /** It failed the test, as a miss does. */
  isFault?: boolean;
  /** The step answered it, so neither the upstream nor the cassette has seen it. */
  isIntercepted?: boolean;
}

// No provider retries a 400, and the texts are fixed so that they cannot look like an error that one does retry.
/** The answer to the request that is a phase's fault. Terraform repeats it with the address of the resource. */
export const FAULT_ANSWER = 'tfvcr did not answer this request. Its own report says why.';
const LATER_FAULT_ANSWER = 'tfvcr did not answer another request, nor this one.';

/** Whether a text repeats what a provider was told in place of an answer. */
export const isFaultAnswer = (text: string): boolean =>
  [FAULT_ANSWER, LATER_FAULT_ANSWER].some((it) => text.includes(it));

function asFault(error: unknown): TestFailure {
  if (error instanceof TestFailure) return error;
  if (error instanceof BodyTooLargeError) return new TestFailure('terraform', error.message);
  const { kind, message, ...details } = failureOf(error);
  return new TestFailure(kind, message, details);
}

export class Recorder implements ProxyClient {
  readonly responder: Responder;
  readonly scrubber: Scrubber;
  readonly rulesOf: RulesOf;
  /** Every request but token traffic, readable and not scrubbed, from the moment when it was sent. */
  readonly calls: Call[] = [];
  /** The first miss or refusal of this phase. The runner learns of it here, so that no expected error can hide it. */
  fault: TestFailure | undefined;
  onFault: (() => void) | undefined;
  onAnswer: ((call: Call) => void) | undefined;
  /** When each step, and the destroy, began. */
  readonly phases: { phase: Phase; at: number }[] = [];
  /** The messages of the errors that tfvcr made up in this phase, because it could not do its job. */
  ownErrors: string[] = [];
  readonly #answered: (Recorded & { at: number })[] = [];
  readonly #tokenCloudOf: TokenCloudOf;
  readonly #unanswered = new Set<Promise<HttpResponse>>();
  #clock = 0;
  #phase: Phase = 1;
  #answer: Handler = (request) => this.#answerAndKeep(request);

  constructor(responder: Responder, scrubber: Scrubber, rulesOf: RulesOf, tokenCloudOf = tokenTrafficOf([])) {
    this.#tokenCloudOf = tokenCloudOf;
    this.responder = responder;
    this.rulesOf = rulesOf;
    this.scrubber = scrubber;
  }

  /** Not scrubbed. A read stands where it was asked, and a write or a poll where it was answered. */
  get traffic(): Recorded[] {
    return this.#answered.toSorted((a, b) => a.at - b.at);
  }

  get requestsOfPhase(): HttpRequest[] {
    return this.calls.filter(({ phase }) => phase === this.#phase).map(({ request }) => request);
  }

  /** What has passed so far stays out of the cassette. `calls` still has it, since it may have made something. */
  forgetTraffic(): void {
    this.#answered.length = 0;
  }

  isTokenRequest(request: HttpRequest): boolean {
    return this.#tokenCloudOf(request) !== undefined;
  }

  /** Waits for the writes that are still on their way, as after a command that was killed. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#unanswered);
  }

  /** `routes` answer requests of this phase in place of the responder. */
  enter(phase: Phase, routes: readonly InterceptRoute[] = []): void {
    if (this.phases.at(-1)?.phase !== phase) this.phases.push({ phase, at: Date.now() });
    this.#phase = phase;
    this.fault = undefined;
    this.ownErrors = [];
    this.responder.enter(phase);
    const passOn: Handler = (request) => this.#answerAndKeep(request);
    this.#answer =
      routes.length === 0
        ? passOn
        : withRoutes(
            routes.map((route) => this.#keeping(route)),
            passOn,
          );
  }

  /** Throws the fault, or a failure that names the writes that should have come by the end of this phase. */
  checkPhase(): void {
    if (this.fault) throw this.fault;
    this.responder.checkComplete?.(this.#phase);
  }

  readonly handle = async (request: HttpRequest, proxyCertificate?: () => Promise<string>): Promise<HttpResponse> => {
    this.scrubber.learnRequest(this.rulesOf(request).translation.readableRequest(request));
    const tokenCloud = this.#tokenCloudOf(request);
    const response = await (tokenCloud ? this.#answerToken(request, tokenCloud) : this.#answer(request));
    const ownError = response.headers[OWN_ERROR_HEADER] && stringAt(parseJson(response.body), 'error', 'message');
    if (ownError) this.ownErrors.push(ownError);
    return proxyCertificate ? withProxyTrusted({ request, response }, proxyCertificate, this.scrubber) : response;
  };

  readonly onError = (error: unknown): void => {
    // The provider hung up, as it does when its command is cut short.
    if (codeOf(error) === 'ECONNRESET') return;
    this.fault ??= asFault(error);
    this.onFault?.();
  };

  readonly tunnel = async (host: string, port: number): Promise<Duplex | undefined> => {
    const request = { method: 'POST', url: `https://${host}/`, headers: {}, body: Buffer.alloc(0) };
    if (this.isTokenRequest(request)) return this.responder.tunnel?.(host, port);
    const cause = `the provider asked for ${host}, for which the endpoint route has no override`;
    this.onError(new TestFailure('refused', `${cause}. Run this test on Linux, with --route proxy.`));
    return undefined;
  };

  async #answerToken(request: HttpRequest, cloud: Cloud): Promise<HttpResponse> {
    const isForMetadata = new URL(request.url).hostname === METADATA_HOST;
    return isForMetadata ? cloud.answerTokenRequest(request) : this.responder.answerToken(request, cloud);
  }

  #keeping(route: InterceptRoute): InterceptRoute {
    const answer = (request: HttpRequest): HttpResponse => {
      const response = route.answer(request);
      const now = Date.now();
      const call = { phase: this.#phase, request, response, sentAt: now, answeredAt: now, isIntercepted: true };
      this.calls.push(call);
      this.onAnswer?.(call);
      return response;
    };
    return { ...route, answer };
  }

  async #answerAndKeep(request: HttpRequest): Promise<HttpResponse> {
    const rules = this.rulesOf(request);
    const call: Call = { phase: this.#phase, request: rules.translation.readableRequest(request), sentAt: Date.now() };
    this.calls.push(call);
    const askedAt = this.#tick();
    const answer = this.responder.answer(request);
    if (!rules.isRead(request)) this.#unanswered.add(answer);
    try {
      call.response = rules.translation.readableResponse({ request, response: await answer });
    } catch (error) {
      call.isAnswerUnreadable = error instanceof UnansweredFailure;
      call.isFault = true;
      call.response = errorResponse(400, this.fault ? LATER_FAULT_ANSWER : FAULT_ANSWER);
      if (call.phase === this.#phase) this.onError(error);
      return call.response;
    } finally {
      call.answeredAt = Date.now();
      this.#unanswered.delete(answer);
      this.onAnswer?.(call);
    }
    const at = rules.isRead(request) && !rules.isPoll(request) ? askedAt : this.#tick();
    // An answer that outlived its step belongs to a command that was cut short.
    if (call.phase === this.#phase) this.#answered.push({ ...call, response: call.response, at });
    return answer;
  }

  #tick(): number {
    this.#clock += 1;
    return this.#clock;
  }
}
