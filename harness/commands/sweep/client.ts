// The sweep's own calls to a cloud: reads that are retried, and deletions that are followed to their end.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from '../../model/cloud.ts';
import { type Exchange, type Handler, type HttpResponse, isSuccess } from '../../model/exchange.ts';
import type { SweepRules } from '../../model/sweep.ts';
import { isJsonObject, type Json, parseJson, stringAt } from '../../text/json.ts';

export type SweepableCloud = Cloud & { sweep: SweepRules };

/** With the pauses below, a little over a minute: enough for a quota that is counted by the minute. */
const ATTEMPTS = 12;
/** A retry is reported the first time, and then at every sixth attempt. */
const ATTEMPTS_PER_REPORT = 6;
const pauseBefore = (attempt: number): number => Math.min(125 * 2 ** attempt, 10_000);

export interface ClientOptions {
  cloud: SweepableCloud;
  /** Sends a request to the cloud, with the user's credentials added. */
  send: Handler;
  /** The time limit of each deletion. */
  timeoutMs: number;
  progress(line: string): void;
  pause?(ms: number): Promise<void>;
}

export class SweepClient {
  readonly #options: Required<ClientOptions>;

  constructor(options: ClientOptions) {
    this.#options = { pause: sleep, ...options };
  }

  async read(url: string): Promise<Json> {
    const { response } = await this.#call('GET', url);
    const json = parseJson(response.body);
    if (!isSuccess(response)) throw refusal(response);
    // A sign-in page must not pass for an empty list.
    if (!isJsonObject(json)) throw new Error('the answer is not a JSON object');
    return json;
  }

  /** Returns only once a read says that the resource is gone. What it holds is deleted first. */
  async delete(url: string): Promise<void> {
    const { cloud, timeoutMs, pause, progress } = this.#options;
    for (const content of await this.#contentsOf(url)) await this.delete(content);
    const deadline = Date.now() + timeoutMs;
    let exchange = await this.#call('DELETE', url, deadline);
    const isDeleteAccepted = isSuccess(exchange.response);
    for (let poll = 0; !cloud.isGone(exchange.response, { isDeleteAccepted: false }); poll++) {
      if (!isSuccess(exchange.response)) throw refusal(exchange.response);
      const deletion = cloud.sweep.deletionIn(exchange);
      if (deletion.state === 'failed') throw new Error(deletion.message);
      if (deletion.state === 'done') break;
      if (Date.now() > deadline) throw new Error('its deletion had not ended at the time limit');
      if (poll > 0) {
        progress(`Waiting for ${cloud.describeWait(exchange) ?? url}`);
        await pause(pauseBefore(poll));
      }
      exchange = await this.#call('GET', deletion.pollUrl);
    }
    await this.#confirmGone(url, isDeleteAccepted);
  }

  /** Where they cannot be listed, the deletion of the resource itself says why. */
  async #contentsOf(url: string): Promise<string[]> {
    const contents = this.#options.cloud.sweep.contentsOf?.(url, (it) => this.read(it));
    return (await contents?.catch(() => [])) ?? [];
  }

  async #confirmGone(url: string, isDeleteAccepted: boolean): Promise<void> {
    // Some APIs go on showing a deleted resource for a while.
    for (let attempt = 1; ; attempt++) {
      const { response } = await this.#call('GET', url);
      if (this.#options.cloud.isGone(response, { isDeleteAccepted })) return;
      if (!isSuccess(response)) throw new Error(`could not confirm that it is gone: ${refusal(response).message}`);
      if (attempt === ATTEMPTS) throw new Error('it is still there after its deletion');
      await this.#options.pause(pauseBefore(attempt));
    }
  }

  /** A busy resource is waited for until `busyUntil`, since the operation of a killed run may still be running. */
  async #call(method: string, url: string, busyUntil = 0): Promise<Exchange> {
    const { cloud, send, pause, progress } = this.#options;
    const request = { method, url, headers: {}, body: Buffer.alloc(0) };
    if (!url.startsWith('https://') || !cloud.ownsHost(new URL(url).hostname)) {
      throw new Error(`the cloud pointed to ${url}, which must not be sent credentials`);
    }
    for (let attempt = 1; ; attempt++) {
      const response = await send(request);
      const exchange = { request, response };
      if (isSuccess(response) || !cloud.traffic.isTransient(exchange)) return exchange;
      // A network that is in use is refused in the same way, but waiting would not free it.
      const isBusy = busyUntil > 0 && response.status < 500 && /\boperation/i.test(response.body.toString());
      const givesUp = isBusy ? Date.now() > busyUntil : attempt >= ATTEMPTS;
      if (givesUp) return exchange;
      if (attempt % ATTEMPTS_PER_REPORT === 1) progress(`Retrying ${method} ${url}: ${refusal(response).message}`);
      await pause(pauseBefore(attempt));
    }
  }
}

function refusal({ status, body }: HttpResponse): Error {
  const message = stringAt(parseJson(body), 'error', 'message') ?? body.toString().slice(0, 200);
  return new Error(`${status} ${message}`.trim());
}
