// Gives work a signal that ends it at a time limit, with a failure that says what it was waiting for.
import { TestFailure } from '../model/errors.ts';
import { describeRequest } from '../model/exchange.ts';
import type { TestCase } from '../model/test.ts';
import type { Recorder } from '../session/recorder.ts';
import type { RunSettings } from './settings.ts';

const TEST_LIMIT_SECONDS = { remote: 2 * 3600, local: 600 };
/** A provider under a debugger may rest at a breakpoint. */
export const DEBUGGING_LIMIT_SECONDS = 86_400;
export const DESTROY_LIMIT_SECONDS = { remote: 3600, local: 120 };
/** How long an interrupted Terraform gets to save its state. */
export const GRACE_MS = { remote: 30_000, local: 2000 };

/** An interrupted `terraform test` has no state to save, and destroys by itself. */
export function graceMsOf(command: string | undefined, isRemote: boolean): number {
  if (!isRemote) return GRACE_MS.local;
  return command === 'test' ? DESTROY_LIMIT_SECONDS.remote * 1000 : GRACE_MS.remote;
}

/** In seconds. */
export const limitOfTest = (test: TestCase, { responder }: Recorder, settings: RunSettings): number =>
  settings.timeoutSeconds ?? test.timeoutSeconds ?? TEST_LIMIT_SECONDS[responder.isRemote ? 'remote' : 'local'];

/** A provider that is told to wait, as by a quota, says nothing until it gives up. */
function describeLastError({ calls, scrubber }: Recorder): string {
  const { request, response } = calls.findLast((call) => call.response) ?? {};
  if (!request || !response || response.status < 400 || response.status === 404) return '';
  const body = scrubber.redact(response.body.toString()).replace(/\s+/g, ' ').slice(0, 500);
  return `\nThe last answer, to ${describeRequest(request)}, was ${response.status}: ${body}`;
}

/** `subject` is named in the failure. The signal also follows `outer`. */
export async function withinLimit<T>(
  seconds: number,
  subject: string,
  recorder: Recorder,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const expire = (): void =>
    limit.abort(
      new TestFailure('timeout', `${subject} ran past its time limit of ${seconds} s${describeLastError(recorder)}`),
    );
  const timer = setTimeout(expire, seconds * 1000);
  const interrupt = (): void => limit.abort(outer?.reason);
  outer?.addEventListener('abort', interrupt);
  if (outer?.aborted) interrupt();
  try {
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', interrupt);
  }
}
