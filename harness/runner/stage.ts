// One state with its steps and its own destroy: the test's, or its fixture's.
import type { CassetteFacts } from '../cassette/cassette.ts';
import { isBug, TestFailure } from '../model/errors.ts';
import { type ConfigStep, isImportStep, type TestStep } from '../model/test.ts';
import type { Journal } from '../session/journal.ts';
import type { Recorder } from '../session/recorder.ts';
import type { Session } from '../session/session.ts';
import { suspectsAmong } from '../session/suspects.ts';
import { TerraformRejection } from '../terraform/errors.ts';
import { entriesByAddress, managedInstances, type State } from '../terraform/state.ts';
import type { Terraform } from '../terraform/terraform.ts';
import { replacementNoter } from './checks/plan.ts';
import { generatedBetween, secretsAmong, withGenerated } from './generated.ts';
import type { LeakAdvice } from './leak-advice.ts';
import { Marks } from './marks.ts';
import { bothPlans, expectedCommands } from './steps/expected-commands.ts';
import { interceptsOf } from './steps/intercepts.ts';
import type { Judge } from './steps/judge.ts';
import { withReplacement } from './steps/miss.ts';
import { runStep } from './steps/step.ts';
import { destroyInReplay, destroyUpstream } from './teardown.ts';
import { DEBUGGING_LIMIT_SECONDS, DESTROY_LIMIT_SECONDS, withinLimit } from './time-limit.ts';
import type { Workspace } from './workspace.ts';

const READING_BLOCKS = ['data', 'ephemeral', 'import'];

/** For what is done once a step has failed. Its own failure is the one to show, such as an interrupt. */
const unlessFailing = <T>(work: Promise<T>): Promise<T | undefined> =>
  work.catch((error: unknown) => {
    if (isBug(error)) throw error;
    return undefined;
  });

export class Stage {
  readonly workspace: Workspace;
  /** The `random`, `time` and `tls` resources that each step made or changed, for the cassette. */
  readonly generated: NonNullable<CassetteFacts['generated']> = {};
  readonly stepsTaken: TestStep[] = [];
  readonly #advice: LeakAdvice;
  readonly #recorder: Recorder;
  readonly #journal: Journal;
  readonly #judge: Judge;
  readonly #marks: Marks;
  readonly #recorded: CassetteFacts | undefined;
  readonly #replacements: Session['replacements'];
  /** The last config that the state belongs to. One that Terraform rejected could not destroy anything. */
  #applied: ConfigStep | undefined;
  #lastConfig: ConfigStep | undefined;
  #hasTestedSomething = false;

  constructor(
    workspace: Workspace,
    recorder: Recorder,
    judge: Judge,
    session: Pick<Session, 'recorded' | 'seed' | 'place' | 'replacements' | 'journal'>,
    advice: LeakAdvice,
  ) {
    this.workspace = workspace;
    this.#recorder = recorder;
    this.#judge = judge;
    this.#recorded = session.recorded;
    this.#journal = session.journal;
    this.#replacements = session.replacements;
    this.#marks = new Marks(recorder, session, (output) => workspace.markedOutputs.includes(output));
    this.#advice = advice;
  }

