// Just enough of gRPC over HTTP/2 to make a call, answer one, or pass one on. A message is protobuf.
import type {
  ClientHttp2Session,
  ClientHttp2Stream,
  Http2Stream,
  IncomingHttpHeaders,
  ServerHttp2Stream,
} from 'node:http2';
import { finished } from 'node:stream/promises';
import { makeRoomFor } from '../../text/large.ts';

/** A frame starts with a byte that says whether it is compressed, and four that give the message's length. */
const FRAME_HEADER_BYTES = 5;
const FRAME_LENGTH_OFFSET = 1;
const CONTENT_TYPE = { 'content-type': 'application/grpc' };

/** A large provider's schema fits in one window of this size, so it is sent without a pause. */
export const WINDOW_BYTES = 16 * 2 ** 20;
export const SETTINGS = { initialWindowSize: WINDOW_BYTES };

/** A broken connection also breaks its calls, and Terraform reports those. */
export function ignoreError(): void {}

/** How a call ended: `grpc-status`, and for a failure `grpc-message`. */
export type Status = IncomingHttpHeaders;

export const OK: Status = { 'grpc-status': '0' };
/** The status of a call that ended without giving one. */
const UNAVAILABLE: Status = { 'grpc-status': '14' };

export const isOk = (status: Status): boolean => status['grpc-status'] === OK['grpc-status'];

/** A status comes in the trailers, or in the headers of an answer that has nothing else. */
function statusIn(headers: IncomingHttpHeaders): Status | undefined {
  if (!('grpc-status' in headers)) return undefined;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('grpc-')));
}

/** Ends a stream with a message. The header is written apart, since joining the two would copy a large message. */
function endWith(stream: Http2Stream, message: Buffer): void {
  const header = Buffer.alloc(FRAME_HEADER_BYTES);
  header.writeUInt32BE(message.length, FRAME_LENGTH_OFFSET);
  stream.write(header);
  stream.end(message);
}

/** It empties `chunks`, so that they can be freed. */
function unframe(chunks: Buffer[]): Buffer {
  const message = Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES);
  chunks.length = 0;
  makeRoomFor(message);
  return message;
}

export function startCall(server: ClientHttp2Session, path: string, request: Buffer): ClientHttp2Stream {
  const stream = server.request({ ':method': 'POST', ':path': path, te: 'trailers', ...CONTENT_TYPE });
  endWith(stream, request);
  return stream;
}

export async function call(
  server: ClientHttp2Session,
  path: string,
  request: Buffer,
): Promise<{ status: Status; message: Buffer }> {
  const stream = startCall(server, path, request);
  let status = UNAVAILABLE;
  const noteStatus = (headers: IncomingHttpHeaders): void => {
    status = statusIn(headers) ?? status;
  };
  stream.on('response', noteStatus);
  stream.on('trailers', noteStatus);
  const message = unframe(await stream.toArray());
  return { status, message };
}

export async function readRequest(stream: ServerHttp2Stream): Promise<Buffer> {
  // Iterating over the stream would close it before it is answered.
  const chunks: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => chunks.push(chunk));
  await finished(stream, { writable: false });
  return unframe(chunks);
}

/** The message is sent only with the status OK. */
export function reply(stream: ServerHttp2Stream, status: Status, message: Buffer = Buffer.alloc(0)): void {
  if (stream.destroyed) return;
  stream.respond({ ':status': 200, ...CONTENT_TYPE }, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers(status));
  if (isOk(status)) endWith(stream, message);
  else stream.end();
}

/** Joins a caller's stream to a new one to the server, so that streamed calls work too. If one breaks, so does the other. */
export async function passOn(
  server: ClientHttp2Session,
  caller: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
): Promise<void> {
  if (caller.destroyed) return;
  const stream = server.request(headers);
  let trailers = UNAVAILABLE;
  stream.on('trailers', (given: IncomingHttpHeaders) => {
    trailers = given;
  });
  stream.on('response', (given) => {
    if (caller.destroyed) return;
    const earlyStatus = statusIn(given);
    if (earlyStatus) return reply(caller, earlyStatus);
    caller.respond(given, { waitForTrailers: true });
    caller.once('wantTrailers', () => caller.sendTrailers(trailers));
    stream.pipe(caller);
  });
  stream.on('error', () => caller.destroy());
  stream.on('close', () => {
    if (!caller.headersSent) caller.destroy();
  });
  caller.on('close', () => stream.destroy());
  caller.pipe(stream);
  await new Promise((closed) => caller.once('close', closed));
}
