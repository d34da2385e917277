// One state with its steps and its own destroy: the test's, or its fixture's.
import type { CassetteFacts } from '../cassette/cassette.ts';
import { type ConfigStep, isImportStep, type Step } from '../model/test.ts';
import { generatedBetween, secretsAmong } from './generated.ts';
import { configForImport } from './providers.ts';
import { runStep } from './steps.ts';
import { tearDown } from './teardown.ts';
import { withinLimit } from './time-limit.ts';
import { Workspace, type WorkspaceOptions } from './workspace.ts';

const DESTROY_LIMIT_SECONDS = { real: 3600, unreal: 120 };

export type Generated = NonNullable<CassetteFacts['generated']>;

export class Stage {
  readonly workspace: Workspace;
  readonly generated: Generated = {};
  readonly #recorded: Generated;
  /** The last config that the state belongs to. One that Terraform rejected could not destroy anything. */
  #applied: ConfigStep | undefined;

  constructor(options: WorkspaceOptions, recorded: Generated = {}) {
    this.#recorded = recorded;
    this.workspace = new Workspace(options);
  }

  async run(step: Step, number: number, signal: AbortSignal): Promise<void> {
    const { workspace } = this;
    const { recorder, worker, settings } = workspace.options;
    if (number === 1) worker.route.proxy.attach(recorder);
    workspace.signal = signal;
    recorder.enter(number);
    const before = workspace.state;
    try {
      if (isImportStep(step) && this.#applied) await workspace.load(configForImport(this.#applied, step, settings));
      await runStep(workspace, step, this.#recorded[number]);
      recorder.checkPhase();
      if (!isImportStep(step) && !step.expectError && !step.planOnly) this.#applied = step;
    } finally {
      const after = workspace.state;
      if (after.serial !== before.serial && workspace.loaded) this.#applied = workspace.loaded;
      const generated = generatedBetween(before, after);
      if (generated.length > 0) this.generated[number] = generated;
      for (const secret of secretsAmong(after)) recorder.scrubber.addSecret(secret);
    }
  }

  tearDown(hasFailed: boolean): Promise<string[]> {
    const { recorder, worker, session } = this.workspace.options;
    const seconds = DESTROY_LIMIT_SECONDS[recorder.source.isReal ? 'real' : 'unreal'];
    worker.route.proxy.attach(recorder);
    return withinLimit(seconds, 'the destroy', recorder, undefined, (signal) => {
      this.workspace.signal = signal;
      return tearDown(this.workspace, { step: this.#applied, isReplay: session.unrecorded === undefined, hasFailed });
    });
  }
}
