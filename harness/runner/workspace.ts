// One state's folder: its files, and the providers that serve it, warm or cold.
import { dirname } from 'node:path';
import { cloudOfProvider } from '../clouds/clouds.ts';
import type { Marked } from '../hcl/marked.ts';
import { filesOfStep, folderOfStep } from '../hcl/step-files.ts';
import { markedForStep } from '../hcl/step-marks.ts';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { SensitivePaths } from '../model/schema.ts';
import type { ConfigStep, ImportStep, LoadedStep, TestCase } from '../model/test.ts';
import type { Snapshot } from '../session/journal.ts';
import type { Recorder } from '../session/recorder.ts';
import type { Session } from '../session/session.ts';
import { childEnvironment, NO_GARBAGE_COLLECTION } from '../terraform/environment.ts';
import { printedBy } from '../terraform/errors.ts';
import type { ProviderProgram } from '../terraform/install/programs.ts';
import { asksForLog, logVariables } from '../terraform/log.ts';
import { writeCliConfig } from '../terraform/mirror.ts';
import type { Invocation, Output } from '../terraform/process.ts';
import { stateFileIn } from '../terraform/state.ts';
import { Terraform } from '../terraform/terraform.ts';
import { reattachment, type WarmProvider } from '../terraform/warm/provider.ts';
import { GENERATING_PROVIDERS } from './generated.ts';
import type { Generators } from './generators.ts';
import { inputVariables } from './inputs.ts';
import { Layout } from './layout.ts';
import {
  addressOfProvider,
  type ChosenProgram,
  chooseProvider,
  configForImport,
  notesOnPins,
  programFor,
  sensitivePathsOf,
  typeOf,
} from './providers.ts';
import type { Toolchain } from './settings.ts';
import { type PlacedModules, placeModules } from './step-modules.ts';
import { supervise } from './supervise.ts';
import type { Worker } from './worker.ts';

/** For `terraform get`, which downloads a module whose source is worked out: remote modules are programs, not traffic. */
const DOWNLOAD_VARIABLES = /^((https?|no)_proxy|ssl_cert_(file|dir)|git_ssl_cainfo|ssh_auth_sock)$/i;

/** Their output is a plan or a schema, which is no log, and may have sensitive values. */
const PRINTS_DATA = ['show', 'providers'];

const mayWriteFiles = ({ name }: ProviderProgram): boolean =>
  !cloudOfProvider(name) && !GENERATING_PROVIDERS.includes(name);

type Modules = PlacedModules['outlines'];

/** The default one, and one for each alias and each block in a child module. */
function configurationCount([root, ...children]: Modules, sourceAddress: string): number {
  const further = [
    ...root.configurations.filter(({ isAlias }) => isAlias),
    ...children.flatMap((it) => it.configurations),
  ];
  return 1 + further.filter(({ provider }) => sourceAddress.endsWith(`/${provider}`)).length;
}

const testFlagsOf = ({ testFile = '' }: LoadedStep): string[] =>
  dirname(testFile) === '.' ? [] : [`-test-directory=${dirname(testFile)}`];

export class Workspace {
  /** An empty folder that only this workspace uses. */
  readonly home: string;
  /** The step whose files are in place. */
  loaded: LoadedStep | undefined;
  /** What the user should know of the providers that were chosen. */
  readonly notes = new Set<string>();
  /** The host in the provider addresses of the Terraform that runs. */
  registryHost = 'registry.terraform.io';
  readonly #test: TestCase;
  readonly #session: Session;
  readonly #recorder: Recorder;
  readonly #toolchain: Toolchain;
  readonly #worker: Worker;
  readonly #layout: Layout;
  /** Where the state is not enough to give `random`, `time` and `tls` their recorded values. */
  readonly #generators: Generators | undefined;
  readonly #used = new Map<string, ProviderProgram[]>();
  /** The providers of all steps so far, because the state still holds the resources of earlier ones. */
  readonly #addresses = new Set<string>();
  /** Every word of those steps' configs. A warm provider shows Terraform only the types among them. */
  readonly #words = new Set<string>();
  #programs: ChosenProgram[] = [];
  #programsAreFor: LoadedStep | undefined;
  #isWarm = false;
  /** Whether no command has run with the loaded step yet. */
  #isNewStep = true;
  /** Of the last step that was placed. */
  #placed: PlacedModules | undefined;
  /** All that the last `init` depended on. */
  #initializedFor: string | undefined;

