// `tfvcr list`: shows the tests, and what a run would do with each.
import { idOf } from '../model/test-id.ts';
import { printableLine } from '../render/plain-text.ts';
import { type InspectedTest, inspectTest } from '../runner/inspect.ts';
import { describeNote } from '../runner/results.ts';
import type { RunSettings } from '../runner/settings.ts';
import { whyNotRun } from '../verdict/can-run.ts';
import type { Caller } from './caller.ts';
import { selectTests, takeShard, warnOfNeedlessAllowances } from './select-tests.ts';
import { type RunOptions, settingsOf } from './settings.ts';

const CASSETTE_COLUMN = 'emulator cassette'.length;

function remarkOn({ test, facts, way }: InspectedTest, settings: RunSettings): string {
  const skipReason = whyNotRun(facts, settings);
  if (skipReason !== undefined) return `skipped: ${skipReason}`;
  const { certainFailure, omitted: leftOut = [] } = way === 'compiled' ? {} : test;
  if (certainFailure) return `fails: ${describeNote(certainFailure, settings.root)}`;
  const remarks: string[] = way ? [way] : [];
  if (facts.needs.length > 0) remarks.push(`requires ${facts.needs.join(', ')}`);
  const omitted = leftOut.map((note) => describeNote(note, settings.root));
  if (omitted.length > 0) remarks.push(`partial: ${omitted.join('; ')}`);
  return remarks.join('; ');
}

export async function list(files: string[], options: RunOptions, caller: Caller): Promise<void> {
  const given = await settingsOf(options, caller);
  const selected = await selectTests(files, options.grep, given.root);
  await warnOfNeedlessAllowances(selected, given.allow);
  const [tests, settings] = await takeShard(selected, given);
  const width = Math.max(...tests.map((test) => idOf(test).length));
  for (const test of tests) {
    const inspected = await inspectTest(test, settings, settings.store);
    const cassette = `${inspected.facts.cassetteSource ?? 'no'} cassette`;
    const columns = [idOf(test).padEnd(width), cassette.padEnd(CASSETTE_COLUMN), remarkOn(inspected, settings)];
    console.log(printableLine(columns.join('  ').trimEnd()));
  }
}
