// The commands that a step will most likely run, so that each can be started early. A wrong guess only costs time.
import { isImportStep, type TestStep } from '../../model/test.ts';
import { ARGS } from '../../terraform/terraform.ts';
import type { Judge } from './judge.ts';

type Commands = (readonly string[])[];

/** After the last step comes the destroy. */
export function expectedCommands(step: TestStep | undefined, judge: Judge): Commands {
  if (step === undefined) return [ARGS.destroy({ refresh: false })];
  // An import's id is known only from the state.
  if (isImportStep(step) || step.refreshOnly) return [];
  const { destroy } = step;
  const [plan, planWithoutRefresh] = [ARGS.plan({ destroy }), ARGS.plan({ destroy, refresh: false })];
  if (step.planOnly) return judge.plansTwiceWithoutApply ? [planWithoutRefresh, plan] : [plan];
  const applying =
    judge.planChecks(step, 'beforeApply').length > 0 ? [plan, ARGS.applyPlan] : [ARGS.apply({ destroy })];
  return step.expectError ? applying : [...applying, planWithoutRefresh, plan];
}