  constructor(
    home: string,
    test: TestCase,
    session: Session,
    recorder: Recorder,
    toolchain: Toolchain,
    worker: Worker,
    generators?: Generators,
  ) {
    this.#generators = generators;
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

  get isWarm(): boolean {
    return this.#isWarm;
  }

  /** The commands that will likely come next, in order. */
  expect(commands: (readonly string[])[]): void {
    this.#worker.standby.expected = commands;
  }

  get isLogged(): boolean {
    return asksForLog(this.#toolchain.env);
  }

  get isDebugged(): boolean {
    return this.#toolchain.debugged !== undefined;
  }

  /** Sends the providers' requests to this workspace's recorder. */
  attachRecorder(): void {
    this.#worker.route.proxy.attach(this.#recorder);
  }

  /** For the loaded step. `signal` ends the command that is running, and its reason is a TestFailure. */
  terraform(signal: AbortSignal): Terraform {
    return new Terraform({ folder: () => this.cwd, spawn: (args) => this.#spawnWithProviders(args, signal) });
  }

  /** `onOutput` gets what Terraform printed, also where tfvcr then fails the command. */
  async runTestFile(flags: readonly string[], signal: AbortSignal, onOutput: (output: Output) => void): Promise<void> {
    await this.#spawnWithProviders(['test', '-json', ...flags, ...testFlagsOf(this.loaded ?? {})], signal, onOutput);
  }

  /** Of the loaded step and of the modules that it calls. */
  get texts(): readonly string[] {
    return this.#placed?.texts ?? [];
  }

  /** The outputs that only tfvcr has marked as sensitive, and that are therefore no secrets. */
  get markedOutputs(): readonly string[] {
    return this.#placed?.markedOutputs ?? [];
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
    const { step = { config: '' }, texts = [] } = this.#placed ?? {};
    return [await markedForStep(step, this.#test, { texts, env: this.#toolchain.env }, paths), paths];
  }

  /** The last step's files and the state, as they are now. Without its providers, its secrets are not known. */
  snapshot(): Snapshot | undefined {
    const step = this.#placed?.step;
    if (step === undefined || step !== this.#programsAreFor) return undefined;
    const config = filesOfStep(step, this.#test);
    if (step.variables) config.set('terraform.tfvars.json', JSON.stringify(step.variables, null, 2));
    const moduleFolder = step.config === undefined ? folderOfStep(step, this.#test) : undefined;
    const isParsed = this.#placed?.outlines.every(({ isWhole }) => isWhole) === true;
    return { config, moduleFolder, isParsed, state: stateFileIn(this.cwd) };
  }

  loadForImport(applied: ConfigStep, step: ImportStep, signal: AbortSignal): Promise<void> {
    return this.load(configForImport(applied, step, this.#toolchain), signal);
  }

  /** Puts a step's files in place, and its providers at hand. */
  async load(step: LoadedStep, signal: AbortSignal): Promise<void> {
    if (step === this.loaded) return;
    this.loaded = undefined;
    this.#isNewStep = true;
    const placed = await this.#placeModules(step, signal);
    const modules = placed.outlines;
    const isParsed = modules.every(({ isWhole }) => isWhole);
    if (!isParsed && this.#test.provider) this.#addresses.add(addressOfProvider(this.#test.provider));
    for (const address of modules.flatMap(({ providers }) => providers)) this.#addresses.add(address);
    await this.#choosePrograms(placed);

    const whyCold = await this.#whyCold(placed);
    this.#isWarm = whyCold === undefined;
    this.#session.journal.whyCold ??= whyCold;
    await this.#initialize(placed, signal);
    this.loaded = step;
  }

  /** Undefined where the providers can be kept running. */
  async #whyCold(placed: PlacedModules): Promise<string | undefined> {
    if (this.#toolchain.cold) return this.isLogged ? 'TF_LOG is set' : '--cold was given';
    if (!placed.outlines.every(({ isWhole }) => isWhole)) return 'tfvcr could not parse the config';
    return (await this.#warmProviders()).includes(undefined) ? 'a provider could not be attached to' : undefined;
  }

  /** By source address, the providers that are attached even where the others are cold. */
  async #alwaysAttached(): Promise<Map<string, WarmProvider>> {
    const debugged = await this.#toolchain.debugged?.among(
      this.#programs,
      this.#providerVariables(),
      this.#worker.folder,
    );
    return new Map([...(this.#generators?.running ?? []), ...(debugged ?? [])]);
  }

  async #placeModules(step: LoadedStep, signal: AbortSignal): Promise<PlacedModules> {
    const toolchain = this.#toolchain;
    const variables = Object.entries(toolchain.env).filter(([name]) => DOWNLOAD_VARIABLES.test(name));
    this.#placed = await placeModules(step, {
      test: this.#test,
      layout: this.#layout,
      toolchain,
      janitor: this.#worker.janitor,
      signal,
      usesCassette: this.#session.usesCassette,
      installChildren: () => this.#terraformWith(Object.fromEntries(variables), signal).get(testFlagsOf(step)),
    });
    for (const [word] of this.#placed.texts.join('\n').matchAll(/[\w-]+/g)) this.#words.add(word);
    return this.#placed;
  }

  async #choosePrograms({ step, pins }: PlacedModules): Promise<void> {
    const toolchain = this.#toolchain;
    const choices = [...this.#addresses].map((address) => chooseProvider(address, this.#test, step, toolchain, pins));
    this.#programs = await Promise.all(choices.map((choice) => programFor(choice, toolchain)));
    this.#programsAreFor = step;
    await this.#generators?.start(this.#programs);
    if (step.providers === undefined) for (const note of notesOnPins(choices, pins)) this.notes.add(note);
    for (const program of this.#programs) {
      this.#used.set(program.label, [...(this.#used.get(program.label) ?? []), program]);
    }
    const { flavor } = await toolchain.programs.terraform(toolchain.terraform);
    if (flavor === 'opentofu') this.registryHost = 'registry.opentofu.org';
  }

  /** Attached providers need no `init`, unless there is a backend to set up or a version to check. */
  async #initialize({ step, outlines: modules }: PlacedModules, signal: AbortSignal): Promise<void> {
    const [{ hasBackend }] = modules;
    const constraints = modules.flatMap((outline) => outline.constraints);
    const wanted = JSON.stringify([this.cwd, this.#isWarm, hasBackend, constraints, this.#programs]);
    if (wanted === this.#initializedFor) return;
    this.#initializedFor = undefined;
    this.#layout.forgetProviders();
    if (!this.#isWarm || hasBackend || constraints.length > 0) {
      const TF_CLI_CONFIG_FILE = await writeCliConfig(this.home, this.#programs);
      await this.#terraformWith({ ...this.#providerVariables(), TF_CLI_CONFIG_FILE }, signal).init(testFlagsOf(step));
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
    const running = await this.#alwaysAttached();
    const starting = this.#programs.map((program) => running.get(program.sourceAddress) ?? pool.get(program, env, cwd));
    const [providers] = await Promise.all([Promise.all(starting), route.ready()]);
    return providers;
  }

  async #spawnWithProviders(
    args: readonly string[],
    signal: AbortSignal,
    onOutput?: (output: Output) => void,
  ): Promise<Output> {
    const attached = this.#isWarm ? await this.#attachAll() : await this.#alwaysAttached();
    const variables = {
      ...inputVariables(this.#placed?.step, this.#session, this.#toolchain.env),
      ...this.#providerVariables(),
      ...(this.#isWarm && NO_GARBAGE_COLLECTION),
      ...(attached.size > 0 && { TF_REATTACH_PROVIDERS: reattachment(attached) }),
    };
    return this.#spawn(args, variables, [...attached.values()], signal, onOutput);
  }

  /** By source address. */
  async #attachAll(): Promise<Map<string, WarmProvider>> {
    const providers = await this.#warmProviders();
    const attached = new Map<string, WarmProvider>();
    for (const [index, { sourceAddress }] of this.#programs.entries()) {
      const provider = providers[index];
      if (provider === undefined) throw new TestFailure('crash', `the provider ${sourceAddress} did not start again`);
      provider.relay.showOnly(this.#words);
      if (this.#isNewStep) provider.relay.forgetChecks();
      if (this.#placed) provider.relay.reserve(configurationCount(this.#placed.outlines, sourceAddress));
      attached.set(sourceAddress, provider);
    }
    this.#isNewStep = false;
    return attached;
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
    onOutput?: (output: Output) => void,
  ): Promise<Output> {
    const toolchain = this.#toolchain;
    await this.#worker.route.ready();
    const { path } = await toolchain.programs.terraform(toolchain.terraform);
    const { folder } = this.#worker;
    const env = childEnvironment(toolchain.env, folder, { ...variables, ...logVariables(toolchain.env, folder) });
    const noted = this.#session.journal.startCommand(args);
    function noteOutput(output: Output): void {
      noted.endedAt = Date.now();
      if (!PRINTS_DATA.includes(args[0] ?? '')) noted.printed = () => printedBy(output);
      onOutput?.(output);
    }
    const launch = { binary: path, args, cwd: this.cwd, env };
    const command = { ...launch, signal, onOutput: noteOutput };
    const run = (started?: Invocation['started']): Promise<Output> =>
      supervise({ ...command, started }, attached, this.#recorder, this.#worker);
    // In a real cloud the start of a command counts for nothing.
    const startsEarly = this.#isWarm && attached.length > 0 && !this.#session.isReal;
    return startsEarly ? this.#worker.standby.around(launch, run) : run();
  }
}
