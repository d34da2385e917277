// Runs tests on parallel workers, after checking all that could stop the run.
import { cassetteSize } from '../cassette/store.ts';
import { CLOUDS } from '../clouds/clouds.ts';
import type { RunListener, RunResult, TestResult } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { accountFor } from '../session/accounts.ts';
import { openUpstream, type Upstream } from '../session/upstream.ts';
import { DEFAULT_PROVIDERS } from '../terraform/install/programs.ts';
import { Janitor } from '../terraform/janitor.ts';
import { failureOf } from './attempt.ts';
import { Interruption } from './interruption.ts';
import { finishedResult, skippedResult } from './results.ts';
import { runTest } from './run-test.ts';
import { type Candidate, consider } from './selection.ts';
import type { RunSettings } from './settings.ts';
import { startWorker } from './worker.ts';

/** These providers build their clients anew at every configure. Of others that is not known. */
const startsAfresh = (provider: string): boolean =>
  Object.hasOwn(DEFAULT_PROVIDERS, provider) || CLOUDS.some(({ providers }) => providers.includes(provider));

/** A project that is not allowed, or a program that cannot be had, ends the run before any request. */
async function prepare(candidates: readonly Candidate[], settings: RunSettings, upstream?: Upstream): Promise<void> {
  for (const cloud of new Set(candidates.flatMap(({ clouds }) => clouds))) {
    if (upstream) accountFor(cloud, upstream.source, settings.config, settings.user);
  }
  if (candidates.length > 0) await settings.programs.terraform(settings.terraform);
  for (const { name, choice } of candidates.flatMap(({ providers }) => providers)) {
    await settings.programs.provider(name, choice);
  }
}

/** One provider's tests stay together, so that it stays warm; the longest go first, so that the workers end together. */
function inRunningOrder(candidates: readonly Candidate[]): Candidate[] {
  return candidates
    .map((candidate) => ({ candidate, size: cassetteSize(candidate.cassette.file) ?? 0 }))
    .sort((a, b) => a.candidate.test.provider.localeCompare(b.candidate.test.provider) || b.size - a.size)
    .map(({ candidate }) => candidate);
}

export async function runTests(
  tests: readonly TestCase[],
  settings: RunSettings,
  listener: RunListener,
  interruption = new Interruption(),
): Promise<RunResult> {
  const candidates: Candidate[] = [];
  for (const test of tests) candidates.push(await consider(test, settings));
  const queue = inRunningOrder(candidates.filter(({ skipReason }) => skipReason === undefined));
  const upstream = settings.mode === 'replay' ? undefined : await openUpstream(settings.upstream, settings.user);
  await prepare(queue, settings, upstream);

  const results = new Map<Candidate, TestResult>();
  function end(candidate: Candidate, result: TestResult): void {
    results.set(candidate, result);
    listener.testEnded(result);
  }
  listener.runStarted(candidates.length, settings.mode);
  for (const candidate of candidates) {
    if (candidate.skipReason) end(candidate, skippedResult(candidate, candidate.skipReason, settings));
  }

  const janitor = new Janitor();
  interruption.janitor = janitor;
  async function work(number: number): Promise<void> {
    const worker = await startWorker(number, settings.route, janitor);
    while (!interruption.signal.aborted) {
      const candidate = queue.shift();
      if (candidate === undefined) break;
      const started = performance.now();
      const onActivity = (activity: string): void => listener.testProgressed(candidate.test, activity);
      const verdict = await runTest({ candidate, settings, worker, upstream, interruption, onActivity }).catch(
        (error: unknown) => ({ failure: failureOf(error) }),
      );
      end(candidate, finishedResult(candidate, verdict, performance.now() - started, settings));
      await worker.pool.tidy(startsAfresh);
    }
    await worker.close();
  }
  try {
    await Promise.all(
      Array.from({ length: Math.min(settings.concurrency, queue.length) }, (_, number) => work(number)),
    );
  } finally {
    await Promise.all([janitor.close(), upstream?.close()]);
  }
  // Not skipped: a run that was cut short must not look like one that passed.
  for (const candidate of queue) {
    const failure = { kind: 'terraform', message: `not started: ${interruption.signal.reason.message}` } as const;
    end(candidate, finishedResult(candidate, { failure }, 0, settings));
  }

  const inOrder = candidates.flatMap((candidate) => results.get(candidate) ?? []);
  const result: RunResult = { version: 1, mode: settings.mode, shard: settings.shard, tests: inOrder };
  listener.runEnded(result);
  return result;
}
