// Polly writes the HAR and serves the replay. It sees only scrubbed traffic, and tfvcr's matcher picks its entries.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type { Request as PollyRequest } from '@pollyjs/core';
import type { Har, HarEntry } from '@pollyjs/persister';
import type { HttpRequest, HttpResponse } from '../model/exchange.ts';
import type { Recorded } from './cassette.ts';

// Polly is CommonJS, and its declarations describe the exports as `require` gives them.
const require = createRequire(import.meta.url);
const { Polly } = require('@pollyjs/core') as typeof import('@pollyjs/core');
const NodeHttpAdapter = require('@pollyjs/adapter-node-http') as typeof import('@pollyjs/adapter-node-http').default;
const Persister = require('@pollyjs/persister') as typeof import('@pollyjs/persister').default;

/** Where Polly gets its answers, in place of a server and of a file, and where it leaves a recording. */
interface Backend {
  find(request: HttpRequest): Recorded | undefined;
  save?(har: Har): void;
}

const asText = (body: Buffer): { body: string; encoding: 'base64' | undefined } =>
  isUtf8(body) ? { body: body.toString(), encoding: undefined } : { body: body.toString('base64'), encoding: 'base64' };

/** Polly rewrites query strings and drops binary bodies, so the request as it was sent is passed along with Polly's copy. */
const originalOf = (request: PollyRequest): HttpRequest => (request.requestArguments as { sent: HttpRequest }).sent;

function entryFor({ response: { status, headers, body } }: Recorded): HarEntry {
  const { body: text, encoding } = asText(body);
  const pairs = Object.entries(headers).map(([name, value]) => ({ name, value }));
  return { response: { status, headers: pairs, content: { text, encoding } } } as HarEntry;
}

function startPolly(mode: 'record' | 'replay', backend: Backend) {
  /** The stock adapter patches Node's http module and allows one instance. Here requests arrive from the proxy. */
  class ProxyAdapter extends NodeHttpAdapter {
    override onConnect(): void {}
    override onDisconnect(): void {}
    override async onRequest(): Promise<void> {}
    override async onRespond(): Promise<void> {}
    override async onRequestFailed(request: PollyRequest): Promise<void> {
      // A miss is the caller's to report. Polly's own handling would reject a promise that nothing awaits.
      await this.onRequestFinished(request);
    }
    override async onFetchResponse(request: PollyRequest) {
      const { status, headers, body } = (backend.find(originalOf(request)) as Recorded).response;
      return { statusCode: status, headers, ...asText(body) };
    }
  }
  class BackendPersister extends Persister {
    static override readonly id = 'tfvcr';
    override async onFindRecording(): Promise<null> {
      return null;
    }
    override async onSaveRecording(_id: string, har: Har): Promise<void> {
      backend.save?.(har);
    }
    override async findEntry(request: PollyRequest): Promise<HarEntry | null> {
      const found = backend.find(originalOf(request));
      return found ? entryFor(found) : null;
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
    persister: BackendPersister,
    persisterOptions: { keepUnusedRequests: true, disableSortingHarEntries: true },
    recordIfMissing: false,
    recordFailedRequests: true,
    flushRequestsOnStop: true,
    logLevel: 'silent',
    matchRequestsBy: {
      method: nextId,
      url: false,
      headers: false,
      body: false,
      order: false,
    },
  });
  const send = (sent: HttpRequest): Promise<PollyRequest> =>
    (polly.adapters.get('node-http') as ProxyAdapter).handleRequest({
      url: sent.url,
      method: sent.method,
      headers: sent.headers,
      body: asText(sent.body).body,
      requestArguments: { sent },
    });
  return { polly, send };
}

/** The HAR entries of the given exchanges, in their order. */
export async function toHarEntries(entries: readonly Recorded[]): Promise<HarEntry[]> {
  const answers = new Map(entries.map((entry) => [entry.request, entry]));
  let saved: HarEntry[] = [];
  const { polly, send } = startPolly('record', {
    find: (request) => answers.get(request),
    save(har) {
      saved = har.log.entries;
    },
  });
  for (const { request } of entries) await send(request);
  await polly.stop();
  if (saved.length !== entries.length) throw new Error(`Polly kept ${saved.length} of ${entries.length} requests`);
  return saved;
}

export interface Player {
  /** Undefined is a miss. */
  play(request: HttpRequest): Promise<HttpResponse | undefined>;
  stop(): Promise<void>;
}

export function startPlayer(find: (request: HttpRequest) => Recorded | undefined): Player {
  const { polly, send } = startPolly('replay', { find });
  return {
    async play(request) {
      const { didRespond, response } = await send(request);
      if (!didRespond || !response) return undefined;
      const body = Buffer.from(response.body ?? '', response.encoding === 'base64' ? 'base64' : 'utf8');
      return { status: response.statusCode, headers: { ...response.headers } as HttpResponse['headers'], body };
    },
    stop: () => polly.stop(),
  };
}
