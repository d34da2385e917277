// Protobuf messages, and a gRPC client and server on Unix sockets. They share no code with the relay that they test.
import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import { connect as connectSocket } from 'node:net';

const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);

/** A length-delimited field, whose contents are the given texts and fields. */
export function field(number, ...contents) {
  const payload = Buffer.concat(contents.map((it) => Buffer.from(it)));
  return Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(payload.length)]), payload]);
}

export function framed(message) {
  const header = Buffer.alloc(5);
  header.writeUInt32BE(Buffer.byteLength(message), 1);
  return Buffer.concat([header, Buffer.from(message)]);
}

export function connectTo(t, socket) {
  const session = connect('http://localhost', { createConnection: () => connectSocket(socket) });
  session.on('error', () => {});
  t.teardown(() => session.destroy());
  return session;
}

export const openCall = (session, path) =>
  session.request({ ':method': 'POST', ':path': path, te: 'trailers', 'content-type': 'application/grpc' });

/** The headers, bytes and trailers that came back before the call closed, and its `status` if it gave one. */
export function outcomeOf(call) {
  const outcome = { headers: {}, trailers: {} };
  const chunks = [];
  call.on('response', (headers) => Object.assign(outcome.headers, headers));
  call.on('trailers', (trailers) => Object.assign(outcome.trailers, trailers));
  call.on('data', (chunk) => chunks.push(chunk));
  call.on('error', () => {});
  return new Promise((resolve) => {
    call.on('close', () =>
      resolve({ ...outcome, status: outcome.trailers['grpc-status'], body: Buffer.concat(chunks) }),
    );
  });
}

export const callWith = (session, path, message = '') => outcomeOf(openCall(session, path).end(framed(message)));

/** Ends a call on the server's side. Without a message the status goes into the headers, as Go's server does it. */
export function answer(stream, message, status = { 'grpc-status': '0' }) {
  const headers = { ':status': 200, 'content-type': 'application/grpc' };
  if (message === undefined) return stream.respond({ ...headers, ...status }, { endStream: true });
  stream.respond(headers, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers(status));
  stream.end(framed(message));
}

/**
 * Calls `serve(stream, call)` when a request is whole. `calls` has the headers and the bytes of each.
 * `printing` gives the stream for what a plugin prints, which is no call.
 */
export async function startServer(t, socket, serve) {
  const calls = [];
  const sessions = [];
  const server = createServer();
  const printing = once(server, 'printing').then(([stream]) => stream);
  server.on('session', (session) => sessions.push(session));
  server.on('stream', (stream, headers) => {
    const chunks = [];
    stream.on('error', () => {});
    if (headers[':path'].endsWith('/StreamStdio')) return server.emit('printing', stream);
    stream.on('data', (chunk) => chunks.push(chunk));
    stream.on('end', () => {
      calls.push({ headers, body: Buffer.concat(chunks) });
      serve(stream, calls.at(-1));
    });
  });
  const stop = () => {
    for (const session of sessions) session.destroy();
    server.close();
  };
  t.teardown(stop);
  await once(server.listen(socket), 'listening');
  return { calls, sessions, printing, stop };
}

/** A field that is true. */
export const flag = (number) => Buffer.from([...varint(number * 8), 1]);
