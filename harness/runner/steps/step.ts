// Carries out one step: its Terraform commands, and its checks between them.
import { TestFailure } from '../../model/errors.ts';
import {
  type ConfigStep,
  type GoStepKeys,
  type ImportStep,
  isImportStep,
  type LoadedStep,
  type TestStep,
} from '../../model/test.ts';
import type { Recorder } from '../../session/recorder.ts';
import { TerraformRejection } from '../../terraform/errors.ts';
import type { PlanEntry } from '../../terraform/plan.ts';
import {
  entriesByAddress,
  failedCheckBlocks,
  flatten,
  type State,
  type StateEntry,
  withoutInstance,
} from '../../terraform/state.ts';
import type { Terraform } from '../../terraform/terraform.ts';
import { checkRequests } from '../checks/requests.ts';
import { describeAbsent, withBrackets } from '../checks/values.ts';
import type { Marks } from '../marks.ts';
import { failOn, type Judge } from './judge.ts';
import {
  expectsChanges,
  planAndCheck,
  reportLosses,
  requireEmptyPlanWithoutRefresh,
  requireFinalPlan,
} from './plans.ts';

export interface StepTools {
  terraform: Terraform;
  recorder: Recorder;
  judge: Judge;
  marks: Marks;
  /** Puts the step's config and its providers in place. */
  load(): Promise<void>;
  /** In a replay of a step that made `random`, `time` or `tls` resources: adds their recorded values to a state. */
  restoreGenerated?(state: State): State;
  /** Makes the two plans that follow an apply at the same time, where that changes nothing. */
  planAhead(): Promise<void>;
  /** Is shown the plan that the step applies. */
  onPlan?(entries: readonly PlanEntry[]): void;
}

/** How far a step came before Terraform rejected it. */
interface Progress {
  isPlanChecked: boolean;
}

export async function runStep(step: TestStep, tools: StepTools): Promise<void> {
  const progress = { isPlanChecked: false };
  try {
    await tools.load();
    await (isImportStep(step) ? importAndCompare(step, tools) : applyAndCheck(step, tools, progress));
  } catch (error) {
    if (!step.expectError || !(error instanceof TerraformRejection)) throw error;
    requireExpectedError(step.expectError, error, tools);
    if (!isImportStep(step)) await checkAfterError(step, error, tools, progress);
    return;
  }
  if (step.expectError) {
    throw new TestFailure('check', `expected an error that matches ${step.expectError}, but the step succeeded`);
  }
}

async function applyAndCheck(step: LoadedStep & GoStepKeys, tools: StepTools, progress: Progress): Promise<void> {
  const { terraform, recorder, judge } = tools;
  if (step.onLosses) {
    if (!step.planOnly) await apply(step, tools, progress);
    return reportLosses(step, terraform);
  }
  if (step.planOnly) {
    if (judge.plansTwiceWithoutApply) await requireEmptyPlanWithoutRefresh(step, terraform, judge);
    if (step.expectError) await planAndCheck(step, 'afterRefresh', terraform, judge);
    else await requireFinalPlan(step, terraform, judge);
    return checkOutcome(step, tools);
  }

  if (step.refreshOnly) {
    judge.requireReadable(terraform.state());
    await terraform.refresh();
  } else {
    await apply(step, tools, progress);
  }
  recorder.checkPhase();
  failOn(failedCheckBlocks(terraform.state()), 'a check block does not hold:');
  await checkOutcome(step, tools);
  if (!step.refreshOnly && !expectsChanges(step)) await tools.planAhead();
  if (!step.refreshOnly) await requireEmptyPlanWithoutRefresh(step, terraform, judge);
  await requireFinalPlan(step, terraform, judge);
}

/** A plan of its own takes a command, so it is made only where the step checks it, it shows secrets, or it is asked for. */
async function apply(step: ConfigStep & GoStepKeys, tools: StepTools, progress: Progress): Promise<void> {
  const { terraform, judge, marks, restoreGenerated, onPlan } = tools;
  if (judge.planChecks(step, 'beforeApply').length > 0) {
    await planAndCheck(step, 'beforeApply', terraform, judge);
    progress.isPlanChecked = true;
  }
  if (restoreGenerated) terraform.replaceState(restoreGenerated(terraform.state()));
  // A saved plan is stale once the state has changed.
  const hasPlan = progress.isPlanChecked && !restoreGenerated;
  const wantsPlan = marks.needsPlan || onPlan !== undefined;
  if (wantsPlan && !hasPlan) await terraform.plan({ destroy: step.destroy });
  if (marks.needsPlan) await marks.learnPlan(terraform);
  if (onPlan) onPlan((await terraform.showPlan()).entries);
  if (hasPlan || wantsPlan) await terraform.applyPlan();
  else await terraform.apply({ destroy: step.destroy });
}

async function checkOutcome(step: ConfigStep, { terraform, recorder, judge }: StepTools): Promise<void> {
  if (step.expectRequests) {
    const redact = (text: string): string => recorder.scrubber.redact(text);
    failOn(
      checkRequests(step.expectRequests, recorder.requestsOfPhase, redact, recorder.rulesOf),
      'the requests are not as expected:',
    );
  }
  failOn(await judge.checkState(step, terraform), 'the state is not as expected:');
}

/** Undefined where neither the step nor the applied resource has one. */
export function idToImport(step: ImportStep & GoStepKeys, applied: StateEntry | undefined): string | undefined {
  const id = step.id ?? flatten(applied?.attributes).get('id');
  return id === undefined ? undefined : (step.idPrefix ?? '') + id;
}

async function importAndCompare(step: ImportStep & GoStepKeys, { terraform, judge }: StepTools): Promise<void> {
  const state = terraform.state();
  judge.requireReadable(state);
  const entries = entriesByAddress(state);
  const address = withBrackets(step.import);
  const applied = entries.get(address);
  if (applied === undefined && (step.id === undefined || step.verify !== false)) {
    throw new TestFailure('check', `cannot import: ${describeAbsent(address, entries)}`);
  }
  const id = idToImport(step, applied);
  if (id === undefined) throw new TestFailure('check', `cannot import: ${address} has no id. Give the step one`);

  const importedState = await terraform.import(address, id, withoutInstance(state, address));
  if (step.verify === false) return;
  const imported = entriesByAddress(importedState).get(address)?.attributes ?? {};
  failOn(await judge.checkImport(step, imported, terraform), `${address} differs after an import of ${id}:`);
}

const inOneLine = (text: string): string => text.replace(/\s+/g, ' ');

function requireExpectedError(expected: RegExp, error: TerraformRejection, { recorder, judge }: StepTools): void {
  if (recorder.ownErrors.some((message) => inOneLine(error.message).includes(inOneLine(message)))) {
    throw new TestFailure('terraform', `an error of tfvcr's own cannot satisfy expectError: ${error.message}`);
  }
  if (!judge.errorTexts(error.errors).some((text) => text.search(expected) >= 0)) {
    throw new TestFailure('check', `expected an error that matches ${expected}, but ${error.message}`);
  }
}

async function checkAfterError(
  step: ConfigStep & GoStepKeys,
  error: TerraformRejection,
  tools: StepTools,
  { isPlanChecked }: Progress,
): Promise<void> {
  const moment = step.planOnly ? 'afterRefresh' : 'beforeApply';
  if (!isPlanChecked && tools.judge.planChecks(step, moment).length > 0) {
    tools.judge.provedNothing(`the checks of the plan could not be carried out, because ${error.message}`);
  }
  await checkOutcome(step, tools);
}
