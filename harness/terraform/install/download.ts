// HTTP downloads through the user's proxy, with progress and a few retries.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { type Environment, outboundProxies } from '../../model/environment.ts';
import { codeOf, messageOf } from '../../model/errors.ts';
import type { Progress } from './release.ts';

const ATTEMPTS = 3;
const SILENCE_MS = 60_000;
const PROGRESS_LINES = 5;
/** For a download of unknown size. */
const BYTES_PER_PROGRESS_LINE = 10e6;

/** A client error other than a rate limit would only be repeated. */
const isPermanentRefusal = (status: number): boolean => status >= 400 && status < 500 && status !== 429;

export interface Downloader {
  text(url: string): Promise<string>;
  save(url: string, file: string): Promise<void>;
  close(): Promise<void>;
}

export function createDownloader(env: Environment, progress: Progress): Downloader {
  const dispatcher = new EnvHttpProxyAgent({
    ...outboundProxies(env),
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
  });

  async function get<T>(address: string, read: (response: Response) => Promise<T>): Promise<T> {
    const { url, headers } = splitLogin(address);
    for (let attempt = 1; ; attempt++) {
      let status = 0;
      try {
        const response = await fetch(url, { dispatcher, headers });
        status = response.status;
        if (response.ok) return await read(response);
        throw new Error(status === 404 ? 'there is no such release (404)' : `the answer is ${status}`);
      } catch (error) {
        if (codeOf(error) === 'ENOSPC') throw error;
        const failure = `${url}: ${messageOf(rootCause(error))}`;
        if (attempt === ATTEMPTS || isPermanentRefusal(status)) throw new Error(failure);
        progress(`  ${failure}; trying again`);
        await sleep(250 * attempt);
      }
    }
  }

  return {
    text: (url) => get(url, (response) => response.text()),
    save: (url, file) => get(url, (response) => pipeline(withProgress(response, progress), createWriteStream(file))),
    close: () => dispatcher.destroy(),
  };
}

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** Moves a mirror's `user:password@` from the URL into a header, so that no message shows it. */
function splitLogin(address: string): { url: string; headers: Record<string, string> } {
  const url = new URL(address);
  const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  return {
    url: `${url.origin}${url.pathname}${url.search}`,
    headers: url.username ? { authorization: `Basic ${login}` } : {},
  };
}

/** Passes the body's chunks on, and reports how much has arrived. */
async function* withProgress(response: Response, progress: Progress): AsyncGenerator<Uint8Array> {
  const total = Number(response.headers.get('content-length'));
  const step = total > 0 ? total / PROGRESS_LINES : BYTES_PER_PROGRESS_LINE;
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  let received = 0;
  for await (const chunk of response.body ?? []) {
    const stepsBefore = Math.floor(received / step);
    received += chunk.length;
    if (Math.floor(received / step) > stepsBefore) {
      progress(`  ${megabytes(received)}${total > 0 ? ` of ${megabytes(total)}` : ''} MB`);
    }
    yield chunk;
  }
}
