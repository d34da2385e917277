// The points on which a suite and a Go test are judged differently. Everything else in a step is the same for both.
import { TestFailure } from '../../model/errors.ts';
import type { ConfigStep, GoStepKeys, ImportStep, PlanCheck, PlanMoment } from '../../model/test.ts';
import type { TerraformError } from '../../terraform/errors.ts';
import type { PlanEntry, PlanSummary } from '../../terraform/plan.ts';
import type { State } from '../../terraform/state.ts';
import type { Terraform } from '../../terraform/terraform.ts';
import type { JsonObject } from '../../text/json.ts';

export interface Judge {
  /** The checks of this attempt that passed without showing anything. */
  readonly unproven: readonly string[];
  /** Something that the test seems to check was not checked. That fails a suite, and makes a Go test `partial`. */
  provedNothing(message: string): void;
  /** Whether a `planOnly` step also plans without a refresh. */
  plansTwiceWithoutApply: boolean;
  /** Whether a step's `providers` may name one that its config does not use. */
  allowsUnusedProviders: boolean;
  /** Whether the last step's config must be able to destroy, although tfvcr destroys with the last that was applied. */
  destroysWithLastConfig: boolean;
  /** Whether a final destroy that needs a second try, as for a protected resource, fails the test. */
  failsOnFirstDestroy: boolean;
  planChecks(step: ConfigStep & GoStepKeys, moment: PlanMoment): PlanCheck[];
  /** What a plan check can name, of a plan and the state that it starts from. */
  checkableEntries(entries: PlanEntry[], state: State): PlanEntry[];
  hasChanges(plan: PlanSummary, terraform: Terraform): Promise<boolean>;
  /** Gives a line for every violation. */
  checkState(step: ConfigStep, terraform: Terraform): Promise<string[]>;
  /** Throws where the state is one that the test cannot go on with. */
  requireReadable(state: State): void;
  /** `expectError` must match one of these. */
  errorTexts(errors: readonly TerraformError[]): string[];
  /** Gives a line for every difference between an imported resource and what the state has of it. */
  checkImport(step: ImportStep & GoStepKeys, imported: JsonObject, terraform: Terraform): Promise<string[]>;
}

export function failOn(violations: readonly string[], heading: string): void {
  if (violations.length === 0) return;
  throw new TestFailure('check', [heading, ...violations].join('\n').replaceAll('\n', '\n  '));
}

/** Calls `read` at most once. */
export function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}

/** An apply can leave a computed value stale. Where `compare` finds differences, it is asked again after a refresh. */
export async function compareRefreshed(terraform: Terraform, compare: (state: State) => string[]): Promise<string[]> {
  if (compare(terraform.state()).length === 0) return [];
  await terraform.refresh();
  return compare(terraform.state());
}
