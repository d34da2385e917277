// A test as the body of `withCassette`, which decides how often it runs and what answers it.
import { configStepsOf, textsOfStep } from '../hcl/step-files.ts';
import { SAMPLE_CONTEXT, type TestCase } from '../model/test.ts';
import type { Body } from '../session/body.ts';
import { stringifyExactJson } from '../text/exact-json.ts';
import { attemptTest } from './attempt.ts';
import type { InspectedTest } from './inspect.ts';
import { contextFor, renamings } from './names.ts';
import type { RunSettings } from './settings.ts';
import type { Worker } from './worker.ts';

/** All that the test's author wrote, with the names of one seed. */
function ownTextOf(test: TestCase, seed: string): string {
  const files = configStepsOf(test).map((step) => textsOfStep(step, test));
  // An escaped line break would join the words around it.
  return stringifyExactJson([test.steps(contextFor(seed, SAMPLE_CONTEXT)), files]).replace(/\\[nrt]/g, ' ');
}

export function testBody(
  { test, clouds }: InspectedTest,
  settings: RunSettings,
  worker: Worker,
  showActivity: (activity: string) => void,
): Body {
  let current = '';
  return {
    id: test,
    clouds,
    config: settings.config,
    env: settings.env,
    ownText: (seed) => ownTextOf(test, seed),
    renamings: (from, to, place) => renamings(test, from, to, place),
    onWait: (wait) => showActivity(`${current}: ${wait}`),
    async run(session, purpose) {
      // A later replay is another process, in which the test's file makes other random values.
      const asRead = (purpose === 'verify' && (await test.readAgain?.())) || test;
      return attemptTest(asRead, session, settings, worker, (activity) => {
        current = purpose === 'verify' ? `replaying the recording: ${activity}` : activity;
        showActivity(current);
      });
    },
  };
}
