// What became of a `.tftest.hcl` file: Terraform's own verdict, and what tfvcr knows beside it.
import { failureOf } from '../../model/errors.ts';
import type { Failure } from '../../model/result.ts';
import { isFaultAnswer } from '../../session/recorder.ts';
import type { TestError, TestReport } from '../../terraform/test-report.ts';

const inRun = (run: string | undefined, text: string): string => (run === undefined ? text : `run "${run}": ${text}`);

const inCleanUp = (text: string): string => `the clean-up: ${text}`;

function stepOf(run: string | undefined, { runs }: TestReport): number | undefined {
  const index = run === undefined ? -1 : [...runs.keys()].indexOf(run);
  return index < 0 ? undefined : index + 1;
}

function failureOfErrors(errors: readonly TestError[], report: TestReport): Failure | undefined {
  const [first] = errors;
  if (first === undefined) return undefined;
  return {
    kind: first.isCheck ? 'check' : 'terraform',
    message: errors.map(({ run, isCleanUp, text }) => (isCleanUp ? inCleanUp(text) : inRun(run, text))).join('\n'),
    step: first.isCleanUp ? undefined : stepOf(first.run, report),
  };
}

/** For a command that ended by itself. */
export function failureInReport(report: TestReport): Failure | undefined {
  const failure = failureOfErrors(report.errors, report);
  if (failure) return failure;
  if (report.runs.size === 0) return { kind: 'check', message: 'the file has no run block, so nothing was tested' };
  const [run, status = 'no verdict'] = [...report.runs].find(([, it]) => it !== 'pass') ?? [];
  if (run === undefined) return undefined;
  return { kind: 'terraform', message: inRun(run, `it did not pass (${status})`), step: stepOf(run, report) };
}

/** For a command that tfvcr failed, as for a miss or a time limit. `report` is as far as it came. */
export function failureAfterStop(stop: unknown, report: TestReport | undefined): Failure {
  const failure = failureOf(stop);
  if (report === undefined) return failure;
  const at = report.errors.findIndex(({ text }) => isFaultAnswer(text));
  const missed = report.errors[at];
  // The clean-up after a failed run need not match the cassette.
  const isMiss = failure.kind === 'mismatch' || failure.kind === 'unplayed';
  const earlier = report.errors.slice(0, Math.max(at, 0)).filter(({ run }) => run !== missed?.run || missed?.isCleanUp);
  const ownFailure = isMiss ? failureOfErrors(earlier, report) : undefined;
  const run = missed?.run ?? [...report.runs].find(([, status]) => status !== 'pass')?.[0];
  const subject = missed?.isCleanUp ? inCleanUp(failure.message) : inRun(run, failure.message);
  return ownFailure ?? { ...failure, message: subject, step: missed?.isCleanUp ? undefined : stepOf(run, report) };
}
