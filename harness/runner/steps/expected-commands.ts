// The commands that a step will most likely run, so that each can be started early. A wrong guess only costs time.
import { type ConfigStep, isImportStep, type TestStep } from '../../model/test.ts';
import { entriesByAddress, type State } from '../../terraform/state.ts';
import { ARGS, optionsOfBothPlans } from '../../terraform/terraform.ts';
import { withBrackets } from '../checks/values.ts';
import type { Judge } from './judge.ts';
import { idToImport } from './step.ts';

type Commands = (readonly string[])[];

export const bothPlans = (step: ConfigStep): Commands => optionsOfBothPlans(step).map(ARGS.plan);

/** After the last step comes the destroy. Only an import needs the state, which may be slow to read. */
export function expectedCommands(step: TestStep | undefined, judge: Judge, readState: () => State): Commands {
  if (step === undefined) return [ARGS.destroy({ refresh: false })];
  if (isImportStep(step)) {
    const address = withBrackets(step.import);
    const id = idToImport(step, entriesByAddress(readState()).get(address));
    return id === undefined ? [] : [ARGS.import(address, id)];
  }
  if (step.refreshOnly) return [];
  const { destroy } = step;
  const plan = ARGS.plan({ destroy });
  if (step.planOnly) return judge.plansTwiceWithoutApply ? bothPlans(step) : [plan];
  const applying =
    judge.planChecks(step, 'beforeApply').length > 0 ? [plan, ARGS.applyPlan] : [ARGS.apply({ destroy })];
  return step.expectError ? applying : [...applying, ...bothPlans(step)];
}
