// Runs `go` for one provider, so that neither a process nor a part of a binary outlasts an interrupt.
import { mkdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Repository } from '../../analysis/git/repository.ts';
import { buildWithGo, isPackagePath } from '../../go/toolchain.ts';
import { BuildFailure, UsageError } from '../../model/errors.ts';
import { findOnPath } from '../../terraform/install/local.ts';
import { Janitor, OWN_GROUP } from '../../terraform/janitor.ts';
import type { Caller } from '../caller.ts';
import type { AskGo } from './sources.ts';

export interface BuildTarget {
  /** The provider's name, such as `google`. */
  name: string;
  /** The folder of its `go.mod` and its main package. */
  folder: string;
  /** Asks for the provider as it is at this repository's base, and not as it is in the work tree. */
  base?: Repository;
}

/** Where Go fails, `ask` and `build` throw a BuildFailure. */
export interface GoRunner {
  /** A folder that is gone afterwards, even where tfvcr is killed. */
  scratch: string;
  ask: AskGo;
  build(flags: readonly string[], binary: string, onPackage: () => void): Promise<void>;
}

const MOST_WORDS = 4000;

/** `scratch` is made in `parent`, so that a file can be moved from the one to the other by a rename. */
export async function withGo<T>(
  target: BuildTarget,
  parent: string,
  caller: Caller,
  work: (runner: GoRunner) => Promise<T>,
): Promise<T> {
  const go = findOnPath('go', caller.env);
  if (!go) throw new UsageError(`go is not on PATH, so ${target.name} cannot be built. Install Go, or name a binary.`);
  mkdirSync(parent, { recursive: true });
  const janitor = new Janitor(parent);
  const stop = new AbortController();
  const stopListening = caller.onSignal((signal) => {
    stop.abort(new UsageError(`${signal}: the build of ${target.name} was stopped.`));
  });
  const { signal } = stop;
  const cwd = target.folder;
  // Go takes its folder's name from PWD, which may be a link. A Go that is killed leaves its temporary files behind.
  const env = { ...caller.env, PWD: cwd, TMPDIR: janitor.folder };
  const failure = (output: string): BuildFailure =>
    new BuildFailure({ provider: target.name, side: target.base ? 'base' : 'head', output });

  const ask: AskGo = async (...args) => {
    signal.throwIfAborted();
    const options = { ...OWN_GROUP, cwd, env, extendEnv: false, cancelSignal: signal } as const;
    const child = execa(go, args, { ...options, stdin: 'ignore', reject: false });
    janitor.watch(child);
    const words: string[] = [];
    createInterface(child.stderr).on('line', (line) => {
      if (line.startsWith('go: downloading ')) console.error(`  ${line}`);
      else words.push(line);
    });
    const { failed, stdout, shortMessage } = await child;
    signal.throwIfAborted();
    if (failed) throw failure(words.join('\n').slice(0, MOST_WORDS) || String(shortMessage));
    return stdout;
  };

  const build: GoRunner['build'] = async (flags, binary, onPackage) => {
    const args = ['build', '-v', ...flags, '-o', binary, '.'];
    const output = await buildWithGo({
      go,
      args,
      cwd,
      env,
      signal,
      onStart(child) {
        janitor.watch(child);
        if (!child.stderr) return;
        createInterface(child.stderr).on('line', (line) => {
          if (isPackagePath(line)) onPackage();
        });
      },
    });
    if (output !== undefined) throw failure(output);
  };

  try {
    return await work({ scratch: janitor.folder, ask, build });
  } finally {
    await janitor.close();
    stopListening();
  }
}