  /** `next` is the step after it, if there is one. */
  async takeStep(step: TestStep, number: number, signal: AbortSignal, next?: TestStep): Promise<void> {
    const { workspace } = this;
    if (number === 1) workspace.attachRecorder();
    this.stepsTaken.push(step);
    const intercepts = interceptsOf(step.intercept);
    this.#recorder.enter(number, intercepts.routes);
    if (!isImportStep(step)) this.#lastConfig = step;
    const terraform = workspace.terraform(signal);
    const before = terraform.state();
    workspace.expect([step, next].flatMap((it) => expectedCommands(it, this.#judge, () => before)));
    const generated = this.#recorded?.generated?.[number];
    try {
      await runStep(step, {
        terraform,
        recorder: this.#recorder,
        judge: this.#judge,
        marks: this.#marks,
        load: () => this.#load(step, signal),
        restoreGenerated: generated && ((state) => withGenerated(state, generated, workspace.registryHost)),
        planAhead: () => this.#planAhead(step, number, terraform, next),
        onPlan: replacementNoter(this.#replacements, number),
      });
      this.#recorder.checkPhase();
      intercepts.requireFired();
      if (!isImportStep(step) && !step.expectError && !step.planOnly) this.#applied = step;
    } catch (error) {
      const failure = await withReplacement(error, terraform, () => this.#recorder.enter(number));
      await this.keepFiles();
      await this.#keepPlan(number, terraform);
      throw failure;
    } finally {
      this.#takeStock(step, number, before, terraform.state());
    }
  }

  /** What can be judged only once all steps have passed. */
  async checkWholeTest(signal: AbortSignal): Promise<void> {
    const terraform = this.workspace.terraform(signal);
    const state = terraform.state();
    if (!this.#hasTestedSomething && !this.workspace.lineup.mentions('ephemeral')) {
      this.#judge.provedNothing('no config has a resource, a data source, an output or a check, so nothing was tested');
    }
    this.#judge.requireReadable(state);

    const last = this.#lastConfig;
    if (!this.#judge.destroysWithLastConfig || !last?.expectError || managedInstances(state).length === 0) return;
    try {
      await this.workspace.load(last, signal);
      await terraform.plan({ destroy: true, refresh: false });
    } catch (error) {
      if (!(error instanceof TerraformRejection)) throw error;
      throw new TestFailure('check', `Go destroys with the last step's config, and there ${error.message}`);
    }
  }

  /** Throws a TestFailure where something is or may be left. Otherwise it gives what the user should be told. */
  async tearDown(hasFailed: boolean): Promise<string[]> {
    const { workspace } = this;
    // The cassette cannot answer the destroy of a replay that went astray, and a provider would retry it for seconds.
    if (this.#recorded && hasFailed && !workspace.lineup.mayActLocally) return [];
    const recorder = this.#recorder;
    const usual = DESTROY_LIMIT_SECONDS[recorder.responder.isRemote ? 'remote' : 'local'];
    const seconds = workspace.isDebugged ? DEBUGGING_LIMIT_SECONDS : usual;
    workspace.attachRecorder();
    recorder.enter('destroy');
    return withinLimit(seconds, 'the destroy', recorder, undefined, (signal) => {
      const applied = this.#applied;
      const load = applied && (() => workspace.load(applied, signal));
      const { failsOnFirstDestroy } = this.#judge;
      const teardown = {
        terraform: workspace.terraform(signal),
        load,
        recorder,
        signal,
        hasFailed,
        failsOnFirstDestroy,
      };
      return this.#recorded ? destroyInReplay(teardown) : destroyUpstream(teardown, this.#advice);
    });
  }

  /** For the user to look at. A replay that needs no marks for matching reads them only now. */
  async keepFiles(): Promise<void> {
    if (this.#journal.snapshot) return;
    const marked = await unlessFailing(this.workspace.readMarked());
    if (marked === undefined) return;
    this.#marks.learnConfig(...marked);
    this.#journal.snapshot = this.workspace.snapshot();
  }

  /** In place of the destroy: keeps the state, and says how to finish by hand. What was being made is in no state yet. */
  abandon(): string[] {
    return [...this.#advice.toDelete(suspectsAmong(this.#recorder.calls).toReversed()), this.#advice.keepState()];
  }

  async #load(step: TestStep, signal: AbortSignal): Promise<void> {
    const { workspace } = this;
    if (!isImportStep(step)) await workspace.load(step, signal);
    else if (this.#applied) await workspace.loadForImport(this.#applied, step, signal);
    const needsMarks = this.#recorder.scrubber.scrubsMarked || workspace.isLogged;
    if (needsMarks) this.#marks.learnConfig(...(await workspace.readMarked()));

    const unused = Object.keys(step.providers ?? {}).find((name) => !workspace.lineup.uses(name));
    if (unused && !this.#judge.allowsUnusedProviders) {
      throw new TestFailure('check', `providers has "${unused}", but the config uses no such provider`);
    }
  }

  /** Only in a replay, and where a plan without a refresh has no cause to send a request, so that order cannot matter. */
  async #planAhead(step: TestStep, number: number, terraform: Terraform, next?: TestStep): Promise<void> {
    const { workspace } = this;
    if (isImportStep(step)) return;
    // The id of an import may be known only now.
    workspace.expect([...bothPlans(step), ...expectedCommands(next, this.#judge, () => terraform.state())]);
    const mayRead = step.intercept !== undefined || READING_BLOCKS.some((word) => workspace.lineup.mentions(word));
    if (!this.#recorded || !workspace.lineup.isWarm || workspace.isDebugged || mayRead) return;
    const haveSucceeded = await workspace.lineup.whileSharingPlans(() => terraform.planBoth(step));
    // A fault is thrown with the plan that it belongs to.
    if (!haveSucceeded) this.#recorder.enter(number);
  }

  /** A plan may show what is sensitive in the failure's message, too. */
  async #keepPlan(number: number, terraform: Terraform): Promise<void> {
    if (this.workspace.loaded === undefined) return;
    // This forgets a fault, after which Terraform could not run.
    this.#recorder.enter(number);
    this.#journal.plan = await unlessFailing(terraform.describePlan());
    if (this.#marks.needsPlan) await unlessFailing(this.#marks.learnPlan(terraform));
  }

  /** After a step, whether it passed or not. */
  #takeStock(step: TestStep, number: number, before: State, after: State): void {
    if (after.serial !== before.serial && this.workspace.loaded) this.#applied = this.workspace.loaded;
    const generated = generatedBetween(before, after);
    if (generated.length > 0) this.generated[number] = generated;
    for (const secret of secretsAmong(after)) this.#recorder.scrubber.addSecret(secret);
    this.#marks.learnState(after);

    const hasContent = entriesByAddress(after).size > 0 || (after.check_results ?? []).length > 0;
    const demandsSomething =
      isImportStep(step) ||
      step.expectError ||
      step.expectNonEmptyPlan ||
      Object.keys(step.expectActions ?? {}).length > 0;
    if (hasContent || demandsSomething) this.#hasTestedSomething = true;
  }
}
