// The `TF_VAR_` variables of a module's own tests, which their authors expect to set from outside.
import type { Environment } from '../model/environment.ts';
import type { LoadedStep } from '../model/test.ts';
import type { Session } from '../session/session.ts';

/** Empty for a suite's step. The user's own variables win, but for those that name the project. */
export function inputVariables(step: LoadedStep | undefined, { seed, place }: Session, env: Environment): Environment {
  if (step?.inputs === undefined) return {};
  const given = Object.entries(step.inputs).map(([name, value]) => [`TF_VAR_${name}`, value]);
  return Object.fromEntries([
    ...given,
    ...Object.entries(env).filter(([name]) => name.startsWith('TF_VAR_')),
    ...given.filter(([, value]) => value === place.project),
    ['TF_VAR_tfvcr_suffix', seed],
    ['TF_VAR_tfvcr_project', place.project],
  ]);
}
