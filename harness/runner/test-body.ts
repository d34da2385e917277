// A test as the body of `withCassette`, which decides how often it runs and what answers it.
import { isTestFile } from '../hcl/modules/own-tests.ts';
import { configStepsOf, textsOfStep } from '../hcl/step-files.ts';
import { TestFailure } from '../model/errors.ts';
import { SAMPLE_CONTEXT, type TestCase } from '../model/test.ts';
import type { Attempt, Body, Purpose } from '../session/body.ts';
import type { Session } from '../session/session.ts';
import { stringifyExactJson } from '../text/exact-json.ts';
import { attemptTest } from './attempt.ts';
import { attemptCompiled } from './compiled/attempt.ts';
import type { Packages } from './compiled/packages.ts';
import type { InspectedTest } from './inspect.ts';
import { contextFor, renamings } from './names.ts';
import type { RunSettings } from './settings.ts';
import { attemptTestFile } from './test-file/attempt.ts';
import type { Trace } from './trace/trace.ts';
import type { Worker } from './worker.ts';

/** All that the test's author wrote, with the names of one seed. */
function ownTextOf(test: TestCase, seed: string): string {
  const files = configStepsOf(test).map((step) => textsOfStep(step, test));
  // An escaped line break would join the words around it.
  return stringifyExactJson([test.steps(contextFor(seed, SAMPLE_CONTEXT)), files]).replace(/\\[nrt]/g, ' ');
}

export function testBody(
  { test, clouds, way }: InspectedTest,
  settings: RunSettings,
  worker: Worker,
  packages: Packages,
  trace: Trace,
  showActivity: (activity: string) => void,
): Body {
  let current = '';
  async function attempt(session: Session, purpose: Purpose): Promise<Attempt> {
    function show(activity: string): void {
      current = purpose === 'verify' ? `replaying the recording: ${activity}` : activity;
      showActivity(current);
    }
    const { recorded } = session;
    if (test.go && (recorded ? recorded.go : way) === 'compiled') {
      return attemptCompiled(test, await packages.of(test), session, settings, worker, show);
    }
    if (test.skip?.when === 'unreadable') {
      const cause = `its cassette is the interpreter's, which can no longer read it: ${test.skip.reason}`;
      throw new TestFailure('missing-cassette', cause);
    }
    const [first] = isTestFile(test.file) ? configStepsOf(test, contextFor(session.seed, session.place)) : [];
    if (first) {
      show('running its run blocks');
      return attemptTestFile(test, first, session, settings, worker);
    }
    // A later replay is another process, in which the test's file makes other random values.
    const asRead = (purpose === 'verify' && (await test.readAgain?.())) || test;
    return attemptTest(asRead, session, settings, worker, show);
  }

  return {
    id: test,
    clouds,
    config: settings.config,
    env: settings.env,
    way,
    ownText: (seed) => (way === 'compiled' ? (test.go?.configs().join('\n') ?? '') : ownTextOf(test, seed)),
    renamings: (from, to, place) => renamings(test, from, to, place),
    onWait: (wait) => showActivity(`${current}: ${wait}`),
    run: (session, purpose) => trace.follow(session, purpose, () => attempt(session, purpose)),
  };
}
