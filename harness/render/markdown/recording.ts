// The second step of a report: what was recorded, and what still has to be.
import {
  changesOf,
  hasPassed,
  isFromCloud,
  needsRecording,
  type RunResult,
  sourceOf,
  type TestResult,
} from '../../model/result.ts';
import { code, counted, text } from '../../text/markdown.ts';
import { printable } from '../plain-text.ts';
import { recordCommands } from '../record-commands.ts';
import { fence, type OptionalBlock, paragraphs, table } from './blocks.ts';
import { endedAbruptly, failureDetails, nameOf, wireChanges } from './test-details.ts';

const SOURCES = {
  cloud: 'the cloud',
  emulator: 'the emulator',
  custom: 'a custom upstream',
  imported: 'imported traffic',
};

const awaitsRecording = (test: TestResult): boolean => !test.attempts && !test.upstream && needsRecording(test);

export function recordingStep(tests: TestResult[], selection: RunResult['selection']): OptionalBlock[] {
  const tried = tests.filter((test) => test.attempts);
  const waiting = tests.filter(awaitsRecording);
  return [
    table(['Test', 'Recorded', 'Replayed again'], tried.map(recordingRow)),
    ...tried
      .filter((test) => test.failure && test.attempts?.recording.status !== 'skipped' && !endedAbruptly(test))
      .map(failureDetails),
    howToRecord(tests, selection),
    wireChanges([...tried, ...waiting], changesOf),
  ];
}

export function howToRecord(all: TestResult[], selection: RunResult['selection']): OptionalBlock {
  const tests = all.filter(awaitsRecording);
  const commands = recordCommands(tests, all, selection);
  const ofCloud = tests.filter((test) => isFromCloud(test.cassette?.source));
  return paragraphs(
    tests.length > 0 && `${counted(tests.length, 'test')} still to record${commands.length > 0 ? ':' : '.'}`,
    commands.length > 0 && fence(printable(commands.join('\n')), 'sh'),
    ofCloud.length > 0 && `Only the cloud can renew a cassette from the cloud: ${ofCloud.map(nameOf).join(', ')}.`,
  );
}

function describeAttempt(attempt: TestResult, passed: string): string {
  if (attempt.status === 'passed') return `🟢 ${passed}`;
  if (attempt.status === 'partial') return `🟡 ${passed}, in part`;
  return `🔴 ${code(attempt.failure?.kind ?? '')}`;
}

function recordingRow(test: TestResult): string[] {
  const recording = test.attempts?.recording ?? test;
  if (recording.status === 'skipped') return [nameOf(test), `⚪ skipped: ${text(recording.reason ?? '')}`, 'not tried'];
  const source = sourceOf(recording);
  return [
    nameOf(test),
    describeAttempt(recording, source ? `from ${SOURCES[source]}` : 'passed'),
    hasPassed(recording) ? describeAttempt(test, 'passed') : 'not tried',
  ];
}
