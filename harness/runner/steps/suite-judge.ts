// How the steps of a suite are judged. docs/suites.md states the rules.
import { cloudOfProvider } from '../../clouds/clouds.ts';
import { TestFailure } from '../../model/errors.ts';
import type { PlanCheck } from '../../model/test.ts';
import type { PlanEntry } from '../../terraform/plan.ts';
import { entriesByAddress } from '../../terraform/state.ts';
import { checkImport } from '../checks/import.ts';
import { checkState } from '../checks/state.ts';
import { withBrackets } from '../checks/values.ts';
import { compareRefreshed, type Judge, once } from './judge.ts';

export const suiteJudge = (provider: string): Judge => ({
  unproven: [],
  provedNothing(message) {
    throw new TestFailure('check', message);
  },
  // An upgrade test plans as a user would, and a new provider version may fill in attributes as it refreshes.
  plansTwiceWithoutApply: false,
  allowsUnusedProviders: false,
  destroysWithLastConfig: false,
  failsOnFirstDestroy: false,

  planChecks({ expectActions = {}, forbidActions = [], planOnly }, moment) {
    if (moment !== (planOnly ? 'afterRefresh' : 'beforeApply')) return [];
    const checks = Object.entries(expectActions).map(
      ([address, action]): PlanCheck => ({ address: withBrackets(address), action }),
    );
    return forbidActions.length > 0 ? [...checks, { forbidden: forbidActions }] : checks;
  },
  checkableEntries(entries, state) {
    // A plan lists a data source only where it cannot be read until the apply.
    const dataSources = [...entriesByAddress(state)].filter(([, { resource }]) => resource?.mode === 'data');
    const unlisted = dataSources.filter(([address]) => !entries.some((entry) => entry.address === address));
    return [...entries, ...unlisted.map(([address]): PlanEntry => ({ address, isOutput: false, action: 'no-op' }))];
  },
  hasChanges: async (plan) => plan.hasChanges,

  checkState: (step, terraform) =>
    checkState(
      step,
      entriesByAddress(terraform.state()),
      once(() => terraform.resourceTypes()),
    ),
  requireReadable() {},

  errorTexts(errors) {
    const said = errors.map(({ text }) => text).join('\n');
    // Terraform wraps the lines of some messages.
    return [said, said.replace(/\s+/g, ' ')];
  },

  checkImport(step, imported, terraform) {
    const ignored = [...(step.ignore ?? []), ...(cloudOfProvider(provider)?.ignoredOnImport ?? [])];
    return compareRefreshed(terraform, (state) => {
      const applied = entriesByAddress(state).get(withBrackets(step.import));
      return checkImport(applied?.attributes ?? {}, imported, ignored);
    });
  },
});
