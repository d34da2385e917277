// --attach: uses a provider that the user has started with `-debug`, as under a debugger.
//
// Such a provider outlives the run, and reads its variables once. So the proxy keeps its port, password and CA from run
// to run, and the provider must have been started with the variables that lead to it. Else it would reach the real cloud.
import { existsSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../model/environment.ts';
import { TestFailure, UsageError } from '../model/errors.ts';
import type { ProxyIdentity } from '../proxy/identity.ts';
import { attachmentOf, type WarmProvider } from '../terraform/warm/provider.ts';
import { startRelay } from '../terraform/warm/relay.ts';
import { parseJson } from '../text/json.ts';
import { makeWorkFolder, WORK_FOLDER } from '../text/paths.ts';
import { shellCommand } from '../text/shell.ts';
import { type ChosenProgram, typeOf } from './providers.ts';

const FOLDER = `${WORK_FOLDER}/attach`;
const VARIABLES_FILE = `${FOLDER}/provider.env`;
const FOR_OWNER_ONLY = { mode: 0o600 };
/** With one of these a provider would go past the proxy. */
const NO_EXCEPTIONS = { NO_PROXY: '', no_proxy: '' };

const attachmentsShape = z.record(
  z.string(),
  z.object({
    ProtocolVersion: z.int(),
    Pid: z.int(),
    Addr: z.object({ Network: z.literal('unix'), String: z.string() }),
  }),
);

export interface DebuggedProcess {
  /** Such as `google`. */
  name: string;
  binary: string;
  pid: number;
  protocolVersion: number;
  socket: string;
}

/** Those that TF_REATTACH_PROVIDERS names. There are none before the user has started the provider. */
export function debuggedIn(env: Environment): DebuggedProcess[] {
  if (process.platform !== 'linux')
    throw new UsageError("--attach needs Linux, where tfvcr can check the provider's variables.");
  const attachments = attachmentsShape.safeParse(parseJson(env.TF_REATTACH_PROVIDERS || '{}')).data;
  if (!attachments)
    throw new UsageError('TF_REATTACH_PROVIDERS is not what a provider prints when it is started with -debug.');
  return Object.entries(attachments).map(([address, { Pid: pid, ProtocolVersion: protocolVersion, Addr }]) => {
    if (!existsSync(`/proc/${pid}/exe`) || !existsSync(Addr.String)) {
      throw new UsageError(
        `TF_REATTACH_PROVIDERS names process ${pid}, which has ended. Use what the provider printed last.`,
      );
    }
    // A debugger may have removed the binary that it built.
    const binary = readlinkSync(`/proc/${pid}/exe`);
    const path = existsSync(binary) ? binary : `/proc/${pid}/exe`;
    return { name: typeOf(address), binary: path, pid, protocolVersion, socket: Addr.String };
  });
}

function variablesOfProcess(pid: number): Environment {
  const pairs = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
}

const HOW_TO_START = `Start the provider with -debug and with the variables in ${VARIABLES_FILE}, such as:
  (set -a; . ${VARIABLES_FILE}; dlv exec PROVIDER_BINARY -- -debug)
Then export the TF_REATTACH_PROVIDERS that it prints, and run this command again.`;

export class Debugged {
  /** For the proxy's CA. */
  readonly folder: string;
  readonly #root: string;
  readonly #processes: readonly DebuggedProcess[];
  readonly #providers = new Map<DebuggedProcess, WarmProvider>();

  constructor(processes: readonly DebuggedProcess[], root: string) {
    this.#processes = processes;
    this.#root = root;
    this.folder = join(root, FOLDER);
  }

  async proxyIdentity(): Promise<ProxyIdentity> {
    const file = join(this.folder, 'proxy.json');
    if (!existsSync(file)) {
      const { newProxyIdentity } = await import('../proxy/identity.ts');
      makeWorkFolder(this.#root);
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(file, JSON.stringify(await newProxyIdentity()), FOR_OWNER_ONLY);
    }
    return JSON.parse(readFileSync(file, 'utf8')) as ProxyIdentity;
  }

  /** By source address, those of `programs` that are debugged. `variables` are what tfvcr would start them with. */
  async among(
    programs: readonly ChosenProgram[],
    variables: Environment,
    socketFolder: string,
  ): Promise<Map<string, WarmProvider>> {
    const needed = Object.entries({ ...variables, ...NO_EXCEPTIONS }).filter(([, value]) => value !== undefined);
    const refusal = (cause: string): TestFailure => {
      const lines = needed.map(([name, value = '']) => `${name}=${shellCommand([value])}\n`);
      writeFileSync(join(this.#root, VARIABLES_FILE), lines.join(''), FOR_OWNER_ONLY);
      return new TestFailure('refused', `${cause}\n${HOW_TO_START}`);
    };

    const found = new Map<string, WarmProvider>();
    for (const { label, sourceAddress } of programs) {
      const debugged = this.#processes.find(({ name }) => name === label);
      if (debugged === undefined) continue;
      const own = variablesOfProcess(debugged.pid);
      const [lacking] = needed.find(([name, value]) => (own[name] ?? '') !== value) ?? [];
      if (lacking)
        throw refusal(`${label} was started with another ${lacking} than the test needs, so it was not used.`);
      found.set(sourceAddress, await this.#relayTo(debugged, socketFolder));
    }
    if (found.size === 0)
      throw refusal('TF_REATTACH_PROVIDERS names no provider of this test, so there is none to attach.');
    return found;
  }

  /** The providers go on running. */
  async detach(): Promise<void> {
    for (const provider of this.#providers.values()) await provider.stop();
    this.#providers.clear();
  }

  async #relayTo(debugged: DebuggedProcess, socketFolder: string): Promise<WarmProvider> {
    const earlier = this.#providers.get(debugged);
    if (earlier) return earlier;
    const { pid, protocolVersion } = debugged;
    const socket = join(socketFolder, `debug-${pid}.sock`);
    const relay = await startRelay(socket, debugged.socket, { passesAllCalls: true });
    const provider: WarmProvider = {
      attachment: attachmentOf(protocolVersion, pid, socket),
      relay,
      // It is no child of tfvcr's, so its end shows only as Terraform's error.
      ended: new Promise(() => {}),
      hasEnded: () => false,
      stop: async () => relay.close(),
    };
    this.#providers.set(debugged, provider);
    return provider;
  }
}
