// Runs terraform as a child process that can be interrupted, and that nothing outlives.
import { execa } from 'execa';
import type { Environment } from '../model/environment.ts';
import { type Janitor, killGroup, OWN_GROUP } from './janitor.ts';

export interface Invocation {
  binary: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  /** Interrupts the command, so that it saves its state, and kills it `graceMs` later. */
  signal: AbortSignal;
  graceMs: number;
  janitor: Janitor;
}

export interface Output {
  /** Undefined where it was killed or could not start. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  /** How it ended, for a command that failed and said nothing. */
  ending: string;
}

export async function spawnTerraform(invocation: Invocation): Promise<Output> {
  const { binary, args, cwd, env, signal, graceMs, janitor } = invocation;
  signal.throwIfAborted();
  const child = execa(binary, args, { ...OWN_GROUP, cwd, env, extendEnv: false, stdin: 'ignore', reject: false });
  janitor.watch(child);
  let killTimer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    child.kill('SIGINT');
    killTimer = setTimeout(killGroup, graceMs, child.pid);
  };
  signal.addEventListener('abort', interrupt);
  const { exitCode, stdout = '', stderr = '', shortMessage = '' } = await child;
  signal.removeEventListener('abort', interrupt);
  clearTimeout(killTimer);
  return { exitCode, stdout, stderr, ending: shortMessage };
}
