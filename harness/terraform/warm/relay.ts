// Passes Terraform's gRPC calls on to a running provider, but answers for its schema with only the types in use.
import { once } from 'node:events';
import {
  type ClientHttp2Session,
  createServer,
  type IncomingHttpHeaders,
  type ServerHttp2Session,
  type ServerHttp2Stream,
} from 'node:http2';
import { lastSegment } from '../../text/paths.ts';
import { fieldsOf, joinFields, type ProtobufField } from '../../text/protobuf.ts';
import { type Backend, Backends, connectToProvider } from './backends.ts';
import { call, ignoreError, isOk, OK, passOn, readRequest, reply, SETTINGS, type Status } from './grpc.ts';
import { type Memory, serveOnce } from './memory.ts';
import { type ProtocolVersion, worksUnasked } from './schema.ts';
import { partsOfSchema, SCHEMA_MAPS, type SchemaPart, type TypeMaps } from './shown-types.ts';

/** The calls whose answer depends on nothing but the request, so that the provider is asked only once. */
const REMEMBERED_CALLS: Record<string, TypeMaps> = {
  GetSchema: SCHEMA_MAPS,
  GetProviderSchema: SCHEMA_MAPS,
  GetResourceIdentitySchemas: { identity_schemas: 1 },
  // These two are slow: to check its own configuration, an SDK provider validates every one of its resources again.
  PrepareProviderConfig: {},
  ValidateProviderConfig: {},
};

/** Each command of a step repeats these, with the same config and state. They are remembered until `forgetChecks`. */
const CHECKS = /^(Validate(ResourceType|Resource|DataSource|DataResource)Config|UpgradeResourceState)$/;
/** Terraform opens these on each connection: one to log what a plugin prints, and one that no provider uses. */
const IDLE_STREAMS = /^\/plugin\.(GRPCStdio|GRPCBroker)\//;
const CONFIGURE = /\.Provider\/Configure(Provider)?$/;
/** The field of that call's request that holds the `provider` block. The others differ between a plan and an apply. */
const CONFIG_FIELD = 2;
/** A stop is for the calls that are running, so it cannot wait for them. */
const NEEDS_CONFIGURATION = /\.Provider\/(?!Stop)/;

interface RememberedAnswer {
  status: Status;
  fields: SchemaPart[];
}

/** Gives the answer to an apply: `ask` gets the provider's own. Both are protobuf messages. */
export type ApplyHook = (request: Buffer, ask: () => Promise<Buffer>) => Promise<Buffer>;

/** What a provider has answered to the calls that are made only once. */
export type Answers = Map<string, Promise<RememberedAnswer>>;

export interface ProviderAddress {
  socket: string;
  protocolVersion: ProtocolVersion;
}

interface Configuration {
  path: string;
  request: Buffer;
  backend: Backend;
}

export interface RelayOptions {
  onApply?: ApplyHook;
  /** Those of an earlier instance of the same provider. */
  answers?: Answers;
  /** For a provider under a debugger, in which a breakpoint should see every check. */
  passesAllCalls?: boolean;
  /** Starts a further process of the provider, for a further configuration. */
  startAnother?(): Promise<ProviderAddress>;
}

const SCHEMA_CALLS = { 5: '/tfplugin5.Provider/GetSchema', 6: '/tfplugin6.Provider/GetProviderSchema' };

export interface Relay {
  /** The provider's answer about its schema, as Terraform will get it. */
  schema(protocolVersion: ProtocolVersion): Promise<ProtobufField[]>;
  /** Hides every type that a config of these words cannot use. Until this is called, Terraform sees every type. */
  showOnly(words: ReadonlySet<string>): void;
  /** Starts processes for this many configurations, where it can. */
  reserve(count: number): void;
  /** Call it when the config or its files may have changed. */
  forgetChecks(): void;
  /** While this is on, calls that ask for the very same plan of a resource get one answer. */
  sharePlans(isOn: boolean): void;
  close(): void;
}

async function askForAnswer(
  provider: ClientHttp2Session,
  path: string,
  request: Buffer,
  typeMaps: TypeMaps,
): Promise<RememberedAnswer> {
  const { status, message } = await call(provider, path, request);
  return { status, fields: partsOfSchema(message, typeMaps) };
}

async function serveApply(
  provider: ClientHttp2Session,
  stream: ServerHttp2Stream,
  path: string,
  onApply: ApplyHook,
): Promise<void> {
  const request = await readRequest(stream);
  const answer = await onApply(request, async () => {
    const { status, message } = await call(provider, path, request);
    if (!isOk(status)) throw new Error(String(status['grpc-message']));
    return message;
  });
  reply(stream, OK, answer);
}

