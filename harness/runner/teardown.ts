// Ends a test: destroys what it made, verifies that it is gone, and keeps the state where it is not.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { messageOf, TestFailure } from '../model/errors.ts';
import type { ConfigStep } from '../model/test.ts';
import { findLeftovers, type Leftover, removeStray } from '../session/leftovers.ts';
import { managedAddresses, writeState } from '../terraform/state.ts';
import { shellCommand, upstreamFlags } from '../text/shell.ts';
import { TerraformRefusal } from './commands.ts';
import { withoutSleeps } from './generated.ts';
import type { Workspace } from './workspace.ts';

/** Copies the config and the state out of the temporary folder, and says how to finish by hand. */
export function keepState({ options, layout }: Workspace): string {
  const { settings, test, session, folder } = options;
  const kept = join('.tfvcr', 'leaks', `${test.name.replaceAll('/', '__')}-${session.seed}-${basename(folder)}`);
  const sweep = shellCommand(['tfvcr', 'sweep', ...upstreamFlags(settings.upstream)]);
  try {
    // A state holds secrets.
    mkdirSync(join(settings.root, kept), { recursive: true, mode: 0o700 });
    writeFileSync(join(settings.root, '.tfvcr', '.gitignore'), '*\n');
    const filter = (path: string): boolean => !/^(\.terraform.*|mirror|terraform\.rc)$/.test(basename(path));
    cpSync(folder, join(settings.root, kept), { recursive: true, filter });
  } catch (error) {
    return `The state could not be kept (${messageOf(error)}). To find what is left: ${sweep}`;
  }
  const cwd = join(kept, relative(folder, layout.cwd));
  const terraform = shellCommand(['terraform', `-chdir=${cwd}`]);
  return `The state is kept in ${cwd}. To finish: ${terraform} init && ${terraform} destroy\nOr find what is left with: ${sweep}`;
}

async function destroy(workspace: Workspace, step: ConfigStep | undefined, isReplay: boolean): Promise<void> {
  if (step === undefined || managedAddresses(workspace.state).length === 0) return;
  await workspace.load(step);
  if (isReplay) writeState(workspace.stateFile, withoutSleeps(workspace.state));
  const args = ['destroy', '-json', '-lock=false', '-backup=-', '-auto-approve'];
  try {
    await workspace.terraform(...args, '-refresh=false');
  } catch (error) {
    if (!(error instanceof TerraformRefusal)) throw error;
    // The state may be behind, as when a delete went through but its answer was lost.
    await workspace.terraform(...args);
  }
}

const describeLeftover = ({ name, status }: Leftover): string =>
  status < 300 ? `${name} still exists` : `${name} may still exist: reading it gave ${status}, not 404`;

export interface Teardown {
  /** The step whose config the state belongs to. */
  step: ConfigStep | undefined;
  isReplay: boolean;
  /** Whether the test has failed already. */
  hasFailed: boolean;
}

/** Throws a TestFailure where something is or may be left. Otherwise it gives what the user should be told. */
export async function tearDown(workspace: Workspace, { step, isReplay, hasFailed }: Teardown): Promise<string[]> {
  const { recorder } = workspace.options;
  recorder.enter('destroy');
  const made = managedAddresses(workspace.state);
  const leak = (cause: string, left: readonly string[]): TestFailure => {
    const lines = [`${cause}\nLeft behind:`, ...left.map((line) => `  ${line}`)];
    return new TestFailure('leak', [...lines, ...(isReplay ? [] : [keepState(workspace)])].join('\n'));
  };
  const before = workspace.state;
  try {
    await destroy(workspace, step, isReplay);
  } catch (error) {
    // A replay that went astray cannot answer its destroy, and has made nothing that could be left.
    if (isReplay && hasFailed) return [];
    if (isReplay) throw error;
    const values = workspace.state.resources
      .filter(({ mode }) => mode === 'managed')
      .flatMap(({ instances }) => instances);
    const left = managedAddresses(workspace.state).map(
      (address, index) => `${address} (${values[index]?.attributes?.id})`,
    );
    throw leak(messageOf(error), left);
  }
  if (isReplay && hasFailed) return [];

  const leftovers = await findLeftovers(recorder);
  if (isReplay) recorder.checkPhase();
  const removed: Leftover[] = [];
  for (const leftover of isReplay ? [] : leftovers.toReversed()) {
    const canBeRemoved = leftover.isStray && leftover.status < 300;
    if (canBeRemoved && (await removeStray(recorder, leftover, workspace.signal))) removed.push(leftover);
  }
  const remaining = leftovers.filter((leftover) => !removed.includes(leftover));
  if (remaining.length > 0) {
    // The destroy has emptied the state, and finishing by hand needs it as it was.
    writeState(workspace.stateFile, before);
    throw leak('terraform destroy succeeded, but not everything is gone.', remaining.map(describeLeftover));
  }
  const notes = removed.map(({ name }) => `The destroy left ${name} behind, so tfvcr deleted it.`);
  if (!hasFailed && removed.length > 0) throw new TestFailure('leak', notes.join('\n'));
  if (!hasFailed) return [];
  const destroyed = made.length > 0 ? [`Destroyed what the test had made: ${made.join(', ')}.`] : [];
  return [...destroyed, ...notes];
}
