// From what became of a test to its result.
import { relative } from 'node:path';
import type { TestResult } from '../model/result.ts';
import type { SourceNote } from '../model/test.ts';
import type { Verdict } from './run-test.ts';
import { type Candidate, sourceOfCassette } from './selection.ts';
import type { RunSettings } from './settings.ts';

const describeNote = ({ file, line, message }: SourceNote, { root }: RunSettings): string =>
  `${relative(root, file)}:${line}: ${message}`;

const identityOf = ({ test, file }: Candidate) => ({ name: test.name, service: test.service, file });

const isManual = ({ needs, test }: Candidate): boolean =>
  needs.length > 0 || ['always', 'cassette'].includes(test.skip?.when ?? '');

export function skippedResult(candidate: Candidate, reason: string, settings: RunSettings): TestResult {
  const canReplay = !isManual(candidate) && sourceOfCassette(candidate.cassette.file) !== undefined;
  const mode = settings.mode === 'replay' && !canReplay ? 'record' : settings.mode;
  const command = candidate.test.skip?.when === 'unreadable' ? undefined : candidate.commandFor(mode);
  return { ...identityOf(candidate), status: 'skipped', manual: isManual(candidate), reason, command, durationMs: 0 };
}

export function finishedResult(
  candidate: Candidate,
  verdict: Verdict,
  durationMs: number,
  settings: RunSettings,
): TestResult {
  const { omitted = [], prerequisites = [] } = candidate.test;
  const { failure, changes } = verdict;
  const status = failure ? 'failed' : omitted.length > 0 ? 'partial' : 'passed';
  const isStale = settings.mode === 'replay' && ['mismatch', 'unplayed'].includes(failure?.kind ?? '');
  const notes = [
    ...(verdict.notes ?? []),
    ...(isStale ? [`If the change is meant, record it again: ${candidate.commandFor('record')}`] : []),
    ...(failure && verdict.upstream ? prerequisites.map((note) => describeNote(note, settings)) : []),
  ];
  return {
    ...identityOf(candidate),
    status,
    manual: isManual(candidate),
    reason: status === 'partial' ? omitted.map((note) => describeNote(note, settings)).join('\n') : undefined,
    ...verdict,
    changes: changes?.length ? changes : undefined,
    notes: notes.length > 0 ? notes : undefined,
    command: failure && candidate.commandFor(failure.kind === 'missing-cassette' ? 'record' : settings.mode),
    durationMs: Math.round(durationMs),
  };
}
