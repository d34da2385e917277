// One pass over a `.tftest.hcl` file with one session. Terraform takes the runs, judges them and destroys.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isForOpenTofu } from '../../hcl/modules/own-tests.ts';
import type { Failure } from '../../model/result.ts';
import type { LoadedStep, TestCase } from '../../model/test.ts';
import type { Attempt } from '../../session/body.ts';
import type { Session } from '../../session/session.ts';
import { readTestReport, type TestReport } from '../../terraform/test-report.ts';
import { sortedApplies } from '../applies.ts';
import { Generators } from '../generators.ts';
import { adviceIfAbandoned, clearLeftovers } from '../leftovers.ts';
import { Marks } from '../marks.ts';
import { buildOf, versionOf } from '../providers.ts';
import type { RunSettings } from '../settings.ts';
import { leakOf, withEarlier } from '../teardown.ts';
import { limitOfTest, withinLimit } from '../time-limit.ts';
import type { Worker } from '../worker.ts';
import { Workspace } from '../workspace.ts';
import { addDisclosure, notesOnUndisclosed, withDisclosure } from './disclosure.ts';
import { failureAfterStop, failureInReport } from './verdict.ts';

const NO_REQUEST = 'It sent no request, as a plan or a mocked provider may not, so it shows nothing about the cloud.';

interface Ending {
  failure: Failure | undefined;
  report: TestReport | undefined;
}

/** Never throws, so that the search for leftovers always follows. */
async function runFile(
  step: LoadedStep,
  workspace: Workspace,
  session: Session,
  { route }: Worker,
  signal: AbortSignal,
): Promise<Ending> {
  const { recorder } = session;
  let report: TestReport | undefined;
  try {
    const marks = new Marks(recorder, session);
    route.proxy.attach(withDisclosure(recorder, (variables) => marks.learnVariables(variables)));
    await workspace.load(step, signal);
    marks.learnConfig(...(await workspace.readMarked()));
    session.journal.snapshot = workspace.snapshot();
    await addDisclosure(workspace.cwd, workspace.texts, route.proxy);
    await workspace.runTestFile(marks.needsPlan ? ['-verbose'] : [], signal, (output) => {
      report = readTestReport(output);
      marks.learnAfterTest(output, { isReplay: session.recorded !== undefined });
    });
    const failure = report && failureInReport(report);
    if (failure === undefined) recorder.checkPhase();
    return { failure, report };
  } catch (error) {
    return { failure: failureAfterStop(error, report), report };
  }
}

/** Terraform keeps a test's state only in memory, so its word is all that there is on what tfvcr cannot look for. */
function leakInReport(report: TestReport | undefined, { isReal }: Session): Failure | undefined {
  if (!isReal || !report?.left.length) return undefined;
  const advice = 'Delete by hand what tfvcr does not say that it deleted.';
  return leakOf('The clean-up failed.', report.left, [advice]).failure;
}

export async function attemptTestFile(
  test: TestCase,
  step: LoadedStep,
  session: Session,
  settings: RunSettings,
  worker: Worker,
): Promise<Attempt> {
  const { recorder } = session;
  const { interruption } = worker;
  const { flavor, version } = await settings.programs.terraform(settings.terraform);
  const facts = { terraform: `${flavor} ${version}`, providers: {} };
  if (isForOpenTofu(test.file) && flavor !== 'opentofu') return { skipped: 'it needs --terraform opentofu', facts };
  const folder = mkdtempSync(join(worker.folder, 't'));
  const generators = new Generators(folder, session, settings.env, worker.janitor);
  const workspace = new Workspace(join(folder, 'test'), recorder, {
    test,
    session,
    toolchain: settings,
    worker,
    generators,
  });
  const remains = { recorder, goRequests: new Set<never>(), states: () => [], keptAs: '', settings };
  const advise = (): string[] => [`${test.name} was not destroyed.`, ...adviceIfAbandoned(remains)];
  const forget = session.isReal ? interruption.track(advise) : undefined;
  try {
    const seconds = limitOfTest(test, recorder, settings);
    const { failure, report } = await withinLimit(seconds, 'the test', recorder, interruption.signal, (signal) =>
      runFile(step, workspace, session, worker, signal),
    );
    const cleared = session.recorded ? { notes: [] } : await clearLeftovers(remains, failure !== undefined);
    const leak = cleared.leak ?? leakInReport(report, session);
    const undisclosed = session.unrecorded ? await notesOnUndisclosed(workspace.texts) : [];
    const unproven = recorder.calls.length === 0 && !failure ? [NO_REQUEST] : [];
    return {
      failure: leak ? withEarlier(leak, failure) : failure,
      notes: [...workspace.lineup.notes, ...cleared.notes, ...undisclosed, ...unproven],
      wasInterrupted: interruption.signal.aborted,
      ran: { providers: workspace.lineup.describe(buildOf) },
      facts: {
        ...facts,
        providers: workspace.lineup.describe(versionOf),
        applies: sortedApplies(generators.applies),
      },
    };
  } finally {
    forget?.();
    worker.route.proxy.attach(undefined);
    await Promise.all([generators.stop(), worker.pool.stopInside(folder)]);
    rmSync(folder, { recursive: true, force: true });
  }
}
