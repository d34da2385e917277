// `tfvcr list`: shows the tests that presubmit would choose, and what a run would do with each.
import { readChange } from '../analysis/git/change.ts';
import { openRepository } from '../analysis/git/repository.ts';
import type { Environment } from '../model/environment.ts';
import { idOf } from '../model/test-id.ts';
import { type ListedTest, renderList } from '../render/test-list.ts';
import { type InspectedTest, inspectTest } from '../runner/inspect.ts';
import { describeNote } from '../runner/results.ts';
import type { RunSettings } from '../runner/settings.ts';
import { whyNotRun } from '../verdict/can-run.ts';
import type { Caller } from './caller.ts';
import { chooseTests } from './presubmit/scope.ts';
import { takeShard, warnOfNeedlessAllowances } from './select-tests.ts';
import { type RunOptions, settingsOf } from './settings.ts';

export interface ListOptions extends RunOptions {
  base?: string;
}

const NARROWEST_TERMINAL = 20;

function remarkOn({ test, facts, way }: InspectedTest, settings: RunSettings): string {
  const { certainFailure, omitted: leftOut = [] } = way === 'compiled' ? {} : test;
  if (certainFailure) return `fails: ${describeNote(certainFailure, settings.root)}`;
  const remarks: string[] = way ? [way] : [];
  if (facts.needs.length > 0) remarks.push(`requires ${facts.needs.join(', ')}`);
  const omitted = leftOut.map((note) => describeNote(note, settings.root));
  if (omitted.length > 0) remarks.push(`partial: ${omitted.join('; ')}`);
  return remarks.join('; ');
}

/** Undefined where the output is no terminal, and the user has named no width. */
function widthOf({ COLUMNS }: Environment): number | undefined {
  const width = process.stdout.columns || Number(COLUMNS);
  return width > 0 ? Math.max(Math.floor(width), NARROWEST_TERMINAL) : undefined;
}

export async function list(files: string[], options: ListOptions, caller: Caller): Promise<void> {
  const given = await settingsOf(options, caller);
  const changes = options.base ? [await readChange(await openRepository('.', options.base))] : undefined;
  const repository = changes?.[0]?.repository ?? (await openRepository('.').catch(() => undefined));
  const { tests: selected, scope } = await chooseTests({ files, grep: options.grep, repository, changes }, given);
  await warnOfNeedlessAllowances(selected, given.allow);
  const [tests, settings] = await takeShard(selected, given);
  const listed: ListedTest[] = [];
  for (const test of tests) {
    const inspected = await inspectTest(test, settings, settings.store);
    const skipReason = whyNotRun(inspected.facts, settings);
    const remark = skipReason === undefined ? remarkOn(inspected, settings) : `skipped: ${skipReason}`;
    listed.push({
      id: idOf(test),
      cassette: inspected.facts.cassetteSource,
      isSkipped: skipReason !== undefined,
      remark,
    });
  }
  process.stdout.write(renderList(listed, widthOf(caller.env)));
  if (scope.goTestsLeftOut)
    console.error("The repository's Go tests are left out, as the project has suites. Name their folder to list them.");
}
