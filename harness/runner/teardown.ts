// Ends a test: destroys what it made, and verifies that it is gone.
import { failureOf, TestFailure } from '../model/errors.ts';
import type { Recorder } from '../session/recorder.ts';
import { findSurvivors, removeStray, type Survivor } from '../session/survivors.ts';
import { TerraformRejection } from '../terraform/errors.ts';
import { managedInstances, type State } from '../terraform/state.ts';
import type { Terraform } from '../terraform/terraform.ts';
import { withoutSleeps } from './generated.ts';

export interface Teardown {
  terraform: Terraform;
  /** Puts the config in place that the state belongs to. Absent where nothing was ever applied. */
  load: (() => Promise<void>) | undefined;
  recorder: Recorder;
  signal: AbortSignal;
  /** Whether the test has failed already. */
  hasFailed: boolean;
}

async function destroy({ terraform, load }: Teardown, adjust?: (state: State) => State): Promise<void> {
  if (load === undefined || managedInstances(terraform.state()).length === 0) return;
  await load();
  if (adjust) terraform.replaceState(adjust(terraform.state()));
  try {
    await terraform.destroy({ refresh: false });
  } catch (error) {
    if (!(error instanceof TerraformRejection)) throw error;
    // The state may be behind, as when a delete went through but its answer was lost.
    await terraform.destroy();
  }
}

const leakOf = (cause: string, left: readonly string[], advice: readonly string[]): TestFailure =>
  new TestFailure('leak', [cause, 'Left behind:', ...left.map((line) => `  ${line}`), ...advice].join('\n'));

const describeSurvivor = ({ name, status }: Survivor): string =>
  status < 300 ? `${name} still exists` : `${name} may still exist: reading it gave ${status}, not 404`;

const NOT_ALL_GONE = 'terraform destroy succeeded, but not everything is gone.';

/** A replay makes nothing that could be left. Its destroy shows that the provider sends the deletes that it sent before. */
export async function destroyInReplay(teardown: Teardown): Promise<string[]> {
  const { recorder, hasFailed } = teardown;
  if (hasFailed) {
    // The cassette cannot answer the destroy of a replay that went astray, but a `local_file` must still go.
    await destroy(teardown, withoutSleeps).catch(() => {});
    return [];
  }
  await destroy(teardown, withoutSleeps);
  const survivors = await findSurvivors(recorder.calls, recorder);
  recorder.checkPhase();
  if (survivors.length > 0) throw leakOf(NOT_ALL_GONE, survivors.map(describeSurvivor), []);
  return [];
}

/** Throws a `leak` where something is or may be left. Otherwise it gives what the user should be told. */
export async function destroyUpstream(teardown: Teardown, keepState: () => string): Promise<string[]> {
  const { terraform, recorder, signal, hasFailed } = teardown;
  const before = terraform.state();
  try {
    await destroy(teardown);
  } catch (error) {
    const left = managedInstances(terraform.state()).map(({ address, id }) => `${address} (${id})`);
    throw leakOf(failureOf(error).message, left, [keepState()]);
  }

  const removed: Survivor[] = [];
  const remaining: Survivor[] = [];
  // The last that was made goes first, since it may use the others.
  for (const survivor of (await findSurvivors(recorder.calls, recorder)).toReversed()) {
    const isRemoved = survivor.isStray && survivor.status < 300 && (await removeStray(recorder, survivor, signal));
    if (isRemoved) removed.push(survivor);
    else remaining.unshift(survivor);
  }
  if (remaining.length > 0) {
    // The destroy has emptied the state, and finishing by hand needs it as it was.
    terraform.replaceState(before);
    throw leakOf(NOT_ALL_GONE, remaining.map(describeSurvivor), [keepState()]);
  }

  const notes = removed.map(({ name }) => `The destroy left ${name} behind, so tfvcr deleted it.`);
  if (!hasFailed && notes.length > 0) throw new TestFailure('leak', notes.join('\n'));
  const made = managedInstances(before).map(({ address }) => address);
  return hasFailed && made.length > 0 ? [`Destroyed what the test had made: ${made.join(', ')}.`, ...notes] : notes;
}
