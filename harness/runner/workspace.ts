// One test's Terraform: its files, its state, and the providers that serve it, warm or cold.
import { join } from 'node:path';
import { cloudOfProvider } from '../clouds/clouds.ts';
import { type Outline, outlineOf } from '../hcl/outline.ts';
import { textsOfModule, textsOfStep } from '../hcl/step-files.ts';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { ConfigStep, TestCase } from '../model/test.ts';
import type { Recorder } from '../session/recorder.ts';
import type { Session } from '../session/session.ts';
import type { Outcome } from '../terraform/command.ts';
import { childEnvironment } from '../terraform/environment.ts';
import type { ProviderProgram } from '../terraform/install/programs.ts';
import { writeCliConfig } from '../terraform/mirror.ts';
import { readState, type State } from '../terraform/state.ts';
import { reattachment, type WarmProvider } from '../terraform/warm/provider.ts';
import { downloadVariables, runCommand } from './commands.ts';
import { GENERATING_PROVIDERS } from './generated.ts';
import { Layout, STATE_FILE } from './layout.ts';
import { addressOfProvider, chooseProvider, programFor, versionOf } from './providers.ts';
import type { RunSettings } from './settings.ts';
import type { Worker } from './worker.ts';

export interface WorkspaceOptions {
  test: TestCase;
  settings: RunSettings;
  worker: Worker;
  session: Session;
  recorder: Recorder;
  /** Its own, and empty. */
  folder: string;
}

