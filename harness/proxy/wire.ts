// Converts between Node's streamed HTTP messages and tfvcr's, whose bodies are whole and decompressed.
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Headers, HttpResponse } from '../model/exchange.ts';
import { sharedBytes } from '../text/large.ts';

export const MAX_BODY_BYTES = 32 * 2 ** 20;

export class BodyTooLargeError extends Error {
  constructor() {
    super(`a body is larger than the limit of ${MAX_BODY_BYTES / 2 ** 20} MiB`);
  }
}

/** Headers that describe one connection, and so are not passed on. */
const PER_CONNECTION = /^(host|connection|keep-alive|proxy-.*|te|trailer|upgrade|expect|transfer-encoding)$/;

const DECOMPRESSORS = new Map([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

/** A body in an encoding that is not known here, such as `aws-chunked`, stays as it is and keeps its header. */
export async function readMessage(
  stream: Readable,
  raw: IncomingHttpHeaders,
): Promise<{ headers: Headers; body: Buffer }> {
  const body = await readBody(stream);
  const pairs = Object.entries(raw).filter(([name, value]) => value !== undefined && !PER_CONNECTION.test(name));
  const headers: Headers = Object.fromEntries(pairs.map(([name, value]) => [name, [value].flat().join(', ')]));
  // A client that asks for no compression may have signed that header.
  if (headers['accept-encoding'] !== 'identity') delete headers['accept-encoding'];
  // The answer to a HEAD gives the length of a body that it does not have.
  if (body.length > 0 || headers['content-length'] === '0') delete headers['content-length'];

  const decompress = DECOMPRESSORS.get(headers['content-encoding']?.toLowerCase() ?? '');
  if (decompress === undefined || body.length === 0) return { headers, body };
  delete headers['content-encoding'];
  try {
    return { headers, body: sharedBytes(decompress(body, { maxOutputLength: MAX_BODY_BYTES })) };
  } catch (error) {
    throw error instanceof RangeError ? new BodyTooLargeError() : error;
  }
}

async function readBody(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new BodyTooLargeError();
    chunks.push(chunk);
  }
  return sharedBytes(Buffer.concat(chunks));
}

export function sendResponse(out: ServerResponse, { status, headers, body }: HttpResponse): void {
  const length = (out.req.method === 'HEAD' && headers['content-length']) || body.length;
  out.writeHead(status, { ...headers, 'content-length': length }).end(body);
}
