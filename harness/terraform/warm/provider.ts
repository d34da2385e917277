// A provider that keeps running from one Terraform command to the next.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { type Janitor, killGroup, OWN_GROUP } from '../janitor.ts';
import { REGISTRY_HOSTS } from '../mirror.ts';
import { ignoreError } from './grpc.ts';
import { type ApplyHook, type ProviderAddress, type Relay, startRelay } from './relay.ts';

const PLUGIN_VARIABLES = {
  // A provider refuses to start without the two that Terraform would set.
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
  // The rest save time: Go collects garbage less often, and the SDKs write no logs of their own.
  GOGC: '250',
  TF_LOG_SDK: 'off',
  TF_LOG_SDK_PROTO: 'off',
  TF_LOG_SDK_FRAMEWORK: 'off',
  TF_LOG_SDK_HELPER_SCHEMA: 'off',
  TF_LOG_SDK_MUX: 'off',
};
/** A provider's first line, with its protocol version and socket. A certificate at its end would mean that it wants TLS. */
const HANDSHAKE = /^1\|([56])\|unix\|([^|]+)\|grpc\|?$/;
const HANDSHAKE_TIMEOUT_MS = 60_000;
const PANIC = /^(panic|fatal error|SIG[A-Z]+): /m;
const PANIC_CHARACTERS = 4000;

export interface WarmProvider {
  /** This provider's value in TF_REATTACH_PROVIDERS. */
  attachment: object;
  relay: Relay;
  /** Settles when one of its processes has ended, with its panic, or else with its signal or exit code. */
  ended: Promise<string>;
  hasEnded(): boolean;
  stop(): Promise<void>;
}

export interface WarmOptions {
  env: Record<string, string>;
  cwd: string;
  /** The path of the socket at which Terraform is to reach the provider. */
  socket: string;
  janitor: Janitor;
  onApply?: ApplyHook;
}

export const attachmentOf = (protocolVersion: number, pid: number | undefined, socket: string): object => ({
  Protocol: 'grpc',
  ProtocolVersion: protocolVersion,
  Pid: pid,
  // With this flag Terraform leaves the process running when its command ends.
  Test: true,
  Addr: { Network: 'unix', String: socket },
});

/** The value of TF_REATTACH_PROVIDERS. Each provider is named under Terraform's registry and under OpenTofu's. */
export function reattachment(providersByAddress: ReadonlyMap<string, WarmProvider>): string {
  const pairs = [...providersByAddress].flatMap(([address, { attachment }]) =>
    REGISTRY_HOSTS.map((host) => [host + address.slice(address.indexOf('/')), attachment]),
  );
  return JSON.stringify(Object.fromEntries(pairs));
}

/** Keeps the start of a panic. The rest of a provider's log holds requests with their secrets, and is dropped. */
function watchForPanic(log: Readable): () => string {
  let panic = '';
  log.on('data', (chunk: Buffer) => {
    const text = chunk.toString();
    const start = panic === '' ? text.search(PANIC) : 0;
    if (start >= 0) panic = (panic + text.slice(start)).slice(0, PANIC_CHARACTERS);
  });
  return () => panic.trim();
}

/** Undefined where the provider ends first, stays silent, or offers something that the relay does not speak. */
async function readHandshake(output: Readable, ended: Promise<unknown>): Promise<ProviderAddress | undefined> {
  const lines = createInterface({ input: output });
  const firstLine = once(lines, 'line', { signal: AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS) }).catch(() => undefined);
  const [, version, socket] = HANDSHAKE.exec(String(await Promise.race([firstLine, ended]))) ?? [];
  return socket === undefined ? undefined : { protocolVersion: version === '5' ? 5 : 6, socket };
}

interface ProviderProcess {
  pid: number | undefined;
  /** Undefined where the provider cannot be attached to. */
  address: Promise<ProviderAddress | undefined>;
  ended: Promise<string>;
  hasEnded(): boolean;
}

function startProcess(binary: string, { env, cwd, janitor }: WarmOptions): ProviderProcess {
  const child = execa(binary, {
    ...OWN_GROUP,
    cwd,
    env: { ...env, ...PLUGIN_VARIABLES },
    extendEnv: false,
    stdin: 'ignore',
    buffer: false,
    reject: false,
  });
  janitor.watch(child);
  const panic = watchForPanic(child.stderr);
  const ended = child.then(({ exitCode, signal }) => panic() || `It ended with ${signal ?? `exit code ${exitCode}`}.`);
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;
  return { pid: child.pid, address: readHandshake(child.stdout, ended), ended, hasEnded };
}

/** Undefined where the provider cannot be attached to, so that Terraform has to start it. */
export async function startWarmProvider(binary: string, options: WarmOptions): Promise<WarmProvider | undefined> {
  const { socket, onApply } = options;
  const processes: ProviderProcess[] = [];
  let noteEnd: (lastWords: string) => void;
  const ended = new Promise<string>((resolve) => {
    noteEnd = resolve;
  });
  function start(): ProviderProcess {
    const started = startProcess(binary, options);
    processes.push(started);
    started.ended.then(noteEnd);
    return started;
  }
  async function startAnother(): Promise<ProviderAddress> {
    const address = await start().address;
    if (address === undefined) throw new Error('the provider did not start again');
    return address;
  }
  async function kill(): Promise<void> {
    for (const { pid } of processes) killGroup(pid);
    await Promise.all(processes.map((it) => it.ended));
  }

  const first = start();
  const address = await first.address;
  const relay = address && (await startRelay(socket, address.socket, { onApply, startAnother }).catch(() => undefined));
  if (!relay) {
    await kill();
    return undefined;
  }
  // The provider works its schema out while Terraform starts. A failure shows when Terraform asks for it.
  relay.schema(address.protocolVersion).catch(ignoreError);
  return {
    attachment: attachmentOf(address.protocolVersion, first.pid, socket),
    relay,
    ended,
    hasEnded: () => processes.some((it) => it.hasEnded()),
    stop() {
      relay.close();
      return kill();
    },
  };
}
