// Runs the user's `go` to build something. It has the user's own variables, and so their caches, flags and proxies.
import type { ChildProcess } from 'node:child_process';
import { execa } from 'execa';
import type { Environment } from '../model/environment.ts';

const MOST_SHOWN_LINES = 30;

/** With `-v`, Go prints the path of each package that it compiles. */
export const isPackagePath = (line: string): boolean => /^[\w.~/+-]+$/.test(line);

const isProgress = (line: string): boolean => line.startsWith('go: downloading ') || isPackagePath(line);

export interface GoCommand {
  /** The path of `go`. */
  go: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** Is given the process, which leads a group of its own with the compilers that it starts. */
  onStart(child: ChildProcess): void;
}

/** Undefined where it succeeded, and otherwise the compiler's words. Throws the reason of a signal that ended it. */
export async function buildWithGo({ go, args, cwd, env, signal, onStart }: GoCommand): Promise<string | undefined> {
  signal.throwIfAborted();
  const options = { cwd, env, extendEnv: false, detached: true, cancelSignal: signal } as const;
  const child = execa(go, args, { ...options, stdin: 'ignore', all: true, reject: false });
  onStart(child);
  const { failed, all, shortMessage } = await child;
  signal.throwIfAborted();
  if (!failed) return undefined;
  const lines = (all || String(shortMessage)).split('\n').filter((line) => !isProgress(line));
  const more = lines.length > MOST_SHOWN_LINES ? [`and ${lines.length - MOST_SHOWN_LINES} more lines`] : [];
  return [...lines.slice(0, MOST_SHOWN_LINES), ...more].join('\n');
}
