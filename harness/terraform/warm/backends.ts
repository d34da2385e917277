// The provider processes behind one relay.
//
// Terraform opens a connection for each `provider` block, and expects a process behind each. A process holds only the
// configuration that came last, so each configuration that is in use gets one of its own. Where no more can be had, as
// in a Go test that serves its provider itself, the configurations take turns.
import { type ClientHttp2Session, connect } from 'node:http2';
import { connect as connectSocket } from 'node:net';
import { ignoreError, SETTINGS, startCall, WINDOW_BYTES } from './grpc.ts';
import { ConfigurationTurns } from './turns.ts';

/** Each takes about 200 MB. */
const MOST_PROCESSES = 8;
const PRINTED_OUTPUT = '/plugin.GRPCStdio/StreamStdio';

export interface Backend {
  session: Promise<ClientHttp2Session>;
  turns: ConfigurationTurns;
  /** The one that it was last chosen for. */
  configuration?: Buffer;
  /** Terraform's connections that have configured it, and are still open. */
  users: Set<object>;
}

export function connectToProvider(socket: string): ClientHttp2Session {
  const session = connect('http://localhost', { createConnection: () => connectSocket(socket), settings: SETTINGS });
  session.on('error', ignoreError);
  session.once('connect', () => {
    // Node emits this event also where the relay was closed while it was connecting.
    if (!session.destroyed) session.setLocalWindowSize(WINDOW_BYTES);
  });
  // A provider that prints would stop once its pipe was full.
  startCall(session, PRINTED_OUTPUT, Buffer.alloc(0)).on('error', ignoreError).resume();
  return session;
}

const backendOf = (session: Promise<ClientHttp2Session>): Backend => ({
  session,
  turns: new ConfigurationTurns(),
  users: new Set(),
});

export class Backends {
  /** It also serves the connections that have not configured anything. */
  readonly first: Backend;
  readonly #all: Backend[];
  readonly #startAnother: (() => Promise<ClientHttp2Session>) | undefined;

  constructor(first: ClientHttp2Session, startAnother?: () => Promise<ClientHttp2Session>) {
    this.first = backendOf(Promise.resolve(first));
    this.#all = [this.first];
    this.#startAnother = startAnother;
  }

  /** It is the connection's until `release`. */
  choose(configuration: Buffer, connection: object): Backend {
    const backend =
      this.#all.find((it) => it.configuration?.equals(configuration)) ??
      this.#all.find(({ users }) => users.size === 0) ??
      this.#add() ??
      this.first;
    backend.configuration = configuration;
    backend.users.add(connection);
    return backend;
  }

  release(connection: object): void {
    for (const { users } of this.#all) users.delete(connection);
  }

  /** Starts now what `choose` would start later. */
  reserve(count: number): void {
    while (this.#all.length < count) if (this.#add() === undefined) return;
  }

  close(): void {
    for (const { session } of this.#all) session.then((it) => it.destroy(), ignoreError);
  }

  #add(): Backend | undefined {
    if (this.#startAnother === undefined || this.#all.length >= MOST_PROCESSES) return undefined;
    const backend = backendOf(this.#startAnother());
    // The call that waits for it reports the failure.
    backend.session.catch(ignoreError);
    this.#all.push(backend);
    return backend;
  }
}
