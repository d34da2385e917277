// One state's folder: its files, and the providers that serve it, warm or cold.
import { cloudOfProvider } from '../clouds/clouds.ts';
import { type Marked, markedIn } from '../hcl/marked.ts';
import { type Outline, outlineOf } from '../hcl/outline.ts';
import { textsOfModule, textsOfStep, variablesOfStep } from '../hcl/step-files.ts';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { SensitivePaths } from '../model/schema.ts';
import type { ConfigStep, ImportStep, TestCase } from '../model/test.ts';
import type { Recorder } from '../session/recorder.ts';
import type { Session } from '../session/session.ts';
import { childEnvironment, NO_GARBAGE_COLLECTION } from '../terraform/environment.ts';
import type { ProviderProgram } from '../terraform/install/programs.ts';
import { writeCliConfig } from '../terraform/mirror.ts';
import { childModuleFolders } from '../terraform/modules.ts';
import type { Output } from '../terraform/process.ts';
import { Terraform } from '../terraform/terraform.ts';
import { reattachment, type WarmProvider } from '../terraform/warm/provider.ts';
import { GENERATING_PROVIDERS } from './generated.ts';
import { Layout } from './layout.ts';
import {
  addressOfProvider,
  type ChosenProgram,
  chooseProvider,
  configForImport,
  programFor,
  sensitivePathsOf,
  typeOf,
} from './providers.ts';
import type { Toolchain } from './settings.ts';
import { supervise } from './supervise.ts';
import type { Worker } from './worker.ts';

