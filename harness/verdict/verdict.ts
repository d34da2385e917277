// Does this block? The one answer, as data, for `run`, `report` and `presubmit`. render/ puts it into words.
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import {
  changesOf,
  firstAttempt,
  hasPassed,
  isFromCloud,
  needsRecording,
  type RunResult,
  type TestResult,
} from '../model/result.ts';
import { countFindings, FINDING_KINDS, type FindingKind } from './fail-on.ts';
import { liftingLabel } from './labels.ts';

const isUnrecorded = (test: TestResult): boolean => !test.attempts && needsRecording(test);
const isSkippedByAccident = ({ status, manual }: TestResult): boolean => status === 'skipped' && !manual;

const hadCloudCassette = (test: TestResult): boolean =>
  test.hadCloudCassette === true || isFromCloud(firstAttempt(test).cassette?.source);

/** A real cloud's cassette did not match or is gone, and only a stand-in has accepted the new requests. */
const overrulesCloud = (test: TestResult): boolean =>
  hasPassed(test) && hadCloudCassette(test) && !isFromCloud(test.cassette?.source);

const BLOCKING_TESTS = {
  failed: (test) => test.status === 'failed' && !isUnrecorded(test),
  unrecorded: isUnrecorded,
  leaked: (test) => test.failure?.kind === 'leak',
  'cloud-overruled': overrulesCloud,
} satisfies Record<string, (test: TestResult) => boolean>;

const NOTABLE_TESTS = {
  recorded: (test) => test.attempts !== undefined && hasPassed(test) && test.savedIn === undefined,
  'recorded-into-bucket': (test) => test.savedIn === 'bucket',
  'recorded-and-unsaved': (test) => test.savedIn === 'nowhere',
  'requests-changed': (test) => test.attempts !== undefined && changesOf(test).length > 0,
  'requests-ignored': (test) => test.ignored !== undefined,
  'not-run-by-go': (test) => test.goCommand !== undefined,
  'skipped-by-accident': isSkippedByAccident,
} satisfies Record<string, (test: TestResult) => boolean>;

export type CountedKind =
  FindingKind | keyof typeof BLOCKING_TESTS | keyof typeof NOTABLE_TESTS | 'manual-and-affected' | 'exempted';

export type Concern =
  | { kind: CountedKind; count: number }
  | { kind: 'nothing-ran' }
  | { kind: 'service-untested'; service: string }
  | { kind: 'module-untested'; module: string }
  | { kind: 'changed-and-not-run'; path: string }
  | { kind: 'service-manual-only'; service: string }
  | { kind: 'provider-unbuilt'; provider: string }
  | { kind: 'build-failed'; provider: string; side: 'base' | 'head' }
  | { kind: 'go-tests-left-out' }
  | { kind: 'one-shard'; index: number; count: number };

export interface Verdict {
  /** As a commit status. `failure` is the exit code 1. One shard of several is at best `pending`. */
  state: 'success' | 'failure' | 'pending';
  blocking: Concern[];
  /** What a reviewer should know, though it does not block. */
  notable: Concern[];
  /** What would block, but for a label of the pull request. */
  lifted: { concern: Concern; label: string }[];
}