export async function startRelay(
  socketPath: string,
  providerSocket: string,
  { onApply, answers = new Map(), passesAllCalls = false, startAnother }: RelayOptions = {},
): Promise<Relay> {
  const provider = connectToProvider(providerSocket);
  const backends = new Backends(provider, startAnother && (async () => introduce(await startAnother())));
  const sessions = new Set<ServerHttp2Session>();
  /** The call by which each of Terraform's connections has configured the provider. */
  const configurations = new WeakMap<object, Configuration>();
  const checks: Memory = new Map();
  let sharedPlans: Memory | undefined;
  let shownWords: ReadonlySet<string> | undefined;

  const isShown = ({ words }: SchemaPart): boolean => words.every((word) => shownWords?.has(word) ?? true);

  async function shownAnswer(path: string, request: Buffer, typeMaps: TypeMaps): Promise<RememberedAnswer> {
    const key = `${path} ${request.toString('base64')}`;
    const answer = answers.get(key) ?? askForAnswer(provider, path, request, typeMaps);
    answers.set(key, answer);
    const { status, fields } = await answer;
    return { status, fields: fields.filter(isShown) };
  }

  async function serveRemembered(stream: ServerHttp2Stream, path: string, typeMaps: TypeMaps): Promise<void> {
    const { status, fields } = await shownAnswer(path, await readRequest(stream), typeMaps);
    reply(stream, status, joinFields(fields));
  }

  /** Some providers work only once they have been asked for their schema. */
  async function introduce({ socket, protocolVersion }: ProviderAddress): Promise<ClientHttp2Session> {
    const session = connectToProvider(socket);
    if (!worksUnasked(await schema(protocolVersion)))
      await call(session, SCHEMA_CALLS[protocolVersion], Buffer.alloc(0));
    return session;
  }

  async function schema(version: ProtocolVersion): Promise<ProtobufField[]> {
    return (await shownAnswer(SCHEMA_CALLS[version], Buffer.alloc(0), SCHEMA_MAPS)).fields;
  }

  async function serveConfigure(stream: ServerHttp2Stream, path: string, connection: object): Promise<void> {
    const request = await readRequest(stream);
    const block = joinFields(fieldsOf(request).filter(({ number }) => number === CONFIG_FIELD));
    const backend = backends.choose(block, connection);
    configurations.set(connection, { path, request, backend });
    await backend.turns.during(request, async () => {
      const { status, message } = await call(await backend.session, path, request);
      reply(stream, status, message);
    });
  }

  function memoryFor(method: string): Memory | undefined {
    if (passesAllCalls) return undefined;
    if (CHECKS.test(method)) return checks;
    return method === 'PlanResourceChange' ? sharedPlans : undefined;
  }

  async function serve(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    const path = String(headers[':path']);
    const method = lastSegment(path);
    const connection = stream.session ?? stream;
    const typeMaps = REMEMBERED_CALLS[method];
    if (path === '/plugin.GRPCController/Shutdown') {
      // Terraform sends this after each command, but the provider has to stay for the next one.
      stream.resume();
      return reply(stream, OK);
    }
    if (IDLE_STREAMS.test(path)) {
      stream.resume();
      return;
    }
    if (typeMaps) return serveRemembered(stream, path, typeMaps);
    if (CONFIGURE.test(path)) return serveConfigure(stream, path, connection);

    const own = configurations.get(connection);
    const session = await (own?.backend ?? backends.first).session;
    async function work(): Promise<void> {
      if (onApply && method === 'ApplyResourceChange') return serveApply(session, stream, path, onApply);
      const memory = memoryFor(method);
      if (memory === undefined) return passOn(session, stream, headers);
      const { wasLarge } = await serveOnce(memory, session, stream, path, own?.request);
      // A plan that is shared is held whole. It has the config and the state, whose checks come before it.
      if (wasLarge) sharedPlans = undefined;
    }
    if (!own || !NEEDS_CONFIGURATION.test(path)) return work();
    return own.backend.turns.during(own.request, work, () => call(session, own.path, own.request));
  }

  const server = createServer({ settings: SETTINGS });
  server.on('session', (session) => {
    sessions.add(session);
    session.on('close', () => {
      sessions.delete(session);
      backends.release(session);
    });
  });
  server.on('stream', (stream, headers) => {
    stream.on('error', ignoreError);
    serve(stream, headers).catch(() => stream.destroy());
  });
  await once(server.listen(socketPath), 'listening');
  return {
    schema,
    reserve: (count) => backends.reserve(count),
    showOnly(words) {
      shownWords = words;
    },
    forgetChecks: () => checks.clear(),
    sharePlans(isOn) {
      sharedPlans = isOn ? new Map() : undefined;
    },
    close() {
      backends.close();
      for (const session of [provider, ...sessions]) session.destroy();
      server.close();
    },
  };
}
