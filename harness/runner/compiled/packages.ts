// The test binaries of a run. A package is compiled when its first test is due, and one at a time.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { compileTests } from '../../go/compiled/build.ts';
import { TestFailure } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import { keepNewest, markAsUsed } from '../../terraform/install/cache.ts';
import type { Janitor } from '../../terraform/janitor.ts';
import { pathFrom } from '../../text/paths.ts';
import type { RunSettings } from '../settings.ts';

export interface CompiledPackage {
  binary: string;
  /** Which build of the provider it holds, such as `checkout 210d575-dirty`. */
  build: string;
}

/** One of google's test binaries takes 200 MB, and it has 190 packages. */
const MOST_KEPT_BYTES = 4 * 2 ** 30;
const BINARY = 'package.test';

/** The path in the cache for the binary of a package's folder. Those that were used longest ago make room. */
function reserveBinary(folder: string, cacheFolder: string): string {
  const builds = join(cacheFolder, 'go-tests');
  const entry = join(builds, createHash('sha256').update(folder).digest('hex').slice(0, 16));
  mkdirSync(entry, { recursive: true });
  markAsUsed(entry);
  keepNewest(builds, MOST_KEPT_BYTES, (it) => statSync(join(it, BINARY), { throwIfNoEntry: false })?.size ?? 0);
  return join(entry, BINARY);
}

export class Packages {
  readonly #settings: RunSettings;
  readonly #janitor: Janitor;
  readonly #signal: AbortSignal;
  readonly #byFolder = new Map<string, Promise<CompiledPackage>>();
  readonly #oneAtATime = pLimit(1);

  constructor(settings: RunSettings, janitor: Janitor, signal: AbortSignal) {
    this.#settings = settings;
    this.#janitor = janitor;
    this.#signal = signal;
  }

  /** Throws a TestFailure where the package does not compile. */
  of({ file }: TestCase): Promise<CompiledPackage> {
    const folder = dirname(file);
    const compiled = this.#byFolder.get(folder) ?? this.#oneAtATime(() => this.#compile(folder));
    this.#byFolder.set(folder, compiled);
    return compiled;
  }

  async #compile(folder: string): Promise<CompiledPackage> {
    const { goPath: go, env, root, programs } = this.#settings;
    if (go === undefined) throw new TestFailure('check', 'its cassette was recorded with Go, and no go is on PATH');
    const name = pathFrom(root, folder) || '.';
    const janitor = this.#janitor;
    const command = { go, cwd: realpathSync(folder), env, signal: this.#signal, onStart: janitor.watch.bind(janitor) };
    const scratch = mkdtempSync(join(janitor.folder, 'go'));
    const binary = reserveBinary(command.cwd, programs.cacheFolder);
    const [errors, build] = await Promise.all([compileTests(command, binary, scratch), this.#describeCheckout(folder)]);
    if (errors !== undefined) throw new TestFailure('check', `the package ${name} does not compile:\n${errors}`);
    return { binary, build };
  }

  async #describeCheckout(cwd: string): Promise<string> {
    const env = { ...this.#settings.env, GIT_OPTIONAL_LOCKS: '0' };
    const git = execa({ cwd, env, extendEnv: false, reject: false });
    const { stdout: commit } = await git('git', ['rev-parse', '--short', 'HEAD']);
    if (!commit) return 'checkout';
    const { stdout: changes } = await git('git', ['status', '--porcelain', '--', ':/*.go', ':/*go.mod']);
    return `checkout ${commit}${changes ? '-dirty' : ''}`;
  }
}
