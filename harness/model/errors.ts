// The errors that users are meant to see, and the report of any other, which is a bug in tfvcr.
import type { FailedBuild } from './findings.ts';
import type { Failure, FailureKind } from './result.ts';

/** Wrong usage or a set-up that cannot work: the message alone is shown, and the exit code is 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** A provider's source does not compile. `report` and `presubmit` put that into their report. */
export class BuildFailure extends UsageError {
  readonly build: FailedBuild;

  constructor(build: FailedBuild) {
    super(`${build.provider} does not build:\n${build.output}`);
    this.build = build;
  }
}

/** Ends one test and leaves the others running. */
export class TestFailure extends Error {
  override readonly name = 'TestFailure';
  readonly failure: Failure;

  constructor(kind: FailureKind, message: string, details: Omit<Failure, 'kind' | 'message'> = {}) {
    super(message);
    this.failure = { kind, message, ...details };
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as ENOENT. */
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined);

/** The machine's own refusal, such as a full disk, is no bug. */
const isSystemError = (error: unknown): boolean => error instanceof Error && 'errno' in error;

export const isBug = (error: unknown): boolean =>
  !(error instanceof UsageError || error instanceof TestFailure || isSystemError(error));

export function describeBug(error: unknown): string {
  const stack = error instanceof Error ? error.stack : undefined;
  return `this is a bug in tfvcr itself. Please report it with this stack:\n${stack ?? messageOf(error)}`;
}

/** What an error means for the test in which it was thrown. */
export function failureOf(error: unknown): Failure {
  if (error instanceof TestFailure) return error.failure;
  if (isBug(error)) return { kind: 'crash', message: describeBug(error) };
  return { kind: 'terraform', message: messageOf(error) };
}
