// Passes Terraform's gRPC calls on to a running provider, but answers for its schema with only the types in use.
import { once } from 'node:events';
import {
  type ClientHttp2Session,
  connect,
  createServer,
  type IncomingHttpHeaders,
  type ServerHttp2Session,
  type ServerHttp2Stream,
} from 'node:http2';
import { connect as connectSocket } from 'node:net';
import { type Field, fieldsOf, frame, keyOfEntry, unframe } from './protobuf.ts';

/**
 * The calls whose answer depends on nothing but the request, and which of its fields are maps by type name.
 * To check its own configuration, an SDK provider validates every one of its resources again.
 */
const REMEMBERED_CALLS: Record<string, readonly number[]> = {
  GetSchema: [2, 3, 8, 9, 11],
  GetProviderSchema: [2, 3, 8, 9, 11],
  GetResourceIdentitySchemas: [1],
  PrepareProviderConfig: [],
  ValidateProviderConfig: [],
};

const GRPC = { 'content-type': 'application/grpc' };
const OK = { 'grpc-status': '0' };
const WINDOW_BYTES = 16 * 2 ** 20;

interface Answer {
  trailers: IncomingHttpHeaders;
  fields: (Field & { type?: string })[];
}

/** Gives the answer to an apply: `ask` gets the provider's own. Both are protobuf messages. */
export type ApplyHook = (request: Buffer, ask: () => Promise<Buffer>) => Promise<Buffer>;

export interface Relay {
  /** Type names, among any other words. Until this is called, Terraform sees every type. */
  showOnly(words: ReadonlySet<string>): void;
  close(): void;
}

function reply(stream: ServerHttp2Stream, body: Buffer | undefined, trailers: IncomingHttpHeaders): void {
  if (stream.destroyed) return;
  stream.respond({ ':status': 200, ...GRPC }, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers(trailers)).end(body);
}

const statusIn = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('grpc-')));

async function ask(provider: ClientHttp2Session, path: string, body: Buffer, maps: readonly number[]): Promise<Answer> {
  const call = provider.request({ ':method': 'POST', ':path': path, te: 'trailers', ...GRPC }).end(body);
  let trailers: IncomingHttpHeaders = { 'grpc-status': '14' };
  for (const event of ['response', 'trailers']) {
    call.on(event, (headers: IncomingHttpHeaders) => {
      if ('grpc-status' in headers) trailers = statusIn(headers);
    });
  }
  const fields = fieldsOf(unframe(Buffer.concat(await call.toArray())));
  return { trailers, fields: fields.map((it) => (maps.includes(it.number) ? { ...it, type: keyOfEntry(it) } : it)) };
}

/** Iterating over the stream would close it before it is answered. */
async function readRequest(stream: ServerHttp2Stream): Promise<Buffer> {
  const chunks: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => chunks.push(chunk));
  await once(stream, 'end');
  return Buffer.concat(chunks);
}

async function serveApply(
  provider: ClientHttp2Session,
  stream: ServerHttp2Stream,
  path: string,
  onApply: ApplyHook,
): Promise<void> {
  const body = await readRequest(stream);
  const message = await onApply(unframe(body), async () => {
    const { fields, trailers } = await ask(provider, path, body, []);
    if (trailers['grpc-status'] !== '0') throw new Error(String(trailers['grpc-message']));
    return unframe(frame(fields));
  });
  reply(stream, frame(fieldsOf(message)), OK);
}

function passOn(provider: ClientHttp2Session, stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void {
  const call = provider.request(headers);
  let trailers: IncomingHttpHeaders = { 'grpc-status': '14' };
  call.on('trailers', (given: IncomingHttpHeaders) => {
    trailers = given;
  });
  call.on('response', (given) => {
    if (stream.destroyed) return;
    if ('grpc-status' in given) return reply(stream, undefined, statusIn(given));
    stream.respond(given, { waitForTrailers: true });
    call.pipe(stream.once('wantTrailers', () => stream.sendTrailers(trailers)));
  });
  call.on('error', () => stream.destroy()).on('close', () => stream.headersSent || stream.destroy());
  stream.on('close', () => call.destroy()).pipe(call);
}

export async function startRelay(socketPath: string, providerSocket: string, onApply?: ApplyHook): Promise<Relay> {
  const settings = { initialWindowSize: WINDOW_BYTES };
  const provider = connect('http://localhost', { createConnection: () => connectSocket(providerSocket), settings });
  provider.on('error', () => {}).once('connect', () => provider.setLocalWindowSize(WINDOW_BYTES));
  const answers = new Map<string, Promise<Answer>>();
  const sessions = new Set<ServerHttp2Session>();
  let shown: ReadonlySet<string> | undefined;

  async function serve(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    const path = headers[':path'] ?? '';
    const maps = REMEMBERED_CALLS[path.slice(path.lastIndexOf('/') + 1)];
    // The provider is tfvcr's to stop, not Terraform's.
    if (path === '/plugin.GRPCController/Shutdown') return reply(stream.resume(), frame([]), OK);
    if (onApply && path.endsWith('/ApplyResourceChange')) return serveApply(provider, stream, path, onApply);
    if (maps === undefined) return passOn(provider, stream, headers);
    const body = await readRequest(stream);
    const key = `${path} ${body.toString('base64')}`;
    const answer = answers.get(key) ?? ask(provider, path, body, maps);
    answers.set(key, answer);
    const { fields, trailers } = await answer;
    const kept = fields.filter(({ type }) => type === undefined || (shown?.has(type) ?? true));
    reply(stream, trailers['grpc-status'] === '0' ? frame(kept) : undefined, trailers);
  }

  const server = createServer({ settings })
    .on('session', (session) => {
      sessions.add(session.on('close', () => sessions.delete(session)).on('error', () => {}));
    })
    .on('stream', (stream, headers) => {
      stream.on('error', () => {});
      serve(stream, headers).catch(() => stream.destroy());
    });
  await once(server.listen(socketPath), 'listening');
  return {
    showOnly(words) {
      shown = words;
    },
    close() {
      for (const session of [provider, ...sessions]) session.destroy();
      server.close();
    },
  };
}
