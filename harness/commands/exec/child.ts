// Runs a user's command with its stdio, signals and exit code passed through.
import { constants } from 'node:os';
import { execa } from 'execa';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { type Janitor, OWN_GROUP } from '../../terraform/janitor.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Ending {
  /** As a shell would give it. */
  exitCode: number;
  wasSignalled: boolean;
  /** What it was given on stdin, unless that is a terminal. */
  input: Buffer;
  /** Its stdout and stderr, where they were not passed through. */
  output: string;
}

/** With `repeatWith` it runs unseen, on that input. */
export async function runChild(
  [file = '', ...args]: readonly string[],
  { env, janitor, repeatWith }: { env: Environment; janitor: Janitor; repeatWith?: Buffer },
): Promise<Ending> {
  // Only the terminal's own process group may read from it, and there Ctrl-C reaches the command by itself.
  const sharesTerminal = repeatWith === undefined && process.stdin.isTTY;
  const output = repeatWith ? 'pipe' : 'inherit';
  // Before the command starts, so that no signal finds tfvcr unprepared.
  let wasSignalled = false;
  function passOn(signal: NodeJS.Signals): void {
    wasSignalled = true;
    if (child.pid === undefined || (sharesTerminal && signal === 'SIGINT')) return;
    process.kill(sharesTerminal || !OWN_GROUP.detached ? child.pid : -child.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, passOn);
  const child = execa(file, args, {
    ...OWN_GROUP,
    detached: OWN_GROUP.detached && !sharesTerminal,
    env,
    extendEnv: false,
    reject: false,
    stdio: [sharesTerminal ? 'inherit' : 'pipe', output, output],
    all: repeatWith !== undefined,
  });
  janitor.watch(child);
  const input: Buffer[] = [];
  const keep = (chunk: Buffer): number => input.push(chunk);
  // A command need not read its input.
  const stdin = child.stdin?.on('error', () => {});
  if (repeatWith) stdin?.end(repeatWith);
  else if (stdin) process.stdin.on('data', keep).pipe(stdin);

  const result = await child;
  for (const signal of SIGNALS) process.off(signal, passOn);
  if (stdin && !repeatWith) process.stdin.destroy();

  if (result.code === 'ENOENT' || result.code === 'EACCES') throw new UsageError(`cannot run ${file}: ${result.code}`);
  const exitCode = result.exitCode ?? 128 + (result.signal ? constants.signals[result.signal] : 0);
  return { exitCode, wasSignalled, input: Buffer.concat(input), output: String(result.all ?? '') };
}
