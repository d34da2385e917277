// All that Polly does: it writes HAR entries, serves a replay, and routes the requests that a step intercepts.
// It sees requests only from the proxy, and tfvcr's matcher picks its entries.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type { Request as PollyRequest } from '@pollyjs/core';
import type { Har, HarEntry } from '@pollyjs/persister';
import type { Handler, HttpRequest, HttpResponse } from '../model/exchange.ts';
import { isLarge } from '../text/large.ts';
import type { Recorded } from './cassette.ts';

// Polly is CommonJS, and its declarations describe the exports as `require` gives them.
const require = createRequire(import.meta.url);
const { Polly } = require('@pollyjs/core') as typeof import('@pollyjs/core');
const NodeHttpAdapter = require('@pollyjs/adapter-node-http') as typeof import('@pollyjs/adapter-node-http').default;
const Persister = require('@pollyjs/persister') as typeof import('@pollyjs/persister').default;

/** Travels with Polly's copy of a request. Polly rewrites query strings, drops binary bodies, and swallows errors. */
interface Passenger {
  sent: HttpRequest;
  /** Polly keeps a copy of every body until it stops, so a large one travels only here. */
  largeAnswer?: Buffer;
  error?: unknown;
}

const passengerOf = (request: PollyRequest): Passenger =>
  (request.requestArguments as { passenger: Passenger }).passenger;

function asText(body: Buffer): { body: string; encoding: 'base64' | undefined } {
  if (isLarge(body)) return { body: '', encoding: undefined };
  return isUtf8(body)
    ? { body: body.toString(), encoding: undefined }
    : { body: body.toString('base64'), encoding: 'base64' };
}

function entryFor({ status, headers, body }: HttpResponse): HarEntry {
  const { body: text, encoding } = asText(body);
  const pairs = Object.entries(headers).map(([name, value]) => ({ name, value }));
  return { response: { status, headers: pairs, content: { text, encoding } } } as HarEntry;
}

/** `answer` stands for the server in record and passthrough mode, and for the search of a recording in replay. */
function startPolly(mode: 'record' | 'replay' | 'passthrough', answer: Handler, save?: (har: Har) => void) {
  async function answerTo(request: PollyRequest): Promise<HttpResponse> {
    const passenger = passengerOf(request);
    const response = await answer(passenger.sent);
    if (isLarge(response.body)) passenger.largeAnswer = response.body;
    return response;
  }
  /** The stock adapter patches Node's http module and allows one instance. Here requests arrive from the proxy. */
  class ProxyAdapter extends NodeHttpAdapter {
    override onConnect(): void {}
    override onDisconnect(): void {}
    override async onRequest(): Promise<void> {}
    override async onRespond(): Promise<void> {}
    override async onRequestFailed(request: PollyRequest, error?: unknown): Promise<void> {
      // The error is the caller's to report. Polly's own handling would reject a promise that nothing awaits.
      passengerOf(request).error = error;
      await this.onRequestFinished(request);
    }
    override async onFetchResponse(request: PollyRequest) {
      const { status, headers, body } = await answerTo(request);
      return { statusCode: status, headers, ...asText(body) };
    }
  }
  class MatchingPersister extends Persister {
    static override readonly id = 'tfvcr';
    override async onFindRecording(): Promise<null> {
      return null;
    }
    override async onSaveRecording(_id: string, har: Har): Promise<void> {
      save?.(har);
    }
    override async findEntry(request: PollyRequest): Promise<HarEntry> {
      return entryFor(await answerTo(request));
    }
  }
  let requestCount = 0;
  // Polly keeps one entry for each id, so every recorded request gets its own. In replay `findEntry` needs none.
  const nextId = (): string => {
    if (mode === 'record') requestCount += 1;
    return String(requestCount);
  };
  const polly = new Polly('tfvcr', {
    mode,
    adapters: [ProxyAdapter],
    persister: MatchingPersister,
    persisterOptions: { keepUnusedRequests: true, disableSortingHarEntries: true },
    recordIfMissing: false,
    recordFailedRequests: true,
    flushRequestsOnStop: true,
    logLevel: 'silent',
    matchRequestsBy: { method: nextId, url: false, headers: false, body: false, order: false },
  });

  const send: Handler = async (sent) => {
    const passenger: Passenger = { sent };
    const { url, method, headers, body } = sent;
    const adapter = polly.adapters.get('node-http') as ProxyAdapter;
    const { response } = await adapter.handleRequest({
      url,
      method,
      headers,
      body: asText(body).body,
      requestArguments: { passenger },
    });
    if (passenger.error !== undefined || !response) throw passenger.error;
    return {
      status: response.statusCode,
      headers: { ...response.headers } as HttpResponse['headers'],
      body:
        passenger.largeAnswer ?? Buffer.from(response.body ?? '', response.encoding === 'base64' ? 'base64' : 'utf8'),
    };
  };
  return { polly, send };
}

/** The HAR entries of the given exchanges, in their order. */
export async function toHarEntries(entries: readonly Recorded[]): Promise<HarEntry[]> {
  let saved: HarEntry[] = [];
  const answers = entries.map(({ response }) => response).reverse();
  const { polly, send } = startPolly(
    'record',
    async () => answers.pop() as HttpResponse,
    (har) => {
      saved = har.log.entries;
    },
  );
  for (const { request } of entries) await send(request);
  await polly.stop();
  if (saved.length !== entries.length) throw new Error(`Polly kept ${saved.length} of ${entries.length} requests`);
  return saved;
}

export interface Player {
  play: Handler;
  stop(): Promise<void>;
}

/** `find` throws at a miss, and so does `play`. */
export function startPlayer(find: Handler): Player {
  const { polly, send } = startPolly('replay', find);
  return { play: send, stop: () => polly.stop() };
}

export interface InterceptRoute {
  fits(request: HttpRequest): boolean;
  times: number;
  answer(request: HttpRequest): HttpResponse;
}

/** The first route that fits and has answers left gets a request. `passOn` gets all others. */
export function withRoutes(routes: readonly InterceptRoute[], passOn: Handler): Handler {
  const { polly, send } = startPolly('passthrough', passOn);
  for (const { fits, times, answer } of routes) {
    polly.server
      .any()
      .filter((request) => fits(passengerOf(request).sent))
      .times(times)
      .intercept((request, response, interceptor) => {
        const { status, headers, body } = answer(passengerOf(request).sent);
        response.status(status).setHeaders(headers);
        response.body = body.toString();
        interceptor.stopPropagation();
      });
  }
  return send;
}
