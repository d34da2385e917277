// Runs terraform as a child process that can be interrupted, and that nothing outlives.
import { execa } from 'execa';
import type { Environment } from '../model/environment.ts';
import { type Janitor, killGroup, OWN_GROUP } from './janitor.ts';

export interface Launch {
  binary: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
}

export interface Invocation extends Launch {
  /** Interrupts the command, so that it saves its state, and kills it `graceMs` later. */
  signal: AbortSignal;
  graceMs: number;
  janitor: Janitor;
  /** Gives the command's process where that was started early. */
  started?(): Promise<{ child: TerraformProcess } | undefined>;
}

export interface Output {
  /** Undefined where it was killed or could not start. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  /** How it ended, for a command that failed and said nothing. */
  ending: string;
}

export function startTerraform({ binary, args, cwd, env }: Launch, janitor: Janitor) {
  const child = execa(binary, args, { ...OWN_GROUP, cwd, env, extendEnv: false, stdin: 'ignore', reject: false });
  janitor.watch(child);
  return child;
}

export type TerraformProcess = ReturnType<typeof startTerraform>;

export async function spawnTerraform(invocation: Invocation): Promise<Output> {
  const { signal, graceMs, janitor } = invocation;
  signal.throwIfAborted();
  const child = (await invocation.started?.())?.child ?? startTerraform(invocation, janitor);
  let killTimer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    child.kill('SIGINT');
    killTimer = setTimeout(killGroup, graceMs, child.pid);
  };
  signal.addEventListener('abort', interrupt);
  if (signal.aborted) interrupt();
  const { exitCode, stdout = '', stderr = '', shortMessage = '' } = await child;
  signal.removeEventListener('abort', interrupt);
  clearTimeout(killTimer);
  return { exitCode, stdout, stderr, ending: shortMessage };
}
