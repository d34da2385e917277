// The test binaries of a run. A package is compiled when its first test is due, and one at a time.
import { mkdtempSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { compileTests } from '../../go/compiled/build.ts';
import { TestFailure } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import type { Janitor } from '../../terraform/janitor.ts';
import { pathFrom } from '../../text/paths.ts';
import type { RunSettings } from '../settings.ts';

export interface CompiledPackage {
  binary: string;
  /** Which build of the provider it holds, such as `checkout 210d575-dirty`. */
  build: string;
}

export class Packages {
  readonly #settings: RunSettings;
  readonly #janitor: Janitor;
  readonly #signal: AbortSignal;
  readonly #byFolder = new Map<string, Promise<CompiledPackage>>();
  #lastBuild: Promise<unknown> = Promise.resolve();

  constructor(settings: RunSettings, janitor: Janitor, signal: AbortSignal) {
    this.#settings = settings;
    this.#janitor = janitor;
    this.#signal = signal;
  }

  /** Throws a TestFailure where the package does not compile. */
  of({ file }: TestCase): Promise<CompiledPackage> {
    const folder = dirname(file);
    const known = this.#byFolder.get(folder);
    if (known) return known;
    const compiled = this.#lastBuild.then(() => this.#compile(folder));
    this.#lastBuild = compiled.catch(() => {});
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
    const [result, build] = await Promise.all([
      compileTests(command, programs.cacheFolder, scratch),
      this.#describeCheckout(folder),
    ]);
    if (result.errors !== undefined)
      throw new TestFailure('check', `the package ${name} does not compile:\n${result.errors}`);
    return { binary: result.binary, build };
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
