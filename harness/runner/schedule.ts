// Runs tests on parallel workers, after checking all that could stop the run.
import { type CassetteStore, recordingIdOf } from '../cassette/store.ts';
import { CLOUDS } from '../clouds/clouds.ts';
import { failureOf } from '../model/errors.ts';
import { NOT_STARTED, type RunListener, type RunResult, type TestResult } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { asOutcome, type Outcome } from '../session/outcome.ts';
import { isEmbedded } from '../session/upstream.ts';
import { type CassetteMode, closeMode, openMode, withCassette } from '../session/with-cassette.ts';
import { DEFAULT_PROVIDERS } from '../terraform/install/programs.ts';
import { Janitor } from '../terraform/janitor.ts';
import { whyNotRun } from '../verdict/can-run.ts';
import { Packages } from './compiled/packages.ts';
import { SetUpTurns } from './compiled/set-up.ts';
import { type InspectedTest, inspectTest } from './inspect.ts';
import type { Interruption } from './interruption.ts';
import { inLanes, type Lane } from './lanes.ts';
import { describeNote, finishedResult, skippedResult } from './results.ts';
import type { RunSettings } from './settings.ts';
import { testBody } from './test-body.ts';
import { Trace } from './trace/trace.ts';
import { startWorker, type Worker } from './worker.ts';

/** What the workers tell the run. Neither throws. */
interface Reports {
  progressed(test: TestCase, activity: string): void;
  said(test: TestCase, line: string): void;
  finished(inspected: InspectedTest, outcome: Outcome): void;
  /** Whether --bail has ended the run. */
  hasBailed(): boolean;
}

/** These providers build their clients anew at every configure, so one process can serve test after test. */
const startsAfresh = (provider: string): boolean =>
  Object.hasOwn(DEFAULT_PROVIDERS, provider) || CLOUDS.some(({ providers }) => providers.includes(provider));

/** A program that cannot be had ends the run before any request. One that a module pins fails only its own tests. */
async function installPrograms(tests: readonly InspectedTest[], { programs, terraform }: RunSettings): Promise<void> {
  if (tests.length > 0) await programs.terraform(terraform);
  for (const { name, choice, isPinned } of tests.flatMap(({ providers }) => providers)) {
    const installing = programs.provider(name, choice);
    await (isPinned ? installing.catch(() => {}) : installing);
  }
}

/** One provider's tests stay together, so that it stays warm; the longest go first, so that the workers end together. */
async function inRunningOrder(tests: readonly InspectedTest[], store: CassetteStore): Promise<InspectedTest[]> {
  const sized = await Promise.all(tests.map(async (it) => ({ it, size: (await store.sizeOf(it.test)) ?? 0 })));
  sized.sort((a, b) => a.it.test.provider.localeCompare(b.it.test.provider) || b.size - a.size);
  return sized.map(({ it }) => it);
}

/** The result of a test that needs no worker: it is skipped, or it is certain to fail. */
function resultWithoutRunning(inspected: InspectedTest, settings: RunSettings): TestResult | undefined {
  const reason = whyNotRun(inspected.facts, settings);
  if (reason !== undefined) return skippedResult(inspected, reason, settings);
  const { certainFailure } = inspected.test;
  if (certainFailure === undefined || inspected.way === 'compiled') return undefined;
  const failure = { kind: 'check', message: describeNote(certainFailure, settings.root) } as const;
  return finishedResult(inspected, { failure }, settings);
}

