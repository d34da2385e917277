// The second step of a report: what was recorded, and what still has to be.
import { needsRecording, type TestResult } from '../../model/result.ts';
import { code, counted, text } from '../../text/markdown.ts';
import { commandForTest } from '../../text/shell.ts';
import { printable } from '../plain-text.ts';
import { changesOf, hasPassed, sourceOf } from '../totals.ts';
import { fence, type Part, paragraphs, table } from './blocks.ts';
import { endedAbruptly, failureDetails, nameOf, wireChanges } from './test-details.ts';

const SOURCES = { cloud: 'the cloud', emulator: 'the emulator', custom: 'a custom upstream' };

export function recordingStep(tests: TestResult[]): Part[] {
  const tried = tests.filter((test) => test.attempts);
  const waiting = tests.filter((test) => !test.attempts && !test.upstream && needsRecording(test));
  return [
    table(['Test', 'Recorded', 'Replayed again'], tried.map(recordingRow)),
    ...tried
      .filter((test) => test.failure && test.attempts?.recording.status !== 'skipped' && !endedAbruptly(test))
      .map(failureDetails),
    waiting.length > 0 &&
      paragraphs(
        `No upstream was given, so nothing was recorded. To record ${counted(waiting.length, 'test')}:`,
        fence(printable(waiting.map(recordCommand).join('\n')), 'sh'),
      ),
    wireChanges([...tried, ...waiting], changesOf),
  ];
}

function recordCommand({ name, file = 'suites', command = commandForTest({ name, file }) }: TestResult): string {
  return command.includes(' --mode record') ? command : `${command} --mode record`;
}

function recordingRow(test: TestResult): string[] {
  const recording = test.attempts?.recording ?? test;
  if (recording.status === 'skipped') return [nameOf(test), `⚪ skipped: ${text(recording.reason ?? '')}`, 'not tried'];
  const outcome = (attempt: TestResult, passed: string): string =>
    hasPassed(attempt) ? `🟢 ${passed}` : `🔴 ${code(attempt.failure?.kind ?? '')}`;
  const source = sourceOf(recording);
  return [
    nameOf(test),
    outcome(recording, source ? `from ${SOURCES[source]}` : 'passed'),
    hasPassed(recording) ? outcome(test, 'passed') : 'not tried',
  ];
}
