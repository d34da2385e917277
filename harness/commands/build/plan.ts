// Which providers `presubmit` and `report` build themselves: those of the change's repositories that the user did not name.
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { BUILD_PREFIX, folderToBuild, hasMainPackage, providerOfModule } from '../../analysis/go-module.ts';
import { UsageError } from '../../model/errors.ts';
import type { Findings } from '../../model/findings.ts';
import { typeOf } from '../../runner/providers.ts';
import { loadConfig } from '../../suite/config.ts';
import { findOnPath } from '../../terraform/install/local.ts';
import { pathFrom } from '../../text/paths.ts';
import type { Caller } from '../caller.ts';
import type { ReviewOptions } from '../review.ts';
import { type ProgramOptions, providersNamedBy } from '../settings.ts';

/** A repository that is a provider's source. */
export interface Checkout {
  name: string;
  change: RepositoryChange;
  /** `build:FOLDER`, as `--provider` takes it. Absent where tfvcr does not build this one. */
  choice?: string;
}

export interface BuildPlan {
  /** None unless one of them is built. */
  checkouts: Checkout[];
  /** What to add to the values of `--provider`, so that tests run the builds. */
  providers: string[];
  /** For each provider that is not built: why, and what to do. */
  notes: string[];
}

export async function planBuilds(
  options: ReviewOptions & ProgramOptions,
  changes: readonly RepositoryChange[],
  { root, env }: Caller,
): Promise<BuildPlan> {
  const plan: BuildPlan = { checkouts: [], providers: [], notes: [] };
  if (!options.base || options.oldProvider || options.newProvider) return plan;
  const named = Object.entries(providersNamedBy(options, await loadConfig(root)));
  for (const change of changes) {
    const { folder } = change.repository;
    const name = providerOfModule(folder);
    if (!name) continue;
    if (plan.checkouts.some((other) => other.name === name)) {
      throw new UsageError(`--repo: two of the repositories are the provider ${name}. Give one.`);
    }
    const given = named.findLast(([other]) => typeOf(other) === name)?.[1];
    const choice = given ?? BUILD_PREFIX + (pathFrom(root, folder) || '.');
    const obstacle = obstacleTo(name, folder, folderToBuild(choice, root) === folder, findOnPath('go', env));
    plan.checkouts.push({ name, change, choice: obstacle ? undefined : choice });
    if (obstacle) plan.notes.push(`tfvcr did not build ${name} and compare it with its base: ${obstacle}`);
    else if (!given) plan.providers.push(`${name}=${choice}`);
  }
  for (const note of plan.notes) console.error(note);
  return plan.checkouts.some(({ choice }) => choice) ? plan : { ...plan, checkouts: [] };
}

function obstacleTo(name: string, folder: string, isChosen: boolean, go: string | undefined): string | undefined {
  const byHand = 'name two builds with --old-provider and --new-provider.';
  if (!isChosen) return `--provider or the config names it. Take that out, or pass --provider ${name}=build:FOLDER.`;
  if (!hasMainPackage(folder)) return `there is no main package beside its go.mod. Build it yourself, and ${byHand}`;
  return go ? undefined : `go is not on PATH. Install Go, or ${byHand}`;
}

export const withNotes = (findings: Findings, { notes }: BuildPlan): Findings => ({
  ...findings,
  notChecked: [...notes, ...findings.notChecked],
});
