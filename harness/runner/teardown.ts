// Ends a test: destroys what it made, and verifies that it is gone.
import { failureOf, TestFailure } from '../model/errors.ts';
import type { Failure } from '../model/result.ts';
import type { Recorder } from '../session/recorder.ts';
import { findSurvivors, removeStrays, type Survivor } from '../session/survivors.ts';
import { notesOnNameless } from '../session/suspects.ts';
import { TerraformRejection } from '../terraform/errors.ts';
import { managedInstances, type State } from '../terraform/state.ts';
import type { Terraform } from '../terraform/terraform.ts';
import { withoutSleeps } from './generated.ts';
import type { LeakAdvice } from './leak-advice.ts';
import { PROTECTION, withoutProtection } from './protection.ts';

export interface Teardown {
  terraform: Terraform;
  /** Puts the config in place that the state belongs to. Absent where nothing was ever applied. */
  load: (() => Promise<void>) | undefined;
  recorder: Recorder;
  signal: AbortSignal;
  /** Whether the test has failed already. */
  hasFailed: boolean;
  /** Whether a destroy that needs a second try fails the test, as it does in Go. */
  failsOnFirstDestroy: boolean;
}

/** Gives the rejection of the first try, where only the second succeeded. */
async function destroy(
  { terraform, load }: Teardown,
  adjust?: (state: State) => State,
): Promise<TerraformRejection | undefined> {
  if (load === undefined || managedInstances(terraform.state()).length === 0) return undefined;
  await load();
  if (adjust) terraform.replaceState(adjust(terraform.state()));
  try {
    await terraform.destroy({ refresh: false });
    return undefined;
  } catch (error) {
    if (!(error instanceof TerraformRejection)) throw error;
    terraform.replaceState(withoutProtection(terraform.state()));
    // The state may be behind, as when a delete went through but its answer was lost.
    await terraform.destroy();
    return error;
  }
}

function notesOnFirstTry(rejection: TerraformRejection | undefined, teardown: Teardown): string[] {
  if (rejection === undefined) return [];
  const wasProtected = PROTECTION.test(rejection.message);
  const remedy = wasProtected
    ? 'A resource was protected from deletion, so tfvcr lifted that in the state and destroyed it.'
    : 'A second destroy, with a refresh, succeeded.';
  const message = `${rejection.message}\n${remedy}`;
  if (teardown.failsOnFirstDestroy && !teardown.hasFailed) throw new TestFailure('terraform', message);
  return [wasProtected ? remedy : message];
}

/** A replay makes nothing that could be left. Its destroy shows that the provider sends the deletes that it sent before. */
export async function destroyInReplay(teardown: Teardown): Promise<string[]> {
  if (teardown.hasFailed) {
    // Its requests may well fail, but a `local_file` must still go.
    await destroy(teardown, withoutSleeps).catch(() => {});
    return [];
  }
  const rejection = await destroy(teardown, withoutSleeps);
  teardown.recorder.checkPhase();
  return notesOnFirstTry(rejection, teardown);
}

export const leakOf = (cause: string, left: readonly string[], advice: readonly string[]): TestFailure =>
  new TestFailure('leak', [cause, 'Left behind:', ...left.map((line) => `  ${line}`), ...advice].join('\n'));

/** What is left running matters more than why the test failed, so the later failure leads. */
export const withEarlier = (latest: Failure, earlier: Failure | undefined): Failure =>
  earlier ? { ...latest, message: `${latest.message}\nBefore that, ${earlier.message}` } : latest;

export const describeSurvivor = ({ name, status }: Survivor): string =>
  status < 300
    ? `${name} still exists`
    : `${name} may still exist: reading it gave ${status}, not the API's "not found"`;

export const describeRemoved = ({ name }: Survivor): string => `The destroy left ${name} behind, so tfvcr deleted it.`;

/** Deletes by itself what it can. That may be all that stood in the destroy's way, so it then destroys again. */
async function afterFailedDestroy(error: unknown, teardown: Teardown, advice: LeakAdvice): Promise<TestFailure> {
  const { terraform, recorder, signal } = teardown;
  const { removed, remaining } = await removeStrays(await findSurvivors(recorder), recorder, signal);
  if (removed.length > 0) await terraform.destroy().catch(() => {});
  const cause = [failureOf(error).message, ...removed.map(describeRemoved)].join('\n');
  const inState = managedInstances(terraform.state()).map(({ address, id }) => `${address} (${id})`);
  const survivors = removed.length > 0 ? (await findSurvivors(recorder)).toReversed() : remaining;
  if (inState.length + survivors.length === 0) return new TestFailure('terraform', `${cause}\nNothing is left.`);
  const lines = [...advice.toDelete(survivors), ...(inState.length > 0 ? [advice.keepState()] : [])];
  return leakOf(cause, [...inState, ...survivors.map(describeSurvivor)], lines);
}

/** Throws a `leak` where something is or may be left. Otherwise it gives what the user should be told. */
export async function destroyUpstream(teardown: Teardown, advice: LeakAdvice): Promise<string[]> {
  const { terraform, recorder, signal, hasFailed } = teardown;
  const before = terraform.state();
  const rejection = await destroy(teardown).catch(async (error: unknown) => {
    throw await afterFailedDestroy(error, teardown, advice);
  });

  const { removed, remaining } = await removeStrays(await findSurvivors(recorder), recorder, signal);
  if (remaining.length > 0) {
    const lines = advice.toDelete(remaining);
    if (lines.length === 0) {
      // The destroy has emptied the state, and only the provider can delete in this cloud.
      terraform.replaceState(before);
      lines.push(advice.keepState());
    }
    throw leakOf('terraform destroy succeeded, but not everything is gone.', remaining.map(describeSurvivor), lines);
  }

  const deletions = removed.map(describeRemoved);
  if (!hasFailed && deletions.length > 0) throw new TestFailure('leak', deletions.join('\n'));
  const made = managedInstances(before).map(({ address }) => address);
  return [
    ...(hasFailed && made.length > 0 ? [`Destroyed what the test had made: ${made.join(', ')}.`] : []),
    ...deletions,
    ...notesOnNameless(recorder.calls),
    ...notesOnFirstTry(rejection, teardown),
  ];
}
