// One state's folder: its files, and the Terraform commands that run in it.
import { dirname } from 'node:path';
import type { Marked } from '../hcl/marked.ts';
import { filesOfStep, folderOfStep } from '../hcl/step-files.ts';
import { markedForStep } from '../hcl/step-marks.ts';
import type { Environment } from '../model/environment.ts';
import type { SensitivePaths } from '../model/schema.ts';
import type { ConfigStep, ImportStep, LoadedStep } from '../model/test.ts';
import type { Snapshot } from '../session/journal.ts';
import type { Recorder } from '../session/recorder.ts';
import { childEnvironment, NO_GARBAGE_COLLECTION } from '../terraform/environment.ts';
import { printedBy } from '../terraform/errors.ts';
import { asksForLog, logVariables } from '../terraform/log.ts';
import { writeCliConfig } from '../terraform/mirror.ts';
import type { Invocation, Output } from '../terraform/process.ts';
import { stateFileIn } from '../terraform/state.ts';
import { Terraform } from '../terraform/terraform.ts';
import { reattachment, type WarmProvider } from '../terraform/warm/provider.ts';
import { inputVariables } from './inputs.ts';
import { Layout } from './layout.ts';
import { Lineup, type Surroundings } from './lineup.ts';
import { configForImport, sensitivePathsOf } from './providers.ts';
import { isParsed, type PlacedModules, placeModules } from './step-modules.ts';
import { supervise } from './supervise.ts';

/** For `terraform get`, which downloads a module whose source is worked out: remote modules are programs, not traffic. */
const DOWNLOAD_VARIABLES = /^((https?|no)_proxy|ssl_cert_(file|dir)|git_ssl_cainfo|ssh_auth_sock)$/i;

/** Their output is a plan or a schema, which is no log, and may have sensitive values. */
const PRINTS_DATA = ['show', 'providers'];

const testFlagsOf = ({ testFile = '' }: LoadedStep): string[] =>
  dirname(testFile) === '.' ? [] : [`-test-directory=${dirname(testFile)}`];

interface Command {
  args: readonly string[];
  /** Ends the command. Its reason is a TestFailure. */
  signal: AbortSignal;
  /** Gets what Terraform printed, also where tfvcr then fails the command. */
  onOutput?(output: Output): void;
}

export class Workspace {
  /** An empty folder that only this workspace uses. */
  readonly home: string;
  readonly lineup: Lineup;
  /** The step whose files are in place. */
  loaded: LoadedStep | undefined;
  /** The host in the provider addresses of the Terraform that runs. */
  registryHost = 'registry.terraform.io';
  readonly #surroundings: Surroundings;
  readonly #recorder: Recorder;
  readonly #layout: Layout;
  /** Of the last step that was placed. */
  #placed: PlacedModules | undefined;
  /** All that the last `init` depended on. */
  #initializedFor: string | undefined;

