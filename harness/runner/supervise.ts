// Watches over one Terraform command, and ends it when the test is stopped, a request fails the test, or a provider dies.
import { setTimeout as sleep } from 'node:timers/promises';
import { TestFailure } from '../model/errors.ts';
import type { Recorder } from '../session/recorder.ts';
import { errorsIn } from '../terraform/errors.ts';
import { type Invocation, type Output, spawnTerraform } from '../terraform/process.ts';
import type { WarmProvider } from '../terraform/warm/provider.ts';
import { withAddress } from './steps/miss.ts';
import { graceMsOf } from './time-limit.ts';
import type { Worker } from './worker.ts';

/** After a miss Terraform usually stops by itself within this time, which spares its providers a restart. */
const STOP_AFTER_FAULT_MS = 1500;
/** Terraform may notice a provider's death before tfvcr has read its last words. */
const LAST_WORDS_MS = 1000;
const PROVIDER_DIED =
  /Plugin did not respond|The plugin encountered an error|plugin crashed|Failed to load plugin schemas/i;
const PANIC = /^(Stack trace from the |panic: |!+ (TERRAFORM|OPENTOFU) CRASH)[\s\S]{0,4000}/m;

/** Undefined where neither Terraform nor a provider crashed. */
async function describeCrash(output: Output, attached: readonly WarmProvider[]): Promise<string | undefined> {
  const panic = PANIC.exec(output.stderr)?.[0];
  if (panic) return panic.trim();
  const errors = output.exitCode === 0 ? [] : errorsIn(output);
  const said = errors.map(({ text }) => text).join('\n');
  if (!PROVIDER_DIED.test(said) && !attached.some((provider) => provider.hasEnded())) return undefined;
  if (attached.length === 0) return said;
  return Promise.race([...attached.map(({ ended }) => ended), sleep(LAST_WORDS_MS, said)]);
}

/**
 * Gives the output of a command that ended by itself. Otherwise it throws a TestFailure: the recorder's fault before
 * anything that Terraform said, so that no expected error can hide it. `command.signal` has a TestFailure as its reason.
 */
export async function supervise(
  command: Omit<Invocation, 'graceMs' | 'janitor'> & { onOutput?(output: Output): void },
  attached: readonly WarmProvider[],
  recorder: Recorder,
  { janitor, pool }: Worker,
): Promise<Output> {
  const { signal, args } = command;
  const { responder } = recorder;
  signal.throwIfAborted();
  const cutShort = new AbortController();
  const stop = (): void => {
    cutShort.abort();
    responder.stopWaiting?.();
  };
  let killTimer: NodeJS.Timeout | undefined;
  // Real operations are left to finish, so that the state knows what there is to destroy.
  recorder.onFault = () => {
    if (!responder.isRemote) killTimer ??= setTimeout(stop, STOP_AFTER_FAULT_MS);
  };
  signal.addEventListener('abort', stop);
  for (const { ended } of attached) ended.then(() => cutShort.abort());

  const graceMs = graceMsOf(args[0], responder.isRemote);
  const output = await spawnTerraform({ ...command, signal: cutShort.signal, graceMs, janitor });
  signal.removeEventListener('abort', stop);
  command.onOutput?.(output);
  recorder.onFault = undefined;
  clearTimeout(killTimer);

  const crash = await describeCrash(output, attached);
  // A provider may still be at work on a command that was cut short.
  if (cutShort.signal.aborted || crash) await pool.stopAll();
  if (recorder.fault) throw withAddress(recorder.fault, output);
  signal.throwIfAborted();
  if (crash) throw new TestFailure('crash', `a crash ended terraform ${args[0]}:\n${crash}`);
  if (output.exitCode === undefined) {
    throw new TestFailure('crash', `terraform ${args[0]} did not end by itself:\n${errorsIn(output)[0]?.text}`);
  }
  return output;
}
