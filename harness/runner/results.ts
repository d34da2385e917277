// From what became of a test to its result.
import { needsRecording, type TestResult } from '../model/result.ts';
import type { SourceNote } from '../model/test.ts';
import { unlessEmpty } from '../text/list.ts';
import { pathFrom } from '../text/paths.ts';
import { isManual } from '../verdict/can-run.ts';
import type { InspectedTest } from './inspect.ts';
import type { RunSettings } from './settings.ts';
import { commandFor, needsCloudToRecord, sharedRecordFlags } from './test-command.ts';
import type { TracedOutcome } from './trace/trace.ts';

export const describeNote = ({ file, line, message }: SourceNote, root: string): string =>
  `${pathFrom(root, file)}:${line}: ${message}`;

const identityOf = ({ test }: InspectedTest, root: string): Pick<TestResult, 'name' | 'service' | 'file'> => ({
  name: test.name,
  service: test.service,
  file: pathFrom(root, test.file),
});

export function skippedResult(inspected: InspectedTest, reason: string, settings: RunSettings): TestResult {
  const manual = isManual(inspected.facts);
  const canReplay = !manual && inspected.facts.cassetteSource !== undefined;
  const mode = settings.mode === 'replay' && !canReplay ? 'record' : settings.mode;
  const command = commandFor(inspected, mode, settings);
  return { ...identityOf(inspected, settings.root), status: 'skipped', manual, reason, command, durationMs: 0 };
}

const NOT_RUN_BY_GO =
  'Its cassette was recorded by the interpreter, so Go did not run it. Record it with --go compiled for that.';

export function finishedResult(
  inspected: InspectedTest,
  outcome: Partial<TracedOutcome>,
  settings: RunSettings,
): TestResult {
  const { failure, notes: given = [], unproven = [], cassette, upstream, canResume, skipped, ran } = outcome;
  const { test, facts } = inspected;
  const { root, mode } = settings;
  if (skipped && !failure) {
    const manual = isManual(facts) || test.skip?.skipsItself === true || test.skip?.when === 'always';
    return { ...identityOf(inspected, root), status: 'skipped', manual, ...ran, reason: skipped, durationMs: 0 };
  }
  const isInterpreted = (ran?.go ?? inspected.way) === 'interpreted';
  const { omitted = [], prerequisites: needed = [] } = isInterpreted ? test : {};
  const wasForGo = inspected.needsBuild && isInterpreted && mode === 'replay';
  const notes = wasForGo ? [...given, NOT_RUN_BY_GO] : given;
  const leftOut = [...omitted.map((note) => describeNote(note, root)), ...new Set(unproven)];
  const result: TestResult = {
    ...identityOf(inspected, root),
    status: leftOut.length > 0 ? 'partial' : 'passed',
    manual: isManual(facts),
    ...ran,
    reason: leftOut.join('\n') || undefined,
    cassette,
    upstream,
    changes: unlessEmpty(outcome.changes),
    replacements: unlessEmpty(outcome.replacements),
    ignored: unlessEmpty(outcome.ignored),
    notes: unlessEmpty(notes),
    durationMs: 0,
    ...outcome.traced,
  };
  if (failure === undefined)
    return wasForGo ? { ...result, goCommand: commandFor(inspected, 'record', settings) } : result;

  const failed: TestResult = { ...result, status: 'failed', reason: undefined, failure };
  const recordCommand = needsRecording(failed) ? commandFor(inspected, 'record', settings) : undefined;
  const isMissing = failure.kind === 'missing-cassette';
  const advice = recordCommand && !isMissing ? [`If the change is meant, record it again: ${recordCommand}`] : [];
  const prerequisites = upstream ? needed.map((note) => describeNote(note, root)) : [];
  // The same command would be refused again, and without its upstream it would go to the cloud unasked.
  const cannotRepeat = mode === 'record' && needsCloudToRecord(facts, settings);
  const again = cannotRepeat ? undefined : commandFor(inspected, mode, settings);
  const firstChoice = isMissing ? recordCommand : again;
  return {
    ...failed,
    notes: unlessEmpty([...notes, ...advice, ...prerequisites]),
    command: again && canResume ? `${again} --resume` : firstChoice,
    recordCommand,
    recordFlags: recordCommand ? sharedRecordFlags(inspected, settings) : undefined,
  };
}
