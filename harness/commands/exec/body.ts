// A user's command as the body of `withCassette`.
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { cloudOfRequest } from '../../clouds/clouds.ts';
import { markedForCommand } from '../../hcl/command-marks.ts';
import type { Environment } from '../../model/environment.ts';
import { failureOf } from '../../model/errors.ts';
import type { Failure } from '../../model/result.ts';
import { sortedApplies } from '../../runner/applies.ts';
import { commandEnvironment } from '../../runner/command-environment.ts';
import { Generators } from '../../runner/generators.ts';
import { deleteCommand } from '../../runner/leak-advice.ts';
import { Marks } from '../../runner/marks.ts';
import { type ChosenProgram, sensitivePathsOf, versionOf } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { graceMsOf } from '../../runner/time-limit.ts';
import type { Worker } from '../../runner/worker.ts';
import type { Attempt, Purpose } from '../../session/body.ts';
import type { Recorder } from '../../session/recorder.ts';
import type { Session } from '../../session/session.ts';
import { findSurvivors } from '../../session/survivors.ts';
import { notesOnNameless } from '../../session/suspects.ts';
import type { TerraformProgram } from '../../terraform/install/programs.ts';
import { reattachment } from '../../terraform/warm/provider.ts';
import type { Caller } from '../caller.ts';
import { type Ending, runChild } from './child.ts';

const LAST_OUTPUT_CHARACTERS = 4000;

export const say = (line: string): void => console.error(`tfvcr: ${line}`);

/** A command with the programs that it is to find. */
export interface UserCommand {
  words: readonly string[];
  terraform: TerraformProgram;
  providers: ChosenProgram[];
  /** The variables that put those programs at hand. */
  variables: Environment;
}

export class CommandBody {
  /** How the command ended when the user saw it run. Undefined until then. */
  ending: Ending | undefined;
  /** Whether its exit code or a signal is all that went wrong in that run, so that tfvcr has nothing to add. */
  failedByItself = false;
  readonly #command: UserCommand;
  readonly #settings: RunSettings;
  readonly #worker: Worker;
  readonly #onSignal: Caller['onSignal'];

  constructor(command: UserCommand, settings: RunSettings, worker: Worker, onSignal: Caller['onSignal']) {
    this.#command = command;
    this.#settings = settings;
    this.#worker = worker;
    this.#onSignal = onSignal;
  }

  async attempt(session: Session, purpose: Purpose): Promise<Attempt> {
    const { words, terraform, providers } = this.#command;
    const isRepeat = purpose === 'verify' && this.ending !== undefined;
    if (isRepeat) say('running the command again, to see that the recording replays');
    if (session.recorder.scrubber.scrubsMarked) await this.#learnMarks(session);
    const generators = new Generators(this.#worker.folder, session, this.#settings.env, this.#worker.janitor);
    const ending = await this.#spawn(session, generators, isRepeat ? this.ending?.input : undefined);
    const trafficFailure = failureInTraffic(session);
    const ownFailure = failureOfEnding(ending, this.#settings.timeoutSeconds);
    // The message of a miss may show a value.
    if (trafficFailure && !session.recorder.scrubber.scrubsMarked) await this.#learnMarks(session);
    if (!isRepeat) {
      this.ending = ending;
      this.failedByItself = purpose !== 'verify' && trafficFailure === undefined && ownFailure?.kind === 'terraform';
    }
    if (!ending.startError) await this.#warnOfTraffic(session);
    return {
      failure: withOutput(ending.ranOutOfTime ? ownFailure : (trafficFailure ?? ownFailure), ending, session.recorder),
      wasInterrupted: ending.wasSignalled,
      facts: {
        terraform: `${terraform.flavor} ${terraform.version}`,
        providers: Object.fromEntries(providers.map((program) => [program.label, versionOf(program)])),
        // The command's arguments may hold secrets.
        command: basename(words[0] ?? ''),
        applies: sortedApplies(generators.applies),
      },
    };
  }

  async #learnMarks(session: Session): Promise<void> {
    const paths = await sensitivePathsOf(this.#command.providers, this.#settings);
    const marked = await markedForCommand(this.#command.words, this.#settings, paths);
    new Marks(session.recorder, session).learnConfig(marked, paths);
  }

  async #spawn(session: Session, generators: Generators, repeatWith: Buffer | undefined): Promise<Ending> {
    const { words, providers, variables } = this.#command;
    const { route, folder, janitor } = this.#worker;
    const attached = generators.running;
    try {
      await generators.start(providers);
      await route.ready();
      route.proxy.attach(session.recorder);
      const clouds = session.accounts.map(({ cloud }) => cloud);
      const given = {
        ...variables,
        ...route.variablesFor(clouds, providers[0]?.label ?? ''),
        ...(attached.size > 0 && { TF_REATTACH_PROVIDERS: reattachment(attached) }),
      };
      const env = commandEnvironment(this.#settings.env, session, given, folder);
      const seconds = this.#settings.timeoutSeconds;
      const graceMs = graceMsOf('test', session.recorder.responder.isRemote);
      const limit = seconds === undefined ? undefined : { seconds, graceMs };
      return await runChild(words, { env, janitor, onSignal: this.#onSignal, repeatWith, limit });
    } finally {
      await generators.stop();
    }
  }

  async #warnOfTraffic({ recorder, unrecorded }: Session): Promise<void> {
    if (unrecorded === undefined) return;
    if (recorder.calls.length === 0)
      say('the command sent no request, so a replay of it proves nothing about the cloud');
    const survivors = recorder.responder.isRemote ? await findSurvivors(recorder) : [];
    // Of an API that tfvcr has no rules for, only an answer with the resource says that it is there.
    const left = survivors.filter((it) => cloudOfRequest(it) !== undefined || it.status < 300).toReversed();
    for (const { name } of left) say(`the command may have left ${name} running.`);
    const command = deleteCommand(left, this.#settings);
    if (command) say(`To delete what is left: ${command}`);
    for (const note of notesOnNameless(recorder.calls)) say(note);
  }
}

function failureInTraffic({ recorder }: Session): Failure | undefined {
  try {
    recorder.checkPhase();
    return undefined;
  } catch (error) {
    return failureOf(error);
  }
}

function failureOfEnding({ exitCode, wasSignalled, ranOutOfTime }: Ending, seconds?: number): Failure | undefined {
  if (ranOutOfTime) return { kind: 'timeout', message: `the command ran past its time limit of ${seconds} s` };
  if (exitCode === 0) return wasSignalled ? { kind: 'terraform', message: 'the command was interrupted' } : undefined;
  return { kind: 'terraform', message: `the command exited with ${exitCode}` };
}

/** The user has not seen a verifying run, and a write that never came is explained only by what the command said. */
function withOutput(failure: Failure | undefined, { output }: Ending, { scrubber }: Recorder): Failure | undefined {
  if (failure === undefined || output.trim() === '') return failure;
  // Half of a secret would no longer be found.
  const last = scrubber.redact(stripVTControlCharacters(output)).trim().slice(-LAST_OUTPUT_CHARACTERS);
  return { ...failure, message: `${failure.message}\nIts last output:\n${last}` };
}
