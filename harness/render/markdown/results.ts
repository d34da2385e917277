// The sections of a report that come from running tests.
import {
  firstAttempt,
  type Mode,
  needsRecording,
  type RunResult,
  type Scope,
  type TestResult,
} from '../../model/result.ts';
import { compareTests } from '../../model/test-id.ts';
import { code, counted, text } from '../../text/markdown.ts';
import { describeEvidence, describeWays, totalsOf } from '../totals.ts';
import { bullets, details, paragraphs, section, table } from './blocks.ts';
import { recordingStep } from './recording.ts';
import { endedAbruptly, failureDetails, nameOf, wireChanges } from './test-details.ts';

const TITLES: Record<Mode, string> = { replay: 'Step 1: Replaying Mode', record: 'Recording Mode', live: 'Live Mode' };
export const RECORDING_TITLE = 'Step 2: Recording Mode';

export function resultsSections({ mode, scope, selection, tests: unordered }: RunResult): string {
  const tests = unordered.toSorted(compareTests);
  return paragraphs(
    section('Analytics', [
      analyticsTable(tests),
      describeEvidence(totalsOf(tests)).join(' '),
      text(describeWays(tests).join(' ')),
      affectedServices(tests, scope),
    ]),
    section(TITLES[mode], firstStep(tests.map(firstAttempt), mode)),
    section(RECORDING_TITLE, recordingStep(tests, selection)),
    section('Passed in part', partialPasses(tests)),
    section('Not run by Go', notRunByGo(tests)),
    section('Crashes and time-outs', tests.filter(endedAbruptly).map(failureDetails)),
  );
}

/** Each test counts by its last attempt. An affected test is one whose first replay failed, however it ended. */
function analyticsTable(tests: TestResult[]): string {
  const { total, passed, partial, skipped, failed } = totalsOf(tests);
  const passes = partial > 0 ? `${passed}, and ${partial} in part` : passed;
  const head = ['Total tests', 'Passed tests', 'Skipped tests', 'Affected tests'];
  const row = [total, passes, skipped, totalsOf(tests.map(firstAttempt)).failed];
  const hasRecorded = tests.some((test) => test.attempts);
  return hasRecorded ? table([...head, 'Failed after recording'], [[...row, failed]]) : table(head, [row]);
}

export function affectedServices(tests: TestResult[], scope: Scope | undefined): string {
  const services = scope?.services ?? [...new Set(tests.map(({ service }) => service))];
  if (services.length === 0) {
    if (scope?.byModule || scope?.everything) return 'No test reaches what changed.';
    return scope ? 'No service is affected: only documentation changed.' : '';
  }
  return paragraphs(
    `**Affected service packages:** ${whyEverything(scope?.everything)}`.trimEnd(),
    bullets(services.map(code)),
    scope?.byModule && !scope.everything && 'A changed module affects only the tests that call it.',
    scope?.selection && `Only these tests were considered: ${code(scope.selection)}`,
  );
}

function whyEverything(cause: Scope['everything']): string {
  if (cause === undefined) return '';
  if (cause === 'no-base') return 'all, as no base was given.';
  if (cause === 'no-change') return 'all, as nothing differs from the base.';
  return `all, as any of them may depend on ${code(cause.file)}.`;
}

function firstStep(tests: TestResult[], mode: Mode): string[] {
  if (tests.length === 0) return [];
  const withStatus = (status: TestResult['status']): TestResult[] => tests.filter((test) => test.status === status);
  const unrecorded = ({ failure }: TestResult): boolean => failure?.kind === 'missing-cassette';
  // What recording cannot mend comes first, so that it is the last to go when a comment is shortened.
  const failures = withStatus('failed')
    .filter((test) => !endedAbruptly(test) && !unrecorded(test))
    .sort((a, b) => Number(needsRecording(a)) - Number(needsRecording(b)));
  return [
    outcomeOf(tests, mode),
    ...failures.map(failureDetails),
    reasons('without a cassette', tests.filter(unrecorded)),
    reasons('skipped', withStatus('skipped')),
    wireChanges(tests, (test) => test.changes),
    wireChanges(tests, (test) => test.ignored, 'Ignored on the wire, as `traffic` in the config says'),
  ];
}

function outcomeOf(tests: TestResult[], mode: Mode): string {
  const { passed, partial, failed } = totalsOf(tests);
  const inPart = partial > 0 ? `, ${partial} passed only in part` : '';
  if (failed > 0) return `🔴 ${counted(failed, 'test')} failed${inPart}, and ${passed} passed.`;
  if (passed + partial === 0) return '⚪ No test ran.';
  const light = partial > 0 ? '🟡' : '🟢';
  const recording = mode === 'replay' ? ' No recording is needed.' : '';
  return `${light} ${counted(passed, 'test')} passed${inPart}, and none failed.${recording}`;
}

/** Each test by its last attempt, with every check that was left out. */
function partialPasses(tests: TestResult[]): string[] {
  const partial = tests.filter(({ status }) => status === 'partial');
  if (partial.length === 0) return [];
  const item = (test: TestResult): string => `${nameOf(test)}\n${bullets((test.reason ?? '').split('\n').map(text))}`;
  return ['🟡 Nothing failed in these tests, but some of what they check was not checked.', bullets(partial.map(item))];
}

function notRunByGo(tests: TestResult[]): string[] {
  const items = tests.flatMap((test) => (test.goCommand ? `${nameOf(test)}<br>${code(test.goCommand)}` : []));
  const cause = `The interpreter recorded these tests, so it replayed them. It does not run ${code('CheckDestroy')}. To have Go run one, record it again:`;
  return items.length > 0 ? [cause, bullets(items)] : [];
}

function reasons(what: string, tests: TestResult[]): string {
  const item = (test: TestResult): string => {
    const command = test.status === 'skipped' && test.command ? `<br>${code(test.command)}` : '';
    return `${nameOf(test)}: ${text(test.reason ?? test.failure?.message ?? '')}${command}`;
  };
  return tests.length > 0 ? details(`${counted(tests.length, 'test')} ${what}`, bullets(tests.map(item))) : '';
}