/** Go sends a request for a loopback address past any proxy. */
const LOOPBACK_ENDPOINT = /^[^#\n]*?(\w+_custom_endpoint)"?\s*[=:]\s*"https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/m;
/** For `terraform get`, the one command that may use the network: remote modules are programs, not traffic. */
const DOWNLOAD_VARIABLES = /^((https?|no)_proxy|ssl_cert_(file|dir)|git_ssl_cainfo|ssh_auth_sock)$/i;

const mayWriteFiles = ({ name }: ProviderProgram): boolean =>
  !cloudOfProvider(name) && !GENERATING_PROVIDERS.includes(name);

/** The root module comes first. */
type Modules = [root: Outline, ...children: Outline[]];

/** An attached provider is one instance, so it cannot hold two configurations. */
const hasTwoConfigurations = ([root, ...children]: Modules): boolean =>
  root.configurations.some(({ isAlias }) => isAlias) ||
  children.some(({ configurations }) => configurations.length > 0);

export class Workspace {
  /** An empty folder that only this workspace uses. */
  readonly home: string;
  /** The step whose files are in place. */
  loaded: ConfigStep | undefined;
  /** The host in the provider addresses of the Terraform that runs. */
  registryHost = 'registry.terraform.io';
  readonly #test: TestCase;
  readonly #session: Session;
  readonly #recorder: Recorder;
  readonly #toolchain: Toolchain;
  readonly #worker: Worker;
  readonly #layout: Layout;
  readonly #used = new Map<string, ProviderProgram[]>();
  /** The providers of all steps so far, because the state still holds the resources of earlier ones. */
  readonly #addresses = new Set<string>();
  /** Every word of those steps' configs. A warm provider shows Terraform only the types among them. */
  readonly #words = new Set<string>();
  #programs: ChosenProgram[] = [];
  #isWarm = false;
  /** The files of the last step that was placed, and of its child modules. */
  #placed: { step: ConfigStep; texts: string[] } | undefined;
  /** All that the last `init` depended on. */
  #initializedFor: string | undefined;

  constructor(
    home: string,
    test: TestCase,
    session: Session,
    recorder: Recorder,
    toolchain: Toolchain,
    worker: Worker,
  ) {
    this.home = home;
    this.#test = test;
    this.#session = session;
    this.#recorder = recorder;
    this.#toolchain = toolchain;
    this.#worker = worker;
    this.#layout = new Layout(home);
  }

  /** Where Terraform runs. */
  get cwd(): string {
    return this.#layout.cwd;
  }

  /** Sends the providers' requests to this workspace's recorder. */
  attachRecorder(): void {
    this.#worker.route.proxy.attach(this.#recorder);
  }

  /** For the loaded step. `signal` ends the command that is running, and its reason is a TestFailure. */
  terraform(signal: AbortSignal): Terraform {
    return new Terraform({ folder: () => this.cwd, spawn: (args) => this.#spawnWithProviders(args, signal) });
  }

  /** By provider, the programs of all steps so far. */
  describePrograms(describe: (program: ProviderProgram) => string): Record<string, string> {
    const textOf = (programs: ProviderProgram[]): string => [...new Set(programs.map(describe))].join(', ');
    return Object.fromEntries([...this.#used].map(([name, programs]) => [name, textOf(programs)]));
  }

  usesProvider(name: string): boolean {
    return this.#programs.some(({ label }) => label === typeOf(name.toLowerCase()));
  }

  mentions(word: string): boolean {
    return this.#words.has(word);
  }

  /** What the last step's files show to be sensitive, and the schemas' part in that. */
  async readMarked(): Promise<[Marked, SensitivePaths]> {
    const paths = await sensitivePathsOf(this.#programs, this.#toolchain);
    const { step, texts = [] } = this.#placed ?? {};
    return [await markedIn(texts, paths, await variablesOfStep(step, this.#test)), paths];
  }

  loadForImport(applied: ConfigStep, step: ImportStep, signal: AbortSignal): Promise<void> {
    return this.load(configForImport(applied, step, this.#toolchain), signal);
  }

  /** Puts a step's files in place, and its providers at hand. */
  async load(step: ConfigStep, signal: AbortSignal): Promise<void> {
    if (step === this.loaded) return;
    this.loaded = undefined;
    const modules = await this.#placeModules(step, signal);
    const isParsed = modules.every(({ isWhole }) => isWhole);
    if (!isParsed) this.#addresses.add(addressOfProvider(this.#test.provider));
    for (const address of modules.flatMap(({ providers }) => providers)) this.#addresses.add(address);
    await this.#choosePrograms(step);

    const mayBeWarm = !this.#toolchain.cold && isParsed && !hasTwoConfigurations(modules);
    this.#isWarm = mayBeWarm && !(await this.#warmProviders()).includes(undefined);
    await this.#initialize(modules, signal);
    this.loaded = step;
  }

  async #placeModules(step: ConfigStep, signal: AbortSignal): Promise<Modules> {
    const texts = textsOfStep(step, this.#test);
    const root = await outlineOf(texts);
    const unknown = Object.keys(step.variables ?? {}).find((name) => root.isWhole && !root.variables.includes(name));
    if (unknown) throw new TestFailure('check', `variables has "${unknown}", but the config declares no such variable`);
    const endpoint = LOOPBACK_ENDPOINT.exec(texts.join('\n'))?.[1];
    if (endpoint && this.#session.usesCassette) {
      throw new TestFailure(
        'refused',
        `${endpoint} sends requests past tfvcr, so they can be neither recorded nor replayed. Remove it, and give that server as --upstream.`,
      );
    }

    this.#layout.place(step, this.#test, texts);
    const children = root.hasModules ? await this.#installChildModules(signal) : [];
    this.#placed = { step, texts: [texts, ...children].flat() };
    for (const [word] of this.#placed.texts.join('\n').matchAll(/[\w-]+/g)) this.#words.add(word);
    const modules: Modules = [root, ...(await Promise.all(children.map(outlineOf)))];
    this.#layout.complete(root, modules);
    return modules;
  }

  /** Gives the texts of each. */
  async #installChildModules(signal: AbortSignal): Promise<string[][]> {
    const variables = Object.entries(this.#toolchain.env).filter(([name]) => DOWNLOAD_VARIABLES.test(name));
    await this.#terraformWith(Object.fromEntries(variables), signal).get();
    return childModuleFolders(this.cwd).map(textsOfModule);
  }

  async #choosePrograms(step: ConfigStep): Promise<void> {
    const toolchain = this.#toolchain;
    const choices = [...this.#addresses].map((address) => chooseProvider(address, this.#test, step, toolchain));
    this.#programs = await Promise.all(choices.map((choice) => programFor(choice, toolchain)));
    for (const program of this.#programs) {
      this.#used.set(program.label, [...(this.#used.get(program.label) ?? []), program]);
    }
    const { flavor } = await toolchain.programs.terraform(toolchain.terraform);
    if (flavor === 'opentofu') this.registryHost = 'registry.opentofu.org';
  }

  /** Attached providers need no `init`, unless there is a backend to set up or a version to check. */
  async #initialize(modules: Modules, signal: AbortSignal): Promise<void> {
    const [{ hasBackend }] = modules;
    const constraints = modules.flatMap((outline) => outline.constraints);
    const wanted = JSON.stringify([this.cwd, this.#isWarm, hasBackend, constraints, this.#programs]);
    if (wanted === this.#initializedFor) return;
    this.#initializedFor = undefined;
    this.#layout.forgetProviders();
    if (!this.#isWarm || hasBackend || constraints.length > 0) {
      const TF_CLI_CONFIG_FILE = await writeCliConfig(this.home, this.#programs);
      await this.#terraformWith({ ...this.#providerVariables(), TF_CLI_CONFIG_FILE }, signal).init();
    }
    this.#initializedFor = wanted;
  }

  #providerVariables(): Environment {
    const clouds = this.#session.accounts.map(({ cloud }) => cloud);
    return { ...this.#worker.route.variablesFor(clouds, this.#test.provider), ...this.#session.variables };
  }

  /** One for each program, and undefined for one that cannot be attached to. */
  async #warmProviders(): Promise<(WarmProvider | undefined)[]> {
    const { pool, route, folder } = this.#worker;
    const env = childEnvironment(this.#toolchain.env, folder, this.#providerVariables());
    // A provider resolves a relative path from its own folder. Where there may be files, that must be Terraform's.
    const mayHaveFiles = this.#layout.hasUserFiles || this.#programs.some(mayWriteFiles);
    const cwd = mayHaveFiles ? this.cwd : undefined;
    const starting = this.#programs.map((program) => pool.get(program, env, cwd));
    const [providers] = await Promise.all([Promise.all(starting), route.ready()]);
    return providers;
  }

  async #spawnWithProviders(args: readonly string[], signal: AbortSignal): Promise<Output> {
    if (!this.#isWarm) return this.#spawn(args, this.#providerVariables(), [], signal);
    const providers = await this.#warmProviders();
    const attached = new Map<string, WarmProvider>();
    for (const [index, { sourceAddress }] of this.#programs.entries()) {
      const provider = providers[index];
      if (provider === undefined) throw new TestFailure('crash', `the provider ${sourceAddress} did not start again`);
      provider.showOnly(this.#words);
      attached.set(sourceAddress, provider);
    }
    const variables = {
      ...this.#providerVariables(),
      ...NO_GARBAGE_COLLECTION,
      TF_REATTACH_PROVIDERS: reattachment(attached),
    };
    return this.#spawn(args, variables, [...attached.values()], signal);
  }

  /** For the commands that prepare the folder, to which no provider is attached. */
  #terraformWith(variables: Environment, signal: AbortSignal): Terraform {
    return new Terraform({ folder: () => this.cwd, spawn: (args) => this.#spawn(args, variables, [], signal) });
  }

  async #spawn(
    args: readonly string[],
    variables: Environment,
    attached: readonly WarmProvider[],
    signal: AbortSignal,
  ): Promise<Output> {
    const toolchain = this.#toolchain;
    await this.#worker.route.ready();
    const { path } = await toolchain.programs.terraform(toolchain.terraform);
    const env = childEnvironment(toolchain.env, this.#worker.folder, variables);
    return supervise({ binary: path, args, cwd: this.cwd, env, signal }, attached, this.#recorder, this.#worker);
  }
}
