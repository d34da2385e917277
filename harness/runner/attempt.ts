// One pass over a test with one session: its fixture, its steps, and a destroy whatever happened.
import { mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { configStepsOf } from '../hcl/step-files.ts';
import { failureOf } from '../model/errors.ts';
import type { Failure } from '../model/result.ts';
import { isGoTest, type TestCase } from '../model/test.ts';
import { fileNameOf } from '../model/test-id.ts';
import type { Attempt } from '../session/body.ts';
import type { Recorder } from '../session/recorder.ts';
import type { Session } from '../session/session.ts';
import type { Expected } from '../terraform/standby.ts';
import { ARGS } from '../terraform/terraform.ts';
import { sortedApplies } from './applies.ts';
import { checkedValuesOf } from './checks/literals.ts';
import { Generators } from './generators.ts';
import { makeFirstCwd } from './layout.ts';
import { leakAdvice } from './leak-advice.ts';
import { contextFor } from './names.ts';
import { buildOf, versionOf } from './providers.ts';
import type { RunSettings } from './settings.ts';
import { Stage } from './stage.ts';
import { goJudge } from './steps/go-judge.ts';
import type { Judge } from './steps/judge.ts';
import { suiteJudge } from './steps/suite-judge.ts';
import { withEarlier } from './teardown.ts';
import { limitOfTest, withinLimit } from './time-limit.ts';
import type { Worker } from './worker.ts';
import { Workspace } from './workspace.ts';

type ShowActivity = (activity: string) => void;

const MAIN_STAGE = 'test';

/** `label` says where in the test the error came. */
function failureAt(label: string, error: unknown): Failure {
  const failure = failureOf(error);
  return { ...failure, message: `${label}: ${failure.message}` };
}

export async function attemptTest(
  test: TestCase,
  session: Session,
  settings: RunSettings,
  worker: Worker,
  showActivity: ShowActivity,
): Promise<Attempt> {
  const { recorder, unrecorded } = session;
  const { isRemote } = recorder.responder;
  const { flavor, version } = await settings.programs.terraform(settings.terraform);
  const folder = worker.nextFolder;
  worker.nextFolder = mkdtempSync(join(worker.folder, 't'));
  const judge = isGoTest(test) ? goJudge() : suiteJudge(test.provider);

  // Terraform replaces a recorded `random` resource whose arguments are unknown in the plan, as they often are in a module.
  const isOfModule = session.usesCassette && configStepsOf(test).some(({ directory }) => directory !== undefined);
  const generators = isOfModule ? new Generators(folder, session, settings.env, worker.janitor) : undefined;

  function openStage(name: string, stageRecorder: Recorder, stageJudge: Judge, relayed?: Generators): Stage {
    const workspace = new Workspace(join(folder, name), stageRecorder, {
      test,
      session,
      toolchain: settings,
      worker,
      generators: relayed,
    });
    const keptAs = `${fileNameOf(test)}-${session.seed}-${basename(workspace.home)}`;
    return new Stage(workspace, stageRecorder, stageJudge, session, leakAdvice(workspace, keptAs, settings));
  }
  const main = openStage(MAIN_STAGE, recorder, judge, generators);
  // Go never destroys what a fixture stands for, so that destroy has no verdict of Go's to follow.
  const fixtureJudge = { ...judge, failsOnFirstDestroy: false };
  const needsFixture = test.fixture && unrecorded && !session.hasFixture;
  const fixture = needsFixture ? openStage('fixture', unrecorded, fixtureJudge) : undefined;
  const stages = fixture ? [main, fixture] : [main];

  const adviceIfAbandoned = (): string[] => [
    `${test.name} was not destroyed.`,
    ...stages.flatMap((it) => it.abandon()),
  ];
  const forget = isRemote ? worker.interruption.track(adviceIfAbandoned) : undefined;
  const seconds = limitOfTest(test, recorder, settings);
  const stepFailure = await withinLimit(seconds, 'the test', recorder, worker.interruption.signal, (signal) =>
    takeSteps(test, session, main, fixture, signal, showActivity),
  );
  // Nothing may come between a test and its destroy.
  if (stepFailure || settings.keepsFilesOf === 'all') await main.keepFiles().catch(() => {});
  worker.standby.expected = settings.mode === 'replay' ? [startOfNextTest(worker)] : [];
  const { failure, notes } = await destroyAll(stages, stepFailure, showActivity);
  forget?.();
  if (failure) await main.keepFiles();

  worker.route.proxy.attach(undefined);
  await Promise.all([generators?.stop(), worker.pool.stopInside(folder), worker.standby.dismissInside(folder)]);
  rmSync(folder, { recursive: true, force: true });
  const generated = Object.keys(main.generated).length > 0 ? main.generated : undefined;
  return {
    failure,
    wasInterrupted: worker.interruption.signal.aborted,
    notes: [...main.workspace.lineup.notes, ...notes],
    unproven: [...judge.unproven],
    checkedValues: checkedValuesOf(main.stepsTaken),
    ran: whatRan(test, main),
    facts: {
      terraform: `${flavor} ${version}`,
      providers: main.workspace.lineup.describe(versionOf),
      generated,
      applies: sortedApplies(generators?.applies ?? {}),
    },
  };
}

/** Most tests begin with an apply. */
const startOfNextTest = ({ nextFolder }: Worker): Expected => ({
  args: ARGS.apply({}),
  cwd: makeFirstCwd(join(nextFolder, MAIN_STAGE)),
});

/** A suite's own configs run what the user chose. A Go test or a module may choose for itself. */
function whatRan(test: TestCase, { workspace, stepsTaken }: Stage): Attempt['ran'] {
  const providers = workspace.lineup.describe(buildOf);
  if (isGoTest(test)) return { go: 'interpreted', providers };
  return stepsTaken.some((step) => 'directory' in step) ? { providers } : undefined;
}

/** Never throws, so that the destroy always follows. */
async function takeSteps(
  test: TestCase,
  session: Session,
  main: Stage,
  fixture: Stage | undefined,
  signal: AbortSignal,
  showActivity: ShowActivity,
): Promise<Failure | undefined> {
  let at: { label: string; step?: number } = { label: 'before the first step' };
  try {
    signal.throwIfAborted();
    const context = contextFor(session.seed, session.place);
    const steps = test.steps(context);
    if (fixture) {
      at = { label: 'the fixture' };
      showActivity('making the fixture');
      await fixture.takeStep({ config: test.fixture?.(context) }, 1, signal);
    }
    for (const [index, step] of steps.entries()) {
      at = { label: `step ${index + 1} of ${steps.length}`, step: index + 1 };
      showActivity(at.label);
      await main.takeStep(step, index + 1, signal, steps[index + 1]);
    }
    at = { label: 'after the last step' };
    await main.checkWholeTest(signal);
    return undefined;
  } catch (error) {
    return { ...failureAt(at.label, error), step: at.step };
  }
}

/** The test's own stage comes first, since it may use what the fixture made. */
async function destroyAll(
  stages: readonly Stage[],
  stepFailure: Failure | undefined,
  showActivity: ShowActivity,
): Promise<{ failure: Failure | undefined; notes: string[] }> {
  let failure = stepFailure;
  const notes: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const label = index === 0 ? 'the final destroy' : 'the destroy of the fixture';
    showActivity(label);
    try {
      notes.push(...(await stage.tearDown(failure !== undefined)));
    } catch (error) {
      failure = withEarlier(failureAt(label, error), failure);
    }
  }
  return { failure, notes };
}