/** Go sends a request for a loopback address past any proxy. */
const LOOPBACK_ENDPOINT = /^[^#\n]*?(\w+_custom_endpoint)"?\s*[=:]\s*"https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/m;

const mayWriteFiles = ({ name }: ProviderProgram): boolean =>
  !cloudOfProvider(name) && !GENERATING_PROVIDERS.includes(name);

/** An attached provider is one instance, so it cannot hold two configurations. */
function hasTwoConfigurations([root, ...children]: readonly Outline[]): boolean {
  return (
    root?.configurations.some(({ isAlias }) => isAlias) === true ||
    children.some(({ configurations }) => configurations.length > 0)
  );
}

export class Workspace {
  readonly options: WorkspaceOptions;
  readonly layout: Layout;
  /** The version of each provider that has been used. */
  readonly versions = new Map<string, Set<string>>();
  /** Ends the command that is running. Its reason is a TestFailure. */
  signal = new AbortController().signal;
  /** The step whose files are in place. */
  loaded: ConfigStep | undefined;
  /** Earlier steps count too, because the state still holds their resources. */
  readonly #addresses = new Set<string>();
  readonly #words = new Set<string>();
  #programs: ProviderProgram[] = [];
  #isWarm = false;
  #initialized: string | undefined;

  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.layout = new Layout(options.folder);
  }

  get stateFile(): string {
    return join(this.layout.cwd, STATE_FILE);
  }

  get state(): State {
    return readState(this.stateFile);
  }

  async load(step: ConfigStep): Promise<void> {
    if (step === this.loaded) return;
    this.loaded = undefined;
    const { test, settings, folder } = this.options;
    const outlines = await this.#placeModules(step);
    const [root] = outlines;
    if (outlines.some(({ isWhole }) => !isWhole)) this.#addresses.add(addressOfProvider(test.provider));
    for (const address of outlines.flatMap(({ providers }) => providers)) this.#addresses.add(address);
    const programs = await Promise.all(
      [...this.#addresses].map((address) => programFor(chooseProvider(address, test, step, settings), settings)),
    );
    for (const program of programs) {
      this.versions.set(program.label, new Set([...(this.versions.get(program.label) ?? []), versionOf(program)]));
    }
    this.#programs = programs;
    this.#isWarm = !settings.cold && outlines.every(({ isWhole }) => isWhole) && !hasTwoConfigurations(outlines);
    this.#isWarm &&= !(await this.#warmProviders()).includes(undefined);

    const constraints = outlines.flatMap((outline) => outline.constraints);
    const wanted = JSON.stringify([this.layout.cwd, this.#isWarm, root.hasBackend, constraints, programs]);
    if (wanted !== this.#initialized) {
      this.#initialized = undefined;
      this.layout.forgetProviders();
      if (!this.#isWarm || root.hasBackend || constraints.length > 0) {
        const rc = await writeCliConfig(folder, programs);
        await this.#run(['init', '-no-color', '-reconfigure'], {
          ...this.#providerVariables(),
          TF_CLI_CONFIG_FILE: rc,
        });
      }
      this.#initialized = wanted;
    }
    this.loaded = step;
  }

  /** Throws a TestFailure unless the command succeeds. */
  async terraform(...args: string[]): Promise<Outcome> {
    if (!this.#isWarm) return this.#run(args, this.#providerVariables());
    const attached = new Map<string, WarmProvider>();
    for (const [index, provider] of (await this.#warmProviders()).entries()) {
      const source = this.#programs[index]?.sourceAddress ?? '';
      if (provider === undefined) throw new TestFailure('crash', `the provider ${source} did not start again`);
      provider.showOnly(this.#words);
      attached.set(source, provider);
    }
    // A command is over so soon that collecting its garbage is time lost.
    const quick = { GOGC: 'off', GOMEMLIMIT: '200MiB', TF_REATTACH_PROVIDERS: reattachment(attached) };
    return this.#run(args, { ...this.#providerVariables(), ...quick }, [...attached.values()]);
  }

  /** The root module comes first. */
  async #placeModules(step: ConfigStep): Promise<[Outline, ...Outline[]]> {
    const { test, settings } = this.options;
    const texts = textsOfStep(step, test);
    const root = await outlineOf(texts);
    const unknown = Object.keys(step.variables ?? {}).find((name) => root.isWhole && !root.variables.includes(name));
    if (unknown) throw new TestFailure('check', `variables has "${unknown}", but the config declares no such variable`);
    const endpoint = settings.mode !== 'live' && LOOPBACK_ENDPOINT.exec(texts.join('\n'))?.[1];
    if (endpoint) {
      throw new TestFailure(
        'refused',
        `${endpoint} sends requests past tfvcr, so they can be neither recorded nor replayed. Remove it, and give that server as --upstream.`,
      );
    }
    this.layout.place(step, test, texts);
    if (root.hasModules) await this.#run(['get', '-no-color'], downloadVariables(settings.user));
    const children = root.hasModules ? this.layout.childModuleFolders().map(textsOfModule) : [];
    for (const text of [texts, ...children].flat())
      for (const [word] of text.matchAll(/[\w-]+/g)) this.#words.add(word);
    const outlines: [Outline, ...Outline[]] = [root, ...(await Promise.all(children.map(outlineOf)))];
    this.layout.complete(root, outlines);
    return outlines;
  }

  #providerVariables(): Environment {
    const { session, worker, test } = this.options;
    const clouds = session.accounts.map(({ cloud }) => cloud);
    return { ...worker.route.variablesFor(clouds, test.provider), ...session.variables };
  }

  async #warmProviders(): Promise<(WarmProvider | undefined)[]> {
    const { settings, worker } = this.options;
    const env = childEnvironment(settings.user, worker.folder, this.#providerVariables());
    // A provider resolves a relative path from its own folder. Where there may be files, that must be Terraform's.
    const mayHaveFiles = this.layout.hasUserFiles || this.#programs.some(mayWriteFiles);
    const cwd = mayHaveFiles ? this.layout.cwd : undefined;
    const starting = Promise.all(this.#programs.map((program) => worker.pool.get(program, env, cwd)));
    await worker.route.ready();
    return starting;
  }

  async #run(args: string[], variables: Environment, attached: WarmProvider[] = []): Promise<Outcome> {
    const { settings, worker, recorder } = this.options;
    await worker.route.ready();
    const { path } = await settings.programs.terraform(settings.terraform);
    const env = childEnvironment(settings.user, worker.folder, variables);
    return runCommand(args, {
      binary: path,
      cwd: this.layout.cwd,
      env,
      signal: this.signal,
      worker,
      recorder,
      attached,
    });
  }
}
