// The providers that serve one workspace: which programs they are, and whether they are kept running.
import { cloudOfProvider } from '../clouds/clouds.ts';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { LoadedStep, TestCase } from '../model/test.ts';
import type { Session } from '../session/session.ts';
import { childEnvironment } from '../terraform/environment.ts';
import type { ProviderProgram } from '../terraform/install/programs.ts';
import { asksForLog } from '../terraform/log.ts';
import type { WarmProvider } from '../terraform/warm/provider.ts';
import { GENERATING_PROVIDERS } from './generated.ts';
import type { Generators } from './generators.ts';
import type { Layout } from './layout.ts';
import { addressOfProvider, type ChosenProgram, chooseProvider, notesOnPins, programFor, typeOf } from './providers.ts';
import type { Toolchain } from './settings.ts';
import { isParsed, type PlacedModules } from './step-modules.ts';
import type { Worker } from './worker.ts';

/** What one attempt at a test runs with. */
export interface Surroundings {
  test: TestCase;
  session: Session;
  toolchain: Toolchain;
  worker: Worker;
  /** Where the state is not enough to give `random`, `time` and `tls` their recorded values. */
  generators?: Generators;
}

const mayWriteFiles = ({ name }: ProviderProgram): boolean =>
  !cloudOfProvider(name) && !GENERATING_PROVIDERS.includes(name);

/** The default one, and one for each alias and each block in a child module. */
function configurationCount({ outlines: [root, ...children] }: PlacedModules, sourceAddress: string): number {
  const aliases = root.configurations.filter(({ isAlias }) => isAlias);
  const further = [...aliases, ...children.flatMap(({ configurations }) => configurations)];
  return 1 + further.filter(({ provider }) => sourceAddress.endsWith(`/${provider}`)).length;
}

export class Lineup {
  programs: ChosenProgram[] = [];
  /** The step that `programs` were chosen for. */
  step: LoadedStep | undefined;
  isWarm = false;
  /** What the user should know of the choice. */
  readonly notes = new Set<string>();
  readonly #surroundings: Surroundings;
  readonly #layout: Layout;
  readonly #used = new Map<string, ProviderProgram[]>();
  /** The providers of all steps so far, because the state still holds the resources of earlier ones. */
  readonly #addresses = new Set<string>();
  /** Every word of those steps' configs. A warm provider shows Terraform only the types among them. */
  readonly #words = new Set<string>();

  constructor(surroundings: Surroundings, layout: Layout) {
    this.#surroundings = surroundings;
    this.#layout = layout;
  }

  /** Those that lead a provider to the proxy, and name its project. */
  get variables(): Environment {
    const { test, session, worker } = this.#surroundings;
    const clouds = session.accounts.map(({ cloud }) => cloud);
    return { ...worker.route.variablesFor(clouds, test.provider), ...session.variables };
  }

  /** Whether the steps so far may have made something on this machine, such as a `local_file`. */
  get mayActLocally(): boolean {
    return this.programs.some(mayWriteFiles) || this.mentions('provisioner');
  }

  /** By provider, the programs of all steps so far. */
  describe(describeOne: (program: ProviderProgram) => string): Record<string, string> {
    const textOf = (programs: ProviderProgram[]): string => [...new Set(programs.map(describeOne))].join(', ');
    return Object.fromEntries([...this.#used].map(([name, programs]) => [name, textOf(programs)]));
  }

  uses(name: string): boolean {
    return this.programs.some(({ label }) => label === typeOf(name.toLowerCase()));
  }

  mentions(word: string): boolean {
    return this.#words.has(word);
  }

  /** Chooses the programs for a step, and starts them where they can be kept running. */
  async prepareFor(placed: PlacedModules): Promise<void> {
    for (const [word] of placed.texts.join('\n').matchAll(/[\w-]+/g)) this.#words.add(word);
    await this.#choosePrograms(placed);
    const whyCold = await this.#whyCold(placed);
    this.isWarm = whyCold === undefined;
    this.#surroundings.session.journal.whyCold ??= whyCold;
    for (const [address, { relay }] of await this.attached()) {
      relay.forgetChecks();
      relay.reserve(configurationCount(placed, address));
    }
  }

  /** By source address, the running providers that the next command is to use. */
  async attached(): Promise<Map<string, WarmProvider>> {
    if (!this.isWarm) return this.#alwaysAttached();
    const providers = await this.#warmProviders();
    const attached = new Map<string, WarmProvider>();
    for (const [index, { sourceAddress }] of this.programs.entries()) {
      const provider = providers[index];
      if (provider === undefined) throw new TestFailure('crash', `the provider ${sourceAddress} did not start again`);
      provider.relay.showOnly(this.#words);
      attached.set(sourceAddress, provider);
    }
    return attached;
  }

  /** Only for plans that run at the same time. An apply plans again to see whether the provider keeps to its plan. */
  async whileSharingPlans<T>(work: () => Promise<T>): Promise<T> {
    const relays = [...(await this.attached()).values()].map(({ relay }) => relay);
    for (const relay of relays) relay.sharePlans(true);
    try {
      return await work();
    } finally {
      for (const relay of relays) relay.sharePlans(false);
    }
  }

  async #choosePrograms(placed: PlacedModules): Promise<void> {
    const { test, toolchain, generators } = this.#surroundings;
    const { step, pins, outlines } = placed;
    if (!isParsed(placed) && test.provider) this.#addresses.add(addressOfProvider(test.provider));
    for (const address of outlines.flatMap(({ providers }) => providers)) this.#addresses.add(address);
    const choices = [...this.#addresses].map((address) => chooseProvider(address, test, step, toolchain, pins));
    this.programs = await Promise.all(choices.map((choice) => programFor(choice, toolchain)));
    this.step = step;
    await generators?.start(this.programs);
    if (step.providers === undefined) for (const note of notesOnPins(choices, pins)) this.notes.add(note);
    for (const program of this.programs) {
      this.#used.set(program.label, [...(this.#used.get(program.label) ?? []), program]);
    }
  }

  /** Undefined where the providers can be kept running. */
  async #whyCold(placed: PlacedModules): Promise<string | undefined> {
    const { cold, env } = this.#surroundings.toolchain;
    if (cold) return asksForLog(env) ? 'TF_LOG is set' : '--cold was given';
    if (!isParsed(placed)) return 'tfvcr could not parse the config';
    return (await this.#warmProviders()).includes(undefined) ? 'a provider could not be attached to' : undefined;
  }

  /** By source address, the providers that are attached even where the others are cold. */
  async #alwaysAttached(): Promise<Map<string, WarmProvider>> {
    const { toolchain, worker, generators } = this.#surroundings;
    const debugged = await toolchain.debugged?.among(this.programs, this.variables, worker.folder);
    return new Map([...(generators?.running ?? []), ...(debugged ?? [])]);
  }

  /** One for each program, and undefined for one that cannot be attached to. */
  async #warmProviders(): Promise<(WarmProvider | undefined)[]> {
    const { toolchain, worker } = this.#surroundings;
    const { pool, route, folder } = worker;
    const env = childEnvironment(toolchain.env, folder, this.variables);
    // A provider resolves a relative path from its own folder. Where there may be files, that must be Terraform's.
    const mayHaveFiles = this.#layout.hasUserFiles || this.programs.some(mayWriteFiles);
    const cwd = mayHaveFiles ? this.#layout.cwd : undefined;
    const running = await this.#alwaysAttached();
    const starting = this.programs.map((program) => running.get(program.sourceAddress) ?? pool.get(program, env, cwd));
    const [providers] = await Promise.all([Promise.all(starting), route.ready()]);
    return providers;
  }
}
