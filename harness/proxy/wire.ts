// Converts between Node's streamed HTTP messages and tfvcr's, whose bodies are whole and decompressed.
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Headers, HttpResponse } from '../model/exchange.ts';

export const MAX_BODY_BYTES = 32 * 2 ** 20;

export class BodyTooLargeError extends Error {
  constructor() {
    super(`a body is larger than the limit of ${MAX_BODY_BYTES / 2 ** 20} MiB`);
  }
}

/** Headers that describe one connection or one encoding of the body, and so are not passed on. */
const PER_CONNECTION =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|upgrade|expect|transfer-encoding|accept-encoding|content-(length|encoding))$/;

export async function readMessage(
  stream: Readable,
  raw: IncomingHttpHeaders,
): Promise<{ headers: Headers; body: Buffer }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new BodyTooLargeError();
    chunks.push(chunk);
  }
  const headers = Object.entries(raw)
    .filter(([name, value]) => value !== undefined && !PER_CONNECTION.test(name))
    .map(([name, value]) => [name, [value].flat().join(', ')]);
  return { headers: Object.fromEntries(headers), body: decompress(Buffer.concat(chunks), raw['content-encoding']) };
}

function decompress(body: Buffer, encoding: string | undefined): Buffer {
  if (body.length === 0 || encoding === undefined || encoding === 'identity') return body;
  try {
    return (encoding === 'br' ? brotliDecompressSync : unzipSync)(body, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? new BodyTooLargeError() : error;
  }
}

export function sendResponse(out: ServerResponse, { status, headers, body }: HttpResponse): void {
  out.writeHead(status, { ...headers, 'content-length': body.length }).end(body);
}
