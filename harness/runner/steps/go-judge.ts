// How the steps of a Go test are judged: as terraform-plugin-testing 1.15 does. docs/go-tests.md lists the differences.
import { TestFailure } from '../../model/errors.ts';
import type { GoStepKeys, ImportStep } from '../../model/test.ts';
import { entriesByAddress, flatten, type State } from '../../terraform/state.ts';
import type { JsonObject } from '../../text/json.ts';
import { checkGoState, findUnsupportedState } from '../checks/go-state.ts';
import { checkImport } from '../checks/import.ts';
import { changesAmong } from '../checks/plan.ts';
import { compareRefreshed, type Judge, once } from './judge.ts';

function requireReadable(state: State): void {
  const unsupported = findUnsupportedState(state);
  if (unsupported) throw new TestFailure('check', unsupported);
}

/** Go compares the import with whichever resource of its type has the same identifier, whatever its address. */
function compareImport(step: ImportStep & GoStepKeys, imported: JsonObject, state: State): string[] {
  const { identifier = 'id', ignore = [] } = step;
  const id = flatten(imported).get(identifier);
  if (id === undefined) return [`it has no attribute ${identifier}, by which Go would find what it was imported from`];
  const [type] = step.import.split('.');
  const entries = entriesByAddress(state);
  const original = [entries.get(step.import), ...entries.values()].find(
    (entry) =>
      entry?.resource?.mode === 'managed' &&
      entry.resource.type === type &&
      flatten(entry.attributes).get(identifier) === id,
  );
  if (original === undefined)
    return [`${identifier}: imported ${JSON.stringify(id)}, which no ${type} in the state has`];
  return checkImport(original.attributes, imported, ignore);
}

export function goJudge(): Judge {
  const unproven: string[] = [];
  return {
    unproven,
    provedNothing(message) {
      unproven.push(message);
    },
    plansTwiceWithoutApply: true,
    // The providers of a TestCase are given to all its steps.
    allowsUnusedProviders: true,
    destroysWithLastConfig: true,
    failsOnFirstDestroy: true,

    planChecks: (step, moment) => step.planChecks?.[moment] ?? [],
    // To Go an output has no address, though its change makes a plan not empty.
    checkableEntries: (entries) =>
      entries.map((entry) => (entry.isOutput ? { ...entry, address: entry.address.replace('.', ' ') } : entry)),
    // A move or an import alone is no change to Go.
    hasChanges: async (plan, terraform) =>
      plan.hasChanges && changesAmong((await terraform.showPlan()).entries).length > 0,

    async checkState({ checks = [] }, terraform) {
      if (checks.length === 0) return [];
      const state = terraform.state();
      requireReadable(state);
      const readTypes = once(() => terraform.resourceTypes());
      const outcome = await checkGoState(checks, entriesByAddress(state), readTypes);
      unproven.push(...outcome.unproven);
      return outcome.violations;
    },
    requireReadable,

    // Go matches the whole of what the command printed, after words of its own that name the command.
    errorTexts: (errors) => [
      `Error running …: exit status 1\n\n${errors.map(({ printed }) => printed).join('\n\n')}\n`,
    ],

    async checkImport(step, imported, terraform) {
      const compare = (state: State): string[] => compareImport(step, imported, state);
      return step.isRefreshed ? compareRefreshed(terraform, compare) : compare(terraform.state());
    },
  };
}
