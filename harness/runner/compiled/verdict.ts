// What became of a compiled test: Go's own verdict, and what tfvcr knows beside it.
import { sep } from 'node:path';
import type { GoReport } from '../../go/compiled/report.ts';
import { failureOf } from '../../model/errors.ts';
import { describeRequest, OWN_ERROR_HEADER } from '../../model/exchange.ts';
import type { Failure } from '../../model/result.ts';
import type { Outcome } from '../../session/outcome.ts';
import type { Recorder } from '../../session/recorder.ts';
import type { TestProcess } from './test-process.ts';

/** How terraform-plugin-testing and testify begin to say that a test has failed. Go marks no line as an error. */
const LOGGED_FAILURE = /^\S.*\.go:\d+: Step \d+\/\d+|Error Trace:/m;
const TERRAFORM_FAILED = /: exit status \d/;
/** tfvcr's own answer for a broken connection. The provider asks again. */
const TRY_AGAIN = 503;

type Verdict = Pick<Outcome, 'failure' | 'skipped' | 'unproven'>;

function failureInGo(logged: string): Failure {
  const step = /: Step (\d+)\/\d+/.exec(logged)?.[1];
  return {
    kind: TERRAFORM_FAILED.test(logged) && !/Check failed|plan was not empty/.test(logged) ? 'terraform' : 'check',
    message: logged || 'Go says that it failed, and no more.',
    step: step === undefined ? undefined : Number(step),
  };
}

function failureWithoutVerdict({ report, badEnding }: TestProcess): Failure {
  if (badEnding === undefined) {
    const cause = 'If its file has a build constraint, set GOFLAGS=-tags=NAME.';
    return { kind: 'check', message: `Go ran no test of this name. ${cause}\n${report.logged}`.trimEnd() };
  }
  const lastWords = [report.logged, report.lastErrorLines].filter(Boolean);
  return { kind: 'crash', message: [`the test binary ended with ${badEnding}`, ...lastWords].join('\n') };
}

/** A test that is skipped, or whose parent is, or all of whose subtests are. */
function isSkipped({ verdicts, verdict }: GoReport, hasActed: boolean): boolean {
  const hasSkip = [...verdicts.values()].includes('SKIP');
  return verdict === 'SKIP' || (hasSkip && (verdict === undefined || !hasActed));
}

function unprovenBy({ report, hasActed }: TestProcess, { calls }: Recorder): string[] {
  const skipped = [...report.verdicts].filter(([, verdict]) => verdict === 'SKIP');
  const madeUp = calls.filter(({ response }) => response?.headers[OWN_ERROR_HEADER] && response.status !== TRY_AGAIN);
  return [
    ...(hasActed || calls.length > 0 ? [] : ['it ran no plan and sent no request']),
    ...skipped.map(([name]) => `${name} skipped itself`),
    ...madeUp.map(
      ({ request }) =>
        `tfvcr had no answer to ${describeRequest(request)}, and the test may have taken that for the cloud's`,
    ),
  ];
}

function unplayedIn(recorder: Recorder): Failure | undefined {
  try {
    recorder.checkPhase();
    recorder.enter('destroy');
    recorder.checkPhase();
    return undefined;
  } catch (error) {
    return failureOf(error);
  }
}

function judge(process: TestProcess, recorder: Recorder): Verdict {
  const { report, stop, badEnding, hasActed } = process;
  if (badEnding && report.panic)
    return {
      failure: {
        kind: 'crash',
        message: [stop?.failure.message, report.logged, report.panic].filter(Boolean).join('\n'),
      },
    };
  // The destroy after a failed step need not match the cassette.
  if (stop && LOGGED_FAILURE.test(stop.loggedBefore)) return { failure: failureInGo(stop.loggedBefore) };
  if (stop) {
    const logged = stop.loggedBefore && `\nGo had logged:\n${stop.loggedBefore}`;
    return { failure: { ...stop.failure, message: stop.failure.message + logged } };
  }
  if ([...report.verdicts.values()].includes('FAIL')) return { failure: failureInGo(report.logged) };
  if (badEnding === undefined && isSkipped(report, hasActed)) return { skipped: `Go skipped it: ${report.logged}` };
  if (badEnding !== undefined || report.verdict === undefined) return { failure: failureWithoutVerdict(process) };
  return { failure: unplayedIn(recorder), unproven: unprovenBy(process, recorder) };
}

/** Go's paths are shown from `root`. */
export function verdictOn(process: TestProcess, recorder: Recorder, root: string): Verdict {
  const { failure, skipped, unproven } = judge(process, recorder);
  const shorten = (text: string): string => text.replaceAll(root + sep, '');
  return {
    failure: failure && { ...failure, message: shorten(failure.message) },
    skipped: skipped && shorten(skipped),
    unproven,
  };
}