export async function runTests(
  tests: readonly TestCase[],
  settings: RunSettings,
  listener: RunListener,
  interruption: Interruption,
): Promise<RunResult> {
  const results = new Map<TestCase, TestResult>();
  const runnable: InspectedTest[] = [];
  for (const test of tests) {
    const inspected = await inspectTest(test, settings, settings.store);
    const result = resultWithoutRunning(inspected, settings);
    if (result) results.set(test, result);
    else runnable.push(inspected);
  }
  if (settings.mode !== 'live') await settings.bucket?.fetch(runnable.map(({ test }) => recordingIdOf(test)));
  const clouds = new Set(runnable.flatMap((it) => it.clouds));
  const mode = await openMode(settings, [...clouds], settings);
  await installPrograms(runnable, settings);
  listener.runStarted(tests.length, settings.mode);
  for (const result of results.values()) listener.testEnded(result);

  // A bug must not come between a test and its destroy, so it is thrown only when all workers have ended.
  const bugs: unknown[] = [];
  function deferBug(work: () => void): void {
    try {
      work();
    } catch (error) {
      bugs.push(error);
    }
  }
  const reports: Reports = {
    progressed: (test, activity) => deferBug(() => listener.testProgressed(test, activity)),
    said: (test, line) => deferBug(() => listener.testSaid?.(test, line)),
    hasBailed: () => settings.bails && [...results.values()].some(({ failure }) => failure),
    finished: (inspected, outcome) =>
      deferBug(() => {
        const result = finishedResult(inspected, outcome, settings);
        results.set(inspected.test, result);
        listener.testEnded(result);
      }),
  };
  const queue = await inRunningOrder(runnable, settings.store);
  bugs.push(...(await workThrough(queue, mode, settings, interruption, reports)));
  if (bugs.length > 0) throw bugs[0];

  for (const inspected of queue) reports.finished(inspected, notStarted(interruption));
  const inOrder = tests.flatMap((test) => results.get(test) ?? []);
  const result: RunResult = { version: 1, mode: settings.mode, shard: settings.shard, tests: inOrder };
  listener.runEnded(result);
  return result;
}

/** After an interrupt a test fails, since the run must not look like one that passed. After --bail another has failed. */
function notStarted({ signal }: Interruption): Outcome {
  if (!signal.aborted) return { skipped: NOT_STARTED };
  const { kind, message } = failureOf(signal.reason);
  return { failure: { kind, message: `not started: ${message}` } };
}

/** Undefined where the test needs no binary, or has it. */
async function compileFor(
  { test, needsBuild }: InspectedTest,
  packages: Packages,
  showActivity: (activity: string) => void,
): Promise<Outcome | undefined> {
  if (!needsBuild) return undefined;
  showActivity('compiling its package');
  return packages.of(test).then(() => undefined, asOutcome);
}

/** Takes tests off the queue until it is empty or the run is interrupted. Gives the errors that ended workers. */
async function workThrough(
  queue: InspectedTest[],
  mode: CassetteMode,
  settings: RunSettings,
  interruption: Interruption,
  reports: Reports,
): Promise<unknown[]> {
  const janitor = new Janitor();
  interruption.janitor = janitor;
  const packages = new Packages(settings, janitor, interruption.signal);
  const setUpTurns = new SetUpTurns();
  const waiting = (): number => (interruption.signal.aborted || reports.hasBailed() ? 0 : queue.length);

  async function runOne(inspected: InspectedTest, worker: Worker, lane: Lane): Promise<Outcome> {
    const { test } = inspected;
    const showActivity = (activity: string): void => reports.progressed(test, activity);
    const notBuilt = await compileFor(inspected, packages, showActivity);
    if (notBuilt) return notBuilt;
    const trace = new Trace(test, settings, worker.folder, (line) => reports.said(test, line));
    lane.quietMs = () => trace.quietMs;
    const body = testBody(inspected, settings, worker, packages, trace, showActivity);
    return trace.finish(await withCassette(mode, settings.store, body));
  }

  async function work(lane: Lane): Promise<void> {
    const worker = await startWorker(lane.number, settings, janitor, interruption, setUpTurns);
    const nextTest = (): InspectedTest | undefined => (waiting() > 0 && lane.mayGoOn() ? queue.shift() : undefined);
    try {
      for (let inspected = nextTest(); inspected; inspected = nextTest()) {
        reports.finished(inspected, await runOne(inspected, worker, lane));
        lane.quietMs = () => 0;
        await worker.pool.tidy(startsAfresh);
      }
    } finally {
      await worker.close();
    }
  }

  // In a real cloud each further test would take more of the project's quota.
  const isReal = mode.upstream !== undefined && !isEmbedded(mode.upstream.source);
  // The janitor kills every child, so it must wait for the last worker's destroy even where another has thrown.
  const errors = await inLanes({ count: settings.concurrency, mayAdd: settings.addsLanes && !isReal, waiting }, work);
  await Promise.all([janitor.close(), closeMode(mode)]);
  return errors;
}
