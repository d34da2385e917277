// The shell command that runs one test, as results and reports print it.
import { type Mode, mayReplace } from '../model/result.ts';
import { sourceOfUpstream } from '../session/upstream.ts';
import { pathFrom } from '../text/paths.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { shellCommand, upstreamFlags } from '../text/shell.ts';
import { conditionsToRun, type TestFacts } from '../verdict/can-run.ts';
import type { InspectedTest } from './inspect.ts';
import type { RunSettings } from './settings.ts';

/** Whether this run's upstream may not record the test, because its cassette is from the cloud. */
export const needsCloudToRecord = (
  { cassetteSource }: Pick<TestFacts, 'cassetteSource'>,
  settings: RunSettings,
): boolean => !mayReplace(cassetteSource, sourceOfUpstream(settings.upstream)) && !settings.replacesCloudCassettes;

function modeFlags(mode: Mode, facts: TestFacts, settings: RunSettings): string[] {
  if (mode === 'replay') return settings.recordsByDefault ? ['--mode', mode] : [];
  if (mode === 'live') return ['--mode', mode, ...upstreamFlags(settings.upstream)];
  if (needsCloudToRecord(facts, settings)) return ['--mode', mode];
  const replaces = settings.replacesCloudCassettes ? ['--replace-cloud-cassettes'] : [];
  return ['--mode', mode, ...upstreamFlags(settings.upstream), ...replaces];
}

function wayFlags({ test, facts, needsBuild }: InspectedTest, { go }: RunSettings): string[] {
  // Only the interpreter can pass over a t.Skip.
  if (needsBuild && facts.skip?.when !== 'always') return ['--go', 'compiled'];
  return test.go && go === 'interpreted' ? ['--go', go] : [];
}

/** Undefined where no flags can make the test run. */
function flagsFor(inspected: InspectedTest, wanted: Mode, settings: RunSettings): string[] | undefined {
  const { facts } = inspected;
  const conditions = conditionsToRun(facts, wanted, settings.route);
  if (conditions === undefined) return undefined;
  return [
    ...modeFlags(conditions.mode, facts, settings),
    ...(conditions.allow.length > 0 ? ['--allow', conditions.allow.join(',')] : []),
    ...wayFlags(inspected, settings),
    ...settings.repeatedFlags,
    ...facts.missingProviders.flatMap((name) => ['--provider', `${name}=PATH`]),
  ];
}

export function commandFor(inspected: InspectedTest, wanted: Mode, settings: RunSettings): string | undefined {
  const { test } = inspected;
  const flags = flagsFor(inspected, wanted, settings);
  const selection = [pathFrom(settings.root, test.file), '--grep', `^${escapeRegExp(test.name)}$`];
  return flags && shellCommand(['tfvcr', 'run', ...selection, ...flags]);
}

/** For a command that records many tests. It leaves the way to `--go auto`, which cannot know of an edit or a choice. */
export function sharedRecordFlags(inspected: InspectedTest, settings: RunSettings): string[] | undefined {
  const needsBuild = inspected.needsBuild && (settings.go === 'compiled' || inspected.test.isEdited === true);
  return flagsFor({ ...inspected, needsBuild }, 'record', settings);
}
