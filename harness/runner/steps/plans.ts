// The plans of a step, and what is demanded of each.
import { TestFailure } from '../../model/errors.ts';
import { type GoStepKeys, isExampleStep, type LoadedStep, type PlanMoment } from '../../model/test.ts';
import type { PlanSummary } from '../../terraform/plan.ts';
import type { Terraform } from '../../terraform/terraform.ts';
import { hasUnknownValue } from '../checks/describe-plan.ts';
import { changesAmong, checkPlan, describeChanges, holdsInSummary, lossesAmong } from '../checks/plan.ts';
import { failOn, type Judge } from './judge.ts';

type Step = LoadedStep & GoStepKeys;

const CHANGING_FUNCTION = /\b(uuid|timestamp|bcrypt)\(/;

/** Saves one of the step's plans, and carries out the checks on it. */
export async function planAndCheck(
  step: Step,
  moment: PlanMoment,
  terraform: Terraform,
  judge: Judge,
): Promise<PlanSummary> {
  const plan = await terraform.plan({ destroy: step.destroy, refresh: moment !== 'beforeRefresh' });
  const checks = judge.planChecks(step, moment).filter((check) => !holdsInSummary(check, plan));
  if (checks.length === 0) return plan;
  const { entries } = await terraform.showPlan();
  failOn(checkPlan(checks, judge.checkableEntries(entries, terraform.state())), 'the plan is not as expected:');
  return plan;
}

export function expectsChanges({ expectNonEmptyPlan, planOnly, expectActions = {} }: Step): boolean {
  const namesAChange = Object.values(expectActions).some((action) => action !== 'no-op');
  return expectNonEmptyPlan ?? (planOnly === true && namesAChange);
}

/** An example's outputs are for show, such as a token that is new each time, so only its resources must be steady. */
const isHarmless = (step: Step, plan: PlanSummary): boolean =>
  isExampleStep(step) && !step.planOnly && plan.changes.length === 0;

/** Fails the step for the changes of the saved plan. */
async function failOnChanges(step: Step, heading: string, terraform: Terraform): Promise<never> {
  const { entries } = await terraform.showPlan();
  const changes = describeChanges(entries).join('\n') || 'a resource moves, or is imported';
  const message = `${heading}\n${changes}`.replaceAll('\n', '\n  ');
  const cause = CHANGING_FUNCTION.exec(step.config ?? '')?.[1];
  if (!cause || !changesAmong(entries).some(hasUnknownValue)) throw new TestFailure('check', message);
  throw new TestFailure('nondeterministic', `${message}\n${cause}() gives another value in every run.`);
}

/** Shows a provider that saved another state than it was asked for, which the next refresh would hide. */
export async function requireEmptyPlanWithoutRefresh(step: Step, terraform: Terraform, judge: Judge): Promise<void> {
  if (expectsChanges(step) && judge.planChecks(step, 'beforeRefresh').length === 0) return;
  const plan = await planAndCheck(step, 'beforeRefresh', terraform, judge);
  if (expectsChanges(step) || isHarmless(step, plan) || !(await judge.hasChanges(plan, terraform))) return;
  const when = step.planOnly ? '' : ' after the apply';
  await failOnChanges(step, `the plan${when} is not empty, before any refresh:`, terraform);
}

/** In place of the plans that must be empty. */
export async function reportLosses({ onLosses }: Step, terraform: Terraform): Promise<void> {
  const { changes } = await terraform.plan();
  onLosses?.(changes.length > 0 ? lossesAmong((await terraform.showPlan()).entries) : []);
}

/** The last plan of a step must be empty, or must have changes where the step expects them. */
export async function requireFinalPlan(step: Step, terraform: Terraform, judge: Judge): Promise<void> {
  const plan = await planAndCheck(step, 'afterRefresh', terraform, judge);
  // To Terraform a `check` block that does not hold is only a warning.
  if (plan.hasWarnings) failOn((await terraform.showPlan()).failedCheckBlocks, 'a check block does not hold:');
  const hasChanges = await judge.hasChanges(plan, terraform);
  if (!expectsChanges(step)) {
    const when = step.planOnly || step.refreshOnly ? '' : ' after the apply';
    if (hasChanges && !isHarmless(step, plan)) await failOnChanges(step, `the plan${when} is not empty:`, terraform);
  } else if (!hasChanges && !step.refreshOnly) {
    // After a refresh Go allows the changes, and does not demand them.
    throw new TestFailure('check', 'expected a plan with changes, but the plan is empty');
  }
}
