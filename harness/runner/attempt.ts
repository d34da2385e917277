// One pass over a test with one session: its fixture, its steps, and a destroy whatever happened.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, TestFailure } from '../model/errors.ts';
import type { Failure } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import type { Session } from '../session/session.ts';
import type { Interruption } from './interruption.ts';
import { contextFor } from './names.ts';
import type { RunSettings } from './settings.ts';
import { type Generated, Stage } from './stage.ts';
import { withinLimit } from './time-limit.ts';
import type { Worker } from './worker.ts';

const TEST_LIMIT_SECONDS = { real: 2 * 3600, unreal: 600 };

export interface AttemptOptions {
  test: TestCase;
  settings: RunSettings;
  worker: Worker;
  session: Session;
  interruption: Interruption;
  /** In a replay: the cassette's values of random resources. */
  generated?: Generated;
  onActivity(activity: string): void;
}

export interface Attempt {
  failure?: Failure;
  notes: string[];
  generated: Generated;
  /** The versions that were used, by provider. */
  providers: Record<string, string>;
}

export const failureOf = (error: unknown): Failure =>
  error instanceof TestFailure ? error.failure : { kind: 'terraform', message: messageOf(error) };

export async function attempt(options: AttemptOptions): Promise<Attempt> {
  const { test, settings, worker, session, interruption, onActivity } = options;
  const { recorder, unrecorded } = session;
  const folder = mkdtempSync(join(worker.folder, 't'));
  const main = new Stage({ ...options, recorder, folder: join(folder, 'test') }, options.generated);
  const fixture =
    test.fixture && unrecorded && new Stage({ ...options, recorder: unrecorded, folder: join(folder, 'fixture') });
  const stages = fixture ? [main, fixture] : [main];
  const forget = recorder.source.isReal ? interruption.track(stages.map(({ workspace }) => workspace)) : undefined;
  const seconds =
    settings.timeoutSeconds ?? test.timeoutSeconds ?? TEST_LIMIT_SECONDS[recorder.source.isReal ? 'real' : 'unreal'];
  let failure: Failure | undefined;
  let at: { label: string; step?: number } = { label: 'before the first step' };

  await withinLimit(seconds, 'the test', recorder, interruption.signal, async (signal) => {
    const context = contextFor(session.seed, session.place);
    const steps = test.steps(context);
    if (fixture) {
      at = { label: 'the fixture' };
      onActivity('making the fixture');
      await fixture.run({ config: test.fixture?.(context) }, 1, signal);
    }
    for (const [index, step] of steps.entries()) {
      at = { label: `step ${index + 1} of ${steps.length}`, step: index + 1 };
      onActivity(at.label);
      await main.run(step, index + 1, signal);
    }
  }).catch((error: unknown) => {
    const { message, ...rest } = failureOf(error);
    failure = { ...rest, message: `${at.label}: ${message}`, step: at.step };
  });

  const notes: string[] = [];
  for (const stage of stages) {
    const label = stage === main ? 'the final destroy' : 'the destroy of the fixture';
    onActivity(label);
    try {
      notes.push(...(await stage.tearDown(failure !== undefined)));
    } catch (error) {
      // What is left running matters more than why the test failed.
      const { message, ...rest } = failureOf(error);
      const earlier = failure ? `\nBefore that, ${failure.message}` : '';
      failure = { ...rest, message: `${label}: ${message}${earlier}` };
    }
  }
  forget?.();
  worker.route.proxy.attach(undefined);
  await recorder.source.close?.();
  await worker.pool.stopInside(folder);
  rmSync(folder, { recursive: true, force: true });
  const providers = [...main.workspace.versions].map(([name, versions]) => [name, [...versions].join(', ')]);
  return { failure, notes, generated: main.generated, providers: Object.fromEntries(providers) };
}
