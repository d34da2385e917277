// The counts of a run, and the sentence that gives them.
import { GO_WAYS, hasPassed, sourceOf, type TestResult, type TestStatus } from '../model/result.ts';
import { counted } from '../text/markdown.ts';

export interface Totals extends Record<TestStatus, number> {
  total: number;
  /** Passes, whole or partial, whose answers came from the emulator. */
  onEmulator: number;
  /** Passes whose answers came from a server that the user named. */
  onCustom: number;
  /** Passes whose answers came from another recorder's cassette. */
  onImported: number;
}

export function totalsOf(tests: readonly TestResult[]): Totals {
  const withStatus = (status: TestStatus): number => tests.filter((test) => test.status === status).length;
  const sources = tests.filter(hasPassed).map(sourceOf);
  return {
    total: tests.length,
    passed: withStatus('passed'),
    partial: withStatus('partial'),
    failed: withStatus('failed'),
    skipped: withStatus('skipped'),
    onEmulator: sources.filter((source) => source === 'emulator').length,
    onCustom: sources.filter((source) => source === 'custom').length,
    onImported: sources.filter((source) => source === 'imported').length,
  };
}

/** What the passes are worth: a sentence for each stand-in for the cloud that some rest on. */
export function describeEvidence({ passed, partial, onEmulator, onCustom, onImported }: Totals): string[] {
  const passes = passed + partial;
  const restOn = (count: number, what: string): string[] => {
    if (count === 0) return [];
    return [`${count} of ${passes} ${passes === 1 ? 'pass' : 'passes'} ${count === 1 ? 'rests' : 'rest'} on ${what}.`];
  };
  return [
    ...restOn(onEmulator, 'the emulator, not on a real cloud'),
    ...restOn(onCustom, 'a custom upstream, which may not be a real cloud'),
    ...restOn(onImported, 'imported traffic, not on a cloud as it is today'),
  ];
}

function describeRun(tests: readonly TestResult[], noun: string, words: string): string[] {
  const ran = tests.filter(({ status }) => status !== 'skipped');
  const builds = new Set(ran.flatMap(({ providers = {} }) => Object.entries(providers).map((it) => it.join(' '))));
  const withBuilds = builds.size > 0 ? `, with ${[...builds].sort().join(', ')}` : '';
  return ran.length > 0 ? [`${counted(ran.length, noun)} ${words}${withBuilds}.`] : [];
}

/** Such as `2 Go tests ran compiled, with google checkout 210d575, time 0.14.0.` */
export function describeWays(tests: readonly TestResult[]): string[] {
  const ofGo = GO_WAYS.flatMap((way) =>
    describeRun(
      tests.filter(({ go }) => go === way),
      'Go test',
      `ran ${way}`,
    ),
  );
  const ofModules = tests.filter(({ go, providers = {} }) => go === undefined && Object.keys(providers).length > 0);
  return [...ofGo, ...describeRun(ofModules, 'module test', 'ran')];
}

/** Such as `3 passed, 1 failed`. */
export function describeCounts({ passed, partial, failed, skipped }: Totals): string {
  const others = Object.entries({ 'passed in part': partial, failed, skipped }).filter(([, count]) => count > 0);
  return [`${passed} passed`, ...others.map(([words, count]) => `${count} ${words}`)].join(', ');
}

/** The counts in one line, with the passes that rest on a stand-in for the cloud. */
export function describeTotals(totals: Totals): string {
  const counts = nothingRan(totals) ? 'No test ran' : describeCounts(totals);
  const standIns = {
    'the emulator': totals.onEmulator,
    'a custom upstream': totals.onCustom,
    'imported traffic': totals.onImported,
  };
  const used = Object.entries(standIns).filter(([, count]) => count > 0);
  return [counts, ...used.map(([standIn, count]) => `${count} on ${standIn}`)].join('; ');
}

export const nothingRan = ({ total, skipped }: Totals): boolean => total === skipped;
