// Runs a user's command with its stdio, signals and exit code passed through.
import { constants } from 'node:os';
import { execa } from 'execa';
import type { Environment } from '../../model/environment.ts';
import { type Janitor, OWN_GROUP } from '../../terraform/janitor.ts';
import type { Caller } from '../caller.ts';

export interface Ending {
  /** As a shell would give it: 128 and more for a signal. */
  exitCode: number;
  /** The system's code, where the command could not be started. */
  startError?: string;
  wasSignalled: boolean;
  ranOutOfTime: boolean;
  /** What it was given on stdin, unless that is a terminal. */
  input: Buffer;
  /** Its stdout and stderr, where they were not passed through. */
  output: string;
}

export interface ChildOptions {
  env: Environment;
  janitor: Janitor;
  onSignal: Caller['onSignal'];
  /** For the replay that verifies a recording: the command gets this input again, and its output is not shown. */
  repeatWith?: Buffer;
  /** After `seconds` the command is interrupted, so that it can destroy, and after `graceMs` more it is killed. */
  limit?: { seconds: number; graceMs: number };
}

export async function runChild(
  [file = '', ...args]: readonly string[],
  { env, janitor, onSignal, repeatWith, limit }: ChildOptions,
): Promise<Ending> {
  // Only the terminal's own process group may read from it, and there Ctrl-C reaches the command by itself.
  const sharesTerminal = repeatWith === undefined && process.stdin.isTTY;
  const output = repeatWith ? 'pipe' : 'inherit';
  let wasSignalled = false;
  let ranOutOfTime = false;
  function send(signal: NodeJS.Signals): void {
    if (child.pid !== undefined) process.kill(sharesTerminal || !OWN_GROUP.detached ? child.pid : -child.pid, signal);
  }
  function passOn(signal: NodeJS.Signals): void {
    wasSignalled = true;
    if (!sharesTerminal || signal !== 'SIGINT') send(signal);
  }
  function expire(): void {
    ranOutOfTime = true;
    timer = setTimeout(() => send('SIGKILL'), limit?.graceMs);
    send('SIGINT');
  }
  // The handler is in place before the command starts, so that no signal finds tfvcr unprepared.
  const stopPassingOn = onSignal(passOn);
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
  let timer = limit && setTimeout(expire, limit.seconds * 1000);
  child.once('exit', () => clearTimeout(timer));
  const input: Buffer[] = [];
  const keep = (chunk: Buffer): number => input.push(chunk);
  // A command need not read its input.
  const stdin = child.stdin?.on('error', () => {});
  if (repeatWith) stdin?.end(repeatWith);
  else if (stdin) process.stdin.on('data', keep).pipe(stdin);

  const result = await child;
  clearTimeout(timer);
  stopPassingOn();
  if (stdin && !repeatWith) process.stdin.destroy();

  const startError = result.code === 'ENOENT' || result.code === 'EACCES' ? result.code : undefined;
  const exitCode = result.exitCode ?? 128 + (result.signal ? constants.signals[result.signal] : 0);
  return {
    exitCode,
    startError,
    wasSignalled,
    ranOutOfTime,
    input: Buffer.concat(input),
    output: String(result.all ?? ''),
  };
}