  constructor(home: string, recorder: Recorder, surroundings: Surroundings) {
    this.home = home;
    this.#recorder = recorder;
    this.#surroundings = surroundings;
    this.#layout = new Layout(home);
    this.lineup = new Lineup(surroundings, this.#layout);
  }

  /** Where Terraform runs. */
  get cwd(): string {
    return this.#layout.cwd;
  }

  get isLogged(): boolean {
    return asksForLog(this.#surroundings.toolchain.env);
  }

  get isDebugged(): boolean {
    return this.#surroundings.toolchain.debugged !== undefined;
  }

  /** Of the loaded step and of the modules that it calls. */
  get texts(): readonly string[] {
    return this.#placed?.texts ?? [];
  }

  /** The outputs that only tfvcr has marked as sensitive, and that are therefore no secrets. */
  get markedOutputs(): readonly string[] {
    return this.#placed?.markedOutputs ?? [];
  }

  /** The commands that will likely come next, in order. */
  expect(commands: (readonly string[])[]): void {
    this.#surroundings.worker.standby.expected = commands.map((args) => ({ args }));
  }

  /** Sends the providers' requests to this workspace's recorder. */
  attachRecorder(): void {
    this.#surroundings.worker.route.proxy.attach(this.#recorder);
  }

  /** For the loaded step. */
  terraform(signal: AbortSignal): Terraform {
    return new Terraform({ folder: () => this.cwd, spawn: (args) => this.#spawnWithProviders({ args, signal }) });
  }

  async runTestFile(flags: readonly string[], signal: AbortSignal, onOutput: (output: Output) => void): Promise<void> {
    await this.#spawnWithProviders({
      args: ['test', '-json', ...flags, ...testFlagsOf(this.loaded ?? {})],
      signal,
      onOutput,
    });
  }

  /** What the last step's files show to be sensitive, and the schemas' part in that. */
  async readMarked(): Promise<[Marked, SensitivePaths]> {
    const { test, toolchain } = this.#surroundings;
    const paths = await sensitivePathsOf(this.lineup.programs, toolchain);
    const { step = { config: '' }, texts = [] } = this.#placed ?? {};
    return [await markedForStep(step, test, { texts, env: toolchain.env }, paths), paths];
  }

  /** The last step's files and the state, as they are now. Without its providers, its secrets are not known. */
  snapshot(): Snapshot | undefined {
    const placed = this.#placed;
    if (placed === undefined || placed.step !== this.lineup.step) return undefined;
    const { step } = placed;
    const { test } = this.#surroundings;
    const config = filesOfStep(step, test);
    if (step.variables) config.set('terraform.tfvars.json', JSON.stringify(step.variables, null, 2));
    const moduleFolder = step.config === undefined ? folderOfStep(step, test) : undefined;
    return { config, moduleFolder, isParsed: isParsed(placed), state: stateFileIn(this.cwd) };
  }

  loadForImport(applied: ConfigStep, step: ImportStep, signal: AbortSignal): Promise<void> {
    return this.load(configForImport(applied, step, this.#surroundings.toolchain), signal);
  }

  /** Puts a step's files in place, and its providers at hand. */
  async load(step: LoadedStep, signal: AbortSignal): Promise<void> {
    if (step === this.loaded) return;
    this.loaded = undefined;
    const { programs, terraform } = this.#surroundings.toolchain;
    if ((await programs.terraform(terraform)).flavor === 'opentofu') this.registryHost = 'registry.opentofu.org';
    this.#placed = await this.#placeModules(step, signal);
    await this.lineup.prepareFor(this.#placed);
    await this.#initialize(this.#placed, signal);
    this.loaded = step;
  }

  #placeModules(step: LoadedStep, signal: AbortSignal): Promise<PlacedModules> {
    const { test, session, toolchain, worker } = this.#surroundings;
    const variables = Object.entries(toolchain.env).filter(([name]) => DOWNLOAD_VARIABLES.test(name));
    return placeModules(step, {
      test,
      layout: this.#layout,
      toolchain,
      janitor: worker.janitor,
      signal,
      usesCassette: session.usesCassette,
      installChildren: () => this.#terraformWith(Object.fromEntries(variables), signal).get(testFlagsOf(step)),
    });
  }

  /** Attached providers need no `init`, unless there is a backend to set up or a version to check. */
  async #initialize({ step, outlines: modules }: PlacedModules, signal: AbortSignal): Promise<void> {
    const { isWarm, programs, variables } = this.lineup;
    const [{ hasBackend }] = modules;
    const constraints = modules.flatMap((outline) => outline.constraints);
    const wanted = JSON.stringify([this.cwd, isWarm, hasBackend, constraints, programs]);
    if (wanted === this.#initializedFor) return;
    this.#initializedFor = undefined;
    this.#layout.forgetProviders();
    if (!isWarm || hasBackend || constraints.length > 0) {
      const TF_CLI_CONFIG_FILE = await writeCliConfig(this.home, programs);
      await this.#terraformWith({ ...variables, TF_CLI_CONFIG_FILE }, signal).init(testFlagsOf(step));
    }
    this.#initializedFor = wanted;
  }

  async #spawnWithProviders(command: Command): Promise<Output> {
    const { session, toolchain } = this.#surroundings;
    const attached = await this.lineup.attached();
    const variables = {
      ...inputVariables(this.#placed?.step, session, toolchain.env),
      ...this.lineup.variables,
      ...(this.lineup.isWarm && NO_GARBAGE_COLLECTION),
      ...(attached.size > 0 && { TF_REATTACH_PROVIDERS: reattachment(attached) }),
    };
    return this.#spawn(command, variables, [...attached.values()]);
  }

  /** For the commands that prepare the folder, to which no provider is attached. */
  #terraformWith(variables: Environment, signal: AbortSignal): Terraform {
    return new Terraform({ folder: () => this.cwd, spawn: (args) => this.#spawn({ args, signal }, variables, []) });
  }

  async #spawn(
    { args, signal, onOutput }: Command,
    variables: Environment,
    attached: readonly WarmProvider[],
  ): Promise<Output> {
    const { session, toolchain, worker } = this.#surroundings;
    const { folder } = worker;
    await worker.route.ready();
    const { path } = await toolchain.programs.terraform(toolchain.terraform);
    const env = childEnvironment(toolchain.env, folder, { ...variables, ...logVariables(toolchain.env, folder) });
    const noted = session.journal.startCommand(args);
    function noteOutput(output: Output): void {
      noted.endedAt = Date.now();
      if (!PRINTS_DATA.includes(args[0] ?? '')) noted.printed = () => printedBy(output);
      onOutput?.(output);
    }
    const launch = { binary: path, args, cwd: this.cwd, env };
    const run = (started?: Invocation['started']): Promise<Output> =>
      supervise({ ...launch, signal, onOutput: noteOutput, started }, attached, this.#recorder, worker);
    // In a real cloud the start of a command counts for nothing.
    const startsEarly = this.lineup.isWarm && attached.length > 0 && !session.isReal;
    return startsEarly ? worker.standby.around(launch, run) : run();
  }
}
