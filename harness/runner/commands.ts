// Runs Terraform commands under a recorder, and decides what an unhappy ending means.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { Recorder } from '../session/recorder.ts';
import { type Outcome, runTerraform, type TerraformError } from '../terraform/command.ts';
import type { WarmProvider } from '../terraform/warm/provider.ts';
import type { Worker } from './worker.ts';

/** How long an interrupted Terraform gets to save its state. */
const GRACE_MS = { real: 30_000, unreal: 2000 };
/** After a miss Terraform usually stops by itself, which spares its providers a restart. */
const FAULT_PATIENCE_MS = 1500;
const PROVIDER_DIED =
  /Plugin did not respond|The plugin encountered an error|plugin crashed|Failed to load plugin schemas/i;

/** An error of Terraform's or the provider's own. Nothing else can satisfy `expectError`. */
export class TerraformRefusal extends TestFailure {
  readonly command: string | undefined;
  readonly errors: readonly TerraformError[];

  constructor(command: string | undefined, errors: readonly TerraformError[]) {
    const shown = errors.map(({ text, where }) => (where ? `${text}\n(${where})` : text));
    super('terraform', `terraform ${command} failed:\n${shown.join('\n')}`);
    this.command = command;
    this.errors = errors;
  }
}

export interface CommandContext {
  binary: string;
  cwd: string;
  env: Record<string, string>;
  /** Its reason is a TestFailure. */
  signal: AbortSignal;
  worker: Worker;
  recorder: Recorder;
  attached: readonly WarmProvider[];
}

async function crashIn({ errors, stderr }: Outcome, attached: readonly WarmProvider[]): Promise<string | undefined> {
  const said = errors.map(({ text }) => text).join('\n');
  const panic = /^(Stack trace from the |panic: |!+ (TERRAFORM|OPENTOFU) CRASH)[\s\S]{0,4000}/m.exec(stderr)?.[0];
  if (panic) return panic.trim();
  const hasDied = PROVIDER_DIED.test(said);
  if (!hasDied && !attached.some((provider) => provider.hasEnded())) return undefined;
  return Promise.race([...attached.map(({ ended }) => ended), sleep(attached.length > 0 ? 1000 : 0, said)]);
}

export async function runCommand(args: readonly string[], context: CommandContext): Promise<Outcome> {
  const { binary, cwd, env, signal, worker, recorder, attached } = context;
  signal.throwIfAborted();
  const cutShort = new AbortController();
  const stop = (): void => {
    cutShort.abort();
    recorder.source.hurry?.();
  };
  let impatience: NodeJS.Timeout | undefined;
  // Real operations are left to finish, so that the state knows what there is to destroy.
  recorder.onFault = () => {
    if (!recorder.source.isReal) impatience ??= setTimeout(stop, FAULT_PATIENCE_MS);
  };
  signal.addEventListener('abort', stop);
  for (const { ended } of attached) void ended.then(() => cutShort.abort());
  const graceMs = recorder.source.isReal ? GRACE_MS.real : GRACE_MS.unreal;
  const outcome = await runTerraform({
    binary,
    args,
    cwd,
    env,
    signal: cutShort.signal,
    graceMs,
    janitor: worker.janitor,
  });
  signal.removeEventListener('abort', stop);
  recorder.onFault = undefined;
  clearTimeout(impatience);

  const crash = await crashIn(outcome, attached);
  if (cutShort.signal.aborted || crash) await worker.pool.stopAll();
  if (recorder.fault) throw recorder.fault;
  signal.throwIfAborted();
  if (crash) throw new TestFailure('crash', `a crash ended terraform ${args[0]}:\n${crash}`);
  if (outcome.exitCode === undefined) {
    throw new TestFailure('crash', `terraform ${args[0]} did not end by itself:\n${outcome.errors[0]?.text}`);
  }
  if (outcome.errors.length > 0) throw new TerraformRefusal(args[0], outcome.errors);
  return outcome;
}

/** For `terraform get`, the one command that may use the network: remote modules are programs, not traffic. */
export function downloadVariables(user: Environment): Environment {
  const wanted = /^((https?|no)_proxy|ssl_cert_(file|dir)|git_ssl_cainfo|ssh_auth_sock)$/i;
  return Object.fromEntries(Object.entries(user).filter(([name]) => wanted.test(name)));
}
