// A provider that keeps running from one Terraform command to the next.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { type Janitor, killGroup, OWN_GROUP } from '../janitor.ts';
import { REGISTRY_HOSTS } from '../mirror.ts';
import { type ApplyHook, startRelay } from './relay.ts';

/** What Terraform tells a provider that it starts, silence from the SDK's own logs, and less collecting of garbage. */
const PLUGIN_VARIABLES = {
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
  GOGC: '250',
  ...Object.fromEntries(
    ['', '_PROTO', '_FRAMEWORK', '_HELPER_SCHEMA', '_MUX'].map((part) => [`TF_LOG_SDK${part}`, 'off']),
  ),
};
const HANDSHAKE = /^1\|([56])\|unix\|([^|]+)\|grpc\|?$/;
const HANDSHAKE_TIMEOUT_MS = 60_000;
const PANIC = /^(panic|fatal error|SIG[A-Z]+): /m;
const PANIC_CHARACTERS = 4000;

export interface WarmProvider {
  /** Its value in TF_REATTACH_PROVIDERS. */
  attachment: object;
  showOnly(words: ReadonlySet<string>): void;
  /** Settles when it has ended, with its panic or else how it ended. */
  ended: Promise<string>;
  hasEnded(): boolean;
  stop(): Promise<void>;
}

export interface WarmOptions {
  env: Record<string, string>;
  cwd: string;
  /** Where Terraform reaches it. */
  socket: string;
  janitor: Janitor;
  onApply?: ApplyHook;
}

/** For TF_REATTACH_PROVIDERS, from providers by source address. */
export function reattachment(providers: ReadonlyMap<string, WarmProvider>): string {
  const pairs = [...providers].flatMap(([source, { attachment }]) =>
    REGISTRY_HOSTS.map((host) => [source.replace(/^[^/]+/, host), attachment]),
  );
  return JSON.stringify(Object.fromEntries(pairs));
}

/** Undefined where the provider cannot be attached to, so that Terraform has to start it. */
export async function startWarmProvider(
  binary: string,
  { env, cwd, socket, janitor, onApply }: WarmOptions,
): Promise<WarmProvider | undefined> {
  const options = {
    cwd,
    env: { ...env, ...PLUGIN_VARIABLES },
    extendEnv: false,
    buffer: false,
    reject: false,
  } as const;
  const child = execa(binary, { ...OWN_GROUP, ...options, stdin: 'ignore' });
  janitor.watch(child);
  // The rest of its log holds requests with their secrets, and is dropped.
  let panic = '';
  child.stderr.on('data', (chunk: Buffer) => {
    if (panic.length >= PANIC_CHARACTERS) return;
    const text = chunk.toString();
    const start = panic === '' ? text.search(PANIC) : 0;
    if (start >= 0) panic += text.slice(start);
  });
  const ended = child.then(
    ({ exitCode, signal }) =>
      panic.slice(0, PANIC_CHARACTERS).trim() || `It ended with ${signal ?? `exit code ${exitCode}`}.`,
  );
  const kill = async (): Promise<void> => {
    killGroup(child.pid);
    await ended;
  };

  const lines = createInterface({ input: child.stdout });
  const firstLine = once(lines, 'line', { signal: AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS) }).catch(() => []);
  const [, version, providerSocket] = HANDSHAKE.exec(String(await Promise.race([firstLine, ended]))) ?? [];
  const relay = providerSocket && (await startRelay(socket, providerSocket, onApply).catch(() => undefined));
  if (!relay) return kill().then(() => undefined);
  return {
    attachment: {
      Protocol: 'grpc',
      ProtocolVersion: Number(version),
      Pid: child.pid,
      Test: true,
      Addr: { Network: 'unix', String: socket },
    },
    showOnly: relay.showOnly,
    ended,
    hasEnded: () => child.exitCode !== null || child.signalCode !== null,
    stop() {
      relay.close();
      return kill();
    },
  };
}
