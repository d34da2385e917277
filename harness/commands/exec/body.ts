// A user's command as the body of `withCassette`.
import { basename, join } from 'node:path';
import { cloudOfRequest } from '../../clouds/clouds.ts';
import { markedForCommand } from '../../hcl/command-marks.ts';
import type { Environment } from '../../model/environment.ts';
import { failureOf } from '../../model/errors.ts';
import type { Failure } from '../../model/result.ts';
import { type Applies, applyHookFor, sortedApplies } from '../../runner/applies.ts';
import { commandEnvironment } from '../../runner/command-environment.ts';
import { GENERATING_PROVIDERS } from '../../runner/generated.ts';
import { deleteCommand } from '../../runner/leak-advice.ts';
import { Marks } from '../../runner/marks.ts';
import { type ChosenProgram, sensitivePathsOf, versionOf } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { Worker } from '../../runner/worker.ts';
import type { Attempt, Purpose } from '../../session/body.ts';
import type { Session } from '../../session/session.ts';
import { findSurvivors } from '../../session/survivors.ts';
import { notesOnNameless } from '../../session/suspects.ts';
import { childEnvironment } from '../../terraform/environment.ts';
import type { TerraformProgram } from '../../terraform/install/programs.ts';
import { reattachment, startWarmProvider, type WarmProvider } from '../../terraform/warm/provider.ts';
import type { ApplyHook } from '../../terraform/warm/relay.ts';
import type { Caller } from '../caller.ts';
import { type Ending, runChild } from './child.ts';

const LAST_OUTPUT_CHARACTERS = 2000;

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
    const applies: Applies = {};
    const onApply = applyHookFor(session, applies);
    const ending = await this.#spawn(session, onApply, isRepeat ? this.ending?.input : undefined);
    const trafficFailure = failureInTraffic(session);
    const ownFailure = failureOfEnding(ending);
    // The message of a miss may show a value.
    if (trafficFailure && !session.recorder.scrubber.scrubsMarked) await this.#learnMarks(session);
    if (!isRepeat) {
      this.ending = ending;
      this.failedByItself = purpose !== 'verify' && trafficFailure === undefined && ownFailure !== undefined;
    }
    if (!ending.startError) await this.#warnOfTraffic(session);
    return {
      failure: trafficFailure ?? ownFailure,
      wasInterrupted: ending.wasSignalled,
      facts: {
        terraform: `${terraform.flavor} ${terraform.version}`,
        providers: Object.fromEntries(providers.map((program) => [program.label, versionOf(program)])),
        // The command's arguments may hold secrets.
        command: basename(words[0] ?? ''),
        applies: sortedApplies(applies),
      },
    };
  }

  async #learnMarks(session: Session): Promise<void> {
    const paths = await sensitivePathsOf(this.#command.providers, this.#settings);
    const marked = await markedForCommand(this.#command.words, this.#settings, paths);
    new Marks(session.recorder, session).learnConfig(marked, paths);
  }

  async #spawn(session: Session, onApply: ApplyHook, repeatWith: Buffer | undefined): Promise<Ending> {
    const { words, providers, variables } = this.#command;
    const { route, folder, janitor } = this.#worker;
    const attached = await this.#attachGenerators(onApply);
    try {
      await route.ready();
      route.proxy.attach(session.recorder);
      const clouds = session.accounts.map(({ cloud }) => cloud);
      const given = {
        ...variables,
        ...route.variablesFor(clouds, providers[0]?.label ?? ''),
        ...(attached.size > 0 && { TF_REATTACH_PROVIDERS: reattachment(attached) }),
      };
      const env = commandEnvironment(this.#settings.env, session, given, folder);
      return await runChild(words, { env, janitor, onSignal: this.#onSignal, repeatWith });
    } finally {
      await Promise.all([...attached.values()].map((provider) => provider.stop()));
    }
  }

  /** Starts the `random`, `time` and `tls` providers behind a relay, by source address. */
  async #attachGenerators(onApply: ApplyHook): Promise<Map<string, WarmProvider>> {
    const { folder, janitor } = this.#worker;
    const env = childEnvironment(this.#settings.env, folder, {});
    const attached = new Map<string, WarmProvider>();
    for (const { name, sourceAddress, path } of this.#command.providers) {
      if (!GENERATING_PROVIDERS.includes(name)) continue;
      const socket = join(folder, `${name}.sock`);
      const provider = await startWarmProvider(path, { env, cwd: folder, socket, janitor, onApply });
      if (provider) attached.set(sourceAddress, provider);
    }
    return attached;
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

function failureOfEnding({ exitCode, wasSignalled, output }: Ending): Failure | undefined {
  if (exitCode === 0) return wasSignalled ? { kind: 'terraform', message: 'the command was interrupted' } : undefined;
  return {
    kind: 'terraform',
    message: `the command exited with ${exitCode}:\n${output.slice(-LAST_OUTPUT_CHARACTERS)}`,
  };
}