export function verdict(
  results: RunResult | undefined,
  findings: Findings = NO_FINDINGS,
  failOn: readonly FindingKind[] = [],
  labels: readonly string[] = [],
): Verdict {
  const tests = results?.tests ?? [];
  const found = FINDING_KINDS.map((kind) => ({ kind, count: countFindings(kind, findings, tests) })).filter(isPresent);
  const failing = found.filter(({ kind }) => failOn.includes(kind));
  const lifted = failing.flatMap((concern) => {
    const label = liftingLabel(concern.kind, labels);
    return label === undefined ? [] : { concern, label };
  });
  const standing = failing.filter((it) => !lifted.some(({ concern }) => concern === it));
  const blocking: Concern[] = [...standing, ...tally(BLOCKING_TESTS, tests)];
  const notable: Concern[] = [...found.filter(({ kind }) => !failOn.includes(kind)), ...tally(NOTABLE_TESTS, tests)];
  if (findings.exempted) notable.push({ kind: 'exempted', count: findings.exempted.length });
  if (results?.scope?.goTestsLeftOut && !results.scope.changedGoTestsLeftOut)
    notable.push({ kind: 'go-tests-left-out' });

  // A change that mends a broken base must be able to merge, but only on the strength of its tests.
  for (const { provider, side } of findings.failedBuilds ?? []) {
    const concerns = side === 'base' && tests.some(hasPassed) ? notable : blocking;
    concerns.unshift({ kind: 'build-failed', provider, side });
  }

  // One shard cannot tell what the others ran.
  const shard = results?.shard;
  const isOneOfSeveral = shard !== undefined && shard.count > 1;
  if (isOneOfSeveral) {
    notable.unshift({ kind: 'one-shard', index: shard.index, count: shard.count });
  } else if (results) {
    blocking.push(...whatWasNotProved(results));
    notable.push(...servicesLeftToPeople(tests));
    notable.push(...notesOnModules(results));
    // A module that has no test yet must not block a change that other tests have tried.
    for (const module of results.scope?.byModule?.unreached ?? []) {
      (tests.some(hasPassed) ? notable : blocking).push({ kind: 'module-untested', module });
    }
  }

  if (blocking.length > 0) return { state: 'failure', blocking, notable, lifted };
  return { state: isOneOfSeveral ? 'pending' : 'success', blocking, notable, lifted };
}

const isPresent = ({ count }: { count: number }): boolean => count > 0;

function tally<Kind extends CountedKind>(
  kinds: Record<Kind, (test: TestResult) => boolean>,
  tests: readonly TestResult[],
): Concern[] {
  const names = Object.keys(kinds) as Kind[];
  return names.map((kind) => ({ kind, count: tests.filter(kinds[kind]).length })).filter(isPresent);
}

const isLeftToPeople = (test: TestResult): boolean => test.status === 'skipped' && test.manual;

/** No test ran, and that is not because each is manual-only or skips itself. */
const provesNothing = (tests: readonly TestResult[]): boolean =>
  tests.every(({ status }) => status === 'skipped') && (tests.length === 0 || !tests.every(isLeftToPeople));

const testsOf = (service: string, tests: readonly TestResult[]): TestResult[] =>
  tests.filter((test) => test.service === service);

/** The ways in which a run can fail no test and still say nothing about the change. */
function whatWasNotProved({ tests, scope }: RunResult): Concern[] {
  // A service that cannot run here must not block every change, so only those count that the change points to.
  const pointedTo = (scope?.everything ? scope.changedServices : scope?.services) ?? [];
  const untested = pointedTo.filter((service) => provesNothing(testsOf(service, tests)));
  const concerns = untested.map((service): Concern => ({ kind: 'service-untested', service }));
  const isForAllServices = scope === undefined || scope.everything !== undefined;
  if (isForAllServices && provesNothing(tests)) concerns.push({ kind: 'nothing-ran' });
  if (scope?.changedGoTestsLeftOut) concerns.push({ kind: 'go-tests-left-out' });
  if (scope?.unbuiltProvider) concerns.push({ kind: 'provider-unbuilt', provider: scope.unbuiltProvider });
  return concerns;
}

function notesOnModules({ scope, tests }: RunResult): Concern[] {
  if (scope?.byModule === undefined) return [];
  const manual = { kind: 'manual-and-affected', count: tests.filter(isLeftToPeople).length } as const;
  const notRun = (scope.byModule.notRun ?? []).map((path): Concern => ({ kind: 'changed-and-not-run', path }));
  return [...[manual].filter(isPresent), ...notRun];
}

/** One line in a module, such as a GPU, can make every test of a service manual-only. */
function servicesLeftToPeople(tests: readonly TestResult[]): Concern[] {
  const services = [...new Set(tests.map(({ service }) => service))];
  return services
    .filter((service) => testsOf(service, tests).every(isLeftToPeople))
    .map((service) => ({ kind: 'service-manual-only', service }));
}
