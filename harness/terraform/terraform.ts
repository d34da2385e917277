// Terraform's commands as typed methods. Each throws a TerraformRejection where Terraform reports an error.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorsIn, TerraformRejection } from './errors.ts';
import { EXIT_CODE_OF_CHANGES, type PlanSummary, parsePlan, summarizePlan, type WholePlan } from './plan.ts';
import type { Output } from './process.ts';
import { readState, STATE_FILE, type State, writeState } from './state.ts';
import { parseResourceTypes, type TypeOfResource } from './types.ts';

const PLAN_FILE = '.terraform.tfvcr-plan';
const UNREFRESHED_PLAN_FILE = '.terraform.tfvcr-plan-unrefreshed';
const IMPORT_STATE_FILE = '.terraform.tfvcr-import';
/** Nothing else uses the folder, so a lock and a backup would only cost time. */
const PLAN = ['plan', '-json', '-lock=false'] as const;
const APPLY = ['-json', '-lock=false', '-backup=-'];
const IMPORT = ['-no-color', '-lock=false', '-backup=-', `-state=${IMPORT_STATE_FILE}`];

type Args = [command: string, ...flags: string[]];

/** Where and how the commands run. */
export interface Launcher {
  folder(): string;
  spawn(args: readonly string[]): Promise<Output>;
}

export interface PlanOptions {
  destroy?: boolean;
  /** False plans against the state as it is, without reading the cloud. */
  refresh?: boolean;
}

const flagsOf = ({ destroy = false, refresh = true }: PlanOptions): string[] => [
  ...(destroy ? ['-destroy'] : []),
  ...(refresh ? [] : ['-refresh=false']),
];

const planFileOf = ({ refresh = true }: PlanOptions): string => (refresh ? PLAN_FILE : UNREFRESHED_PLAN_FILE);

/** The plans that follow an apply: one without a refresh, then one with it. */
export const optionsOfBothPlans = ({ destroy }: Pick<PlanOptions, 'destroy'>): [PlanOptions, PlanOptions] => [
  { destroy, refresh: false },
  { destroy },
];

/** Of the commands that steps are made of. */
export const ARGS = {
  plan: (options: PlanOptions): Args => [
    ...PLAN,
    '-detailed-exitcode',
    `-out=${planFileOf(options)}`,
    ...flagsOf(options),
  ],
  apply: (options: PlanOptions): Args => ['apply', ...APPLY, '-auto-approve', ...flagsOf(options)],
  applyPlan: ['apply', ...APPLY, PLAN_FILE] as Args,
  import: (address: string, id: string): Args => ['import', ...IMPORT, '--', address, id],
  destroy: (options: PlanOptions): Args => ['destroy', ...APPLY, '-auto-approve', ...flagsOf(options)],
};

export class Terraform {
  readonly #launcher: Launcher;
  /** By file, the plans that `planBoth` has made and that nobody has asked for yet. */
  readonly #madeAhead = new Map<string, Promise<PlanSummary>>();
  /** Of the last plan. */
  #planFile: string | undefined;

  constructor(launcher: Launcher) {
    this.#launcher = launcher;
  }

  /** Read from the file, which saves a command. */
  state(): State {
    return readState(this.#path(STATE_FILE));
  }

  replaceState(state: State): void {
    writeState(this.#path(STATE_FILE), state);
  }

  async init(flags: readonly string[] = []): Promise<void> {
    await this.#succeed(['init', '-no-color', '-reconfigure', ...flags]);
  }

  /** Installs the child modules. */
  async get(flags: readonly string[] = []): Promise<void> {
    await this.#succeed(['get', '-no-color', ...flags]);
  }

  /** The plan is saved, for `showPlan`, and with a refresh also for `applyPlan`. */
  plan(options: PlanOptions = {}): Promise<PlanSummary> {
    this.#planFile = planFileOf(options);
    const madeAhead = this.#madeAhead.get(this.#planFile);
    this.#madeAhead.delete(this.#planFile);
    return madeAhead ?? this.#makePlan(options);
  }

  /**
   * Makes the plans without and with a refresh at the same time, for the next two calls of `plan`. False where one failed.
   * The first is then made again when it is asked for, since a request of the second may have failed it.
   */
  async planBoth(options: Pick<PlanOptions, 'destroy'>): Promise<boolean> {
    const [withoutRefresh, withRefresh] = optionsOfBothPlans(options);
    const unrefreshed = this.#makePlan(withoutRefresh);
    const refreshed = this.#makePlan(withRefresh);
    const endings = await Promise.allSettled([unrefreshed, refreshed]);
    const haveSucceeded = endings.every(({ status }) => status === 'fulfilled');
    if (haveSucceeded) this.#madeAhead.set(UNREFRESHED_PLAN_FILE, unrefreshed);
    this.#madeAhead.set(PLAN_FILE, refreshed);
    return haveSucceeded;
  }

  async showPlan(file = this.#planFile ?? PLAN_FILE): Promise<WholePlan> {
    const { stdout } = await this.#succeed(['show', '-json', file]);
    return parsePlan(stdout);
  }

  /** The last plan as Terraform prints it, without its sensitive values. Where there is none, one is made. */
  async describePlan(): Promise<string> {
    if (!this.#planFile || !existsSync(this.#path(this.#planFile))) await this.plan({ refresh: false });
    return (await this.#succeed(['show', '-no-color', this.#planFile ?? PLAN_FILE])).stdout;
  }

  async applyPlan(): Promise<void> {
    await this.#succeed(ARGS.applyPlan);
  }

  /** Plans and applies in one command. */
  async apply(options: PlanOptions = {}): Promise<void> {
    await this.#succeed(ARGS.apply(options));
  }

  /** Brings the state up to date with the cloud, and changes nothing there. */
  async refresh(): Promise<void> {
    await this.#succeed(['apply', ...APPLY, '-auto-approve', '-refresh-only']);
  }

  /** Gives `into` with the imported resource. The folder's own state stays as it is. */
  async import(address: string, id: string, into: State): Promise<State> {
    const file = this.#path(IMPORT_STATE_FILE);
    writeState(file, into);
    await this.#succeed(ARGS.import(address, id));
    return readState(file);
  }

  async destroy(options: Pick<PlanOptions, 'refresh'> = {}): Promise<void> {
    await this.#succeed(ARGS.destroy(options));
  }

  /** The attributes that the providers' resources and data sources can have. */
  async resourceTypes(): Promise<TypeOfResource> {
    const { stdout } = await this.#succeed(['providers', 'schema', '-json']);
    return parseResourceTypes(stdout);
  }

  async #makePlan(options: PlanOptions): Promise<PlanSummary> {
    // A plan that fails may save nothing, and an earlier one would be taken for it.
    rmSync(this.#path(planFileOf(options)), { force: true });
    const output = await this.#launcher.spawn(ARGS.plan(options));
    // A panic ends with the exit code of a plan with changes.
    const hasChanges = output.exitCode === EXIT_CODE_OF_CHANGES && output.stderr === '';
    if (output.exitCode !== 0 && !hasChanges) throw new TerraformRejection('plan', errorsIn(output));
    return summarizePlan(output);
  }

  #path(file: string): string {
    return join(this.#launcher.folder(), file);
  }

  async #succeed(args: Args): Promise<Output> {
    const output = await this.#launcher.spawn(args);
    if (output.exitCode !== 0) throw new TerraformRejection(args[0], errorsIn(output));
    return output;
  }
}
