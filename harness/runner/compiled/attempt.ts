// One pass over a compiled test with one session. Go takes the steps, judges them and destroys.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TestFailure } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import { fileNameOf } from '../../model/test-id.ts';
import type { Attempt } from '../../session/body.ts';
import type { Session } from '../../session/session.ts';
import { DEFAULT_PROVIDERS } from '../../terraform/install/programs.ts';
import { pathFrom } from '../../text/paths.ts';
import { sortedApplies } from '../applies.ts';
import { adviceIfAbandoned, clearLeftovers, type Remains } from '../leftovers.ts';
import { buildOf, type ChosenProgram, versionOf } from '../providers.ts';
import type { RunSettings } from '../settings.ts';
import { withEarlier } from '../teardown.ts';
import { limitOfTest, withinLimit } from '../time-limit.ts';
import type { Worker } from '../worker.ts';
import type { CompiledPackage } from './packages.ts';
import { SetUp } from './set-up.ts';
import { TestProcess } from './test-process.ts';
import { verdictOn } from './verdict.ts';

/** In a real cloud one start makes all that is missing. Elsewhere a start is cut short at each helper that sleeps. */
function mostRestartsIn({ recorded, isReal }: Session): number {
  if (recorded) return 0;
  return isReal ? 1 : 5;
}

/** `own` describes the provider that the test serves itself. */
const describeProviders = (
  { preparer }: TestProcess,
  { provider }: TestCase,
  own: string,
  describe: (program: ChosenProgram) => string,
): Record<string, string> => ({
  ...Object.fromEntries(preparer.others.programs.map((program) => [program.label, describe(program)])),
  ...(provider && { [provider]: own }),
});

function factsOf(process: TestProcess, test: TestCase, session: Session): Attempt['facts'] {
  const { terraform, others } = process.preparer;
  const { placeholders } = session.accountVariables;
  return {
    terraform: terraform ? `${terraform.flavor} ${terraform.version}` : '',
    providers: describeProviders(process, test, 'local build', versionOf),
    go: 'compiled',
    variables: Object.keys(placeholders).length > 0 ? placeholders : undefined,
    applies: sortedApplies(others.generators.applies),
  };
}

/** For the commands that finish a destroy. The test served its provider itself, so nothing else may name one. */
function withOwnProvider(settings: RunSettings, { provider, go }: TestCase): RunSettings {
  const hasOther = provider in settings.providers || provider in DEFAULT_PROVIDERS;
  if (provider === '' || go?.moduleRoot === undefined || hasOther) return settings;
  const choice = `${provider}=build:${pathFrom(settings.root, go.moduleRoot) || '.'}`;
  return { ...settings, programFlags: [...settings.programFlags, '--provider', choice] };
}

export async function attemptCompiled(
  test: TestCase,
  { binary, build }: CompiledPackage,
  session: Session,
  settings: RunSettings,
  worker: Worker,
  showActivity: (activity: string) => void,
): Promise<Attempt> {
  if (settings.debugged) {
    throw new TestFailure(
      'refused',
      'its cassette is for the compiled test, which serves its own provider. To attach one, run it with --mode live --upstream emulator.',
    );
  }
  const { recorder, isReal } = session;
  const { interruption, setUpTurns } = worker;
  const folder = mkdtempSync(join(worker.folder, 't'));
  const setUp = new SetUp(recorder, mostRestartsIn(session));
  const endTurn = isReal ? await setUpTurns.take() : undefined;
  function onSetUp(): void {
    session.goCode.isSettingUp = false;
    endTurn?.();
  }
  const given = { test, binary, session, settings, worker, setUp, onSetUp, showActivity };
  const newProcess = (): TestProcess => new TestProcess({ ...given, home: mkdtempSync(join(folder, 's')) });

  let process = newProcess();
  const states: Remains['states'] = () => process.preparer.folders.fullStates();
  const remains = {
    recorder,
    goRequests: session.goCode.requests,
    states,
    keptAs: `${fileNameOf(test)}-${session.seed}`,
    settings: withOwnProvider(settings, test),
  };
  const advise = (): string[] => [`${test.name} was not destroyed.`, ...adviceIfAbandoned(remains)];
  const forget = isReal ? interruption.track(advise) : undefined;
  try {
    session.goCode.isSettingUp = true;
    showActivity('setting up');
    await withinLimit(
      limitOfTest(test, recorder, settings),
      'the test',
      recorder,
      interruption.signal,
      async (signal) => {
        await process.run(signal);
        while (!process.isSetUp && !process.stop && setUp.needsRestart) {
          setUp.restart();
          process = newProcess();
          await process.run(signal);
        }
      },
    );
    endTurn?.();
    session.journal.goLog = process.report.logged;

    const { failure, skipped, unproven } = verdictOn(process, recorder, settings.root);
    const { leak, notes } = session.recorded ? { notes: [] } : await clearLeftovers(remains, failure !== undefined);
    return {
      failure: leak ? withEarlier(leak, failure) : failure,
      skipped,
      unproven,
      notes,
      wasInterrupted: interruption.signal.aborted,
      ran: { go: 'compiled', providers: describeProviders(process, test, build, buildOf) },
      facts: factsOf(process, test, session),
    };
  } finally {
    endTurn?.();
    forget?.();
    worker.route.proxy.attach(undefined);
    if (!isReal) process.preparer.folders.removeNewStates();
    rmSync(folder, { recursive: true, force: true });
  }
}
