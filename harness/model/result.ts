// What a run says of its tests. `run --json` writes a RunResult as it is.

export const MODES = ['replay', 'record', 'live'] as const;
/**
 * - replay: answers come from the cassette, and nothing leaves the machine.
 * - record: requests go upstream; the cassette is saved when the test and a replay of it have passed.
 * - live: requests go upstream, and no cassette is read or written.
 */
export type Mode = (typeof MODES)[number];

export const CASSETTE_SOURCES = ['cloud', 'emulator', 'custom', 'imported'] as const;
export type CassetteSource = (typeof CASSETTE_SOURCES)[number];

/** Another recorder's cassette is taken to be from the cloud that it was made for. */
export const isFromCloud = (source: CassetteSource | undefined): boolean => source === 'cloud' || source === 'imported';

/** A stand-in may not record over a cloud's answers, nor an import over those that tfvcr took from the cloud itself. */
export const mayReplace = (old: CassetteSource | undefined, fresh: CassetteSource): boolean =>
  !isFromCloud(old) || fresh === 'cloud' || fresh === old;

/** How a Go test runs: built and judged by Go, or read and judged by tfvcr. */
export const GO_WAYS = ['compiled', 'interpreted'] as const;
export type GoWay = (typeof GO_WAYS)[number];

export const FAILURE_KINDS = [
  'missing-cassette',
  'mismatch',
  'unplayed',
  'nondeterministic',
  'check',
  'terraform',
  'refused',
  'leak',
  'timeout',
  'crash',
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** One value that differs between a recorded request and one sent now. A side is absent where it has no such path. */
export interface WireChange {
  /** Method and path, such as `POST /v1/projects/…/nodePools`. */
  request: string;
  /** A JSON path such as `nodePool.config.diskSizeGb`; empty where a whole request came or went. */
  path: string;
  recorded?: string;
  sent?: string;
}

/** A resource that a step destroys and makes again, because attributes force that. */
export interface Replacement {
  step: number;
  address: string;
  /** Its type. */
  resource: string;
  /** Dotted paths without indexes. */
  forcedBy: string[];
}

export interface Failure {
  kind: FailureKind;
  /** Whole in itself: it names the step, and the attribute or JSON path with both values. */
  message: string;
  /** Counted from 1; absent before the first step and in the final destroy. */
  step?: number;
  changes?: WireChange[];
  /** The line of the suite or the Go file that it is about. The file is relative to the project. */
  at?: { file: string; line: number };
}

/** A stretch of a test's time, counted from the test's start. */
export interface Span {
  startMs: number;
  durationMs: number;
}

export interface TimedStep extends Span {
  /** Such as `step 2`, `destroy`, or `verify` for the replays of a new recording. */
  name: string;
  /** Counted from 1, as in a failure. Absent for what is no step of the test's own. */
  step?: number;
}

export interface TimedRequest extends Span {
  /** Method and path, as in a WireChange. */
  request: string;
  /** Absent where no answer came. */
  status?: number;
  /** Where it was sent several times in a row with the same status, as a poll is. The span covers them all. */
  times?: number;
  /** The cassette had no answer, or tfvcr refused it. */
  isFault?: boolean;
}

export const TEST_STATUSES = ['passed', 'partial', 'failed', 'skipped'] as const;
export type TestStatus = (typeof TEST_STATUSES)[number];

export interface TestResult {
  name: string;
  service: string;
  /** Relative to the project, with forward slashes. */
  file?: string;
  status: TestStatus;
  manual: boolean;
  /** For a Go test that ran: which way it did. */
  go?: GoWay;
  /** For a Go test or a module's test that ran: the build of each provider, such as `7.33.0`. */
  providers?: Record<string, string>;
  /** With skipped and partial. */
  reason?: string;
  failure?: Failure;
  cassette?: { path: string; source: CassetteSource };
  /** In presubmit: at the base its cassette was from the cloud, and the change deletes or replaces that. */
  hadCloudCassette?: boolean;
  /** Where presubmit's new cassette went, if not into a folder. `nowhere`: the bucket was read-only. */
  savedIn?: 'bucket' | 'nowhere';
  /** Where a record or live run sent its requests. */
  upstream?: CassetteSource;
  /** The shell command that runs this test: again when it failed, at all when it was skipped. */
  command?: string;
  /** Where its cassette is missing or stale: the shell command that records it. */
  recordCommand?: string;
  /** The flags that recording it takes. Tests with the same flags can be recorded by one command. */
  recordFlags?: string[];
  /** Where Go was to run it and its cassette is the interpreter's: the shell command that records it with Go. */
  goCommand?: string;
  /** After a re-recording: how the writes differ from those of the cassette that it replaced. */
  changes?: WireChange[];
  /** Where its cassette takes the place of another: the replacements that were updates there. */
  replacements?: Replacement[];
  /** In a replay: the differences from the cassette that `traffic` in the config accepted. */
  ignored?: WireChange[];
  /** What else happened that the user should know, such as a destroy after a failure. */
  notes?: string[];
  durationMs: number;
  steps?: TimedStep[];
  /** In the order in which they were sent. Of a very long list, the first and the last ones. */
  requests?: TimedRequest[];
  /** How many were left out of the middle of `requests`. */
  requestsLeftOut?: number;
  /** For a test that was slow: a sentence for each known cause. */
  whySlow?: string[];
  /** Where its config, plan, state, requests and log were left. Relative to the project. */
  folder?: string;
  /** Where presubmit tried to record the test: what came before this result, which is that of the last attempt. */
  attempts?: { replay: TestResult; recording: TestResult };
}

/** The reason of a test that --bail skips. */
export const NOT_STARTED = 'not started: another test failed, and --bail was given';

export const hasPassed = ({ status }: TestResult): boolean => status === 'passed' || status === 'partial';

/** Where the answers that a test got came from. */
export const sourceOf = (test: TestResult): CassetteSource | undefined => test.upstream ?? test.cassette?.source;

export const firstAttempt = (test: TestResult): TestResult => test.attempts?.replay ?? test;

/** A replay stops at its first miss, so a recording knows more; but where that failed, the miss is still news. */
export function changesOf(test: TestResult): WireChange[] {
  const recorded = test.attempts?.recording.changes ?? [];
  return recorded.length > 0 ? recorded : (firstAttempt(test).failure?.changes ?? []);
}

export const replacementsOf = (test: TestResult): Replacement[] =>
  test.replacements ?? test.attempts?.recording.replacements ?? [];

/** Whether the test failed because its cassette is missing or no longer matches. */
export const needsRecording = ({ failure }: TestResult): boolean =>
  failure?.kind === 'missing-cassette' || failure?.kind === 'mismatch' || failure?.kind === 'unplayed';

export interface Shard {
  /** Counted from 1. */
  index: number;
  count: number;
  /** In results: `digestOfTests` of the tests of all shards together, by which a merge knows that it has them all. */
  digest?: string;
}

/** Which tests presubmit chose, and why. */
export interface Scope {
  commit?: string;
  /** The affected services. None where no test depends on what changed. */
  services: string[];
  /** Why every service is affected: no change is known, or this file is shared. */
  everything?: 'no-base' | 'no-change' | { file: string };
  /** With `everything`: the services whose own files changed as well. */
  changedServices?: string[];
  /** Files of modules changed, and affect only the tests that reach them. `unreached` are the modules that none does. */
  byModule?: {
    unreached: string[];
    /** The changed examples that are no tests, and the test files that are gone. */
    notRun?: string[];
  };
  /** The files and `--grep` that the user narrowed the tests to. */
  selection?: string;
  /** A provider whose source changed, while the tests ran a release of it. */
  unbuiltProvider?: string;
  /** The suites ran, and the repository's Go acceptance tests did not. */
  goTestsLeftOut?: boolean;
  /** The change adds or edits some of those Go tests. */
  changedGoTestsLeftOut?: boolean;
}

export interface RunResult {
  version: 1;
  mode: Mode;
  shard?: Shard;
  scope?: Scope;
  /** The files and the `--grep` that the user gave. */
  selection?: { files: string[]; grep?: string };
  tests: TestResult[];
}

/** What a live display is told while tests run. */
export interface RunListener {
  runStarted(testCount: number, mode: Mode): void;
  /** What a running test is doing now, such as `step 2 of 3` or the operation that it waits for. */
  testProgressed(test: Pick<TestResult, 'service' | 'name'>, activity: string): void;
  /** With --verbose: a step, a command or a request of a running test. */
  testSaid?(test: Pick<TestResult, 'service' | 'name'>, line: string): void;
  testEnded(result: TestResult): void;
  runEnded(result: RunResult): void;
}
