// Runs a user's command once, with its traffic going to one session.
import { join } from 'node:path';
import type { Cloud } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import type { Failure } from '../../model/result.ts';
import { failureOf } from '../../runner/attempt.ts';
import { GENERATING_PROVIDERS } from '../../runner/generated.ts';
import type { ChosenProgram } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { Worker } from '../../runner/worker.ts';
import type { Session } from '../../session/session.ts';
import { childEnvironment } from '../../terraform/environment.ts';
import type { TerraformProgram } from '../../terraform/install/programs.ts';
import { reattachment, startWarmProvider, type WarmProvider } from '../../terraform/warm/provider.ts';
import type { ApplyHook } from '../../terraform/warm/relay.ts';
import { type Ending, runChild } from './child.ts';
import { commandEnvironment } from './environment.ts';

export interface ExecRequest {
  command: readonly string[];
  /** Where its cassette is filed. */
  id: { service: string; name: string };
  settings: RunSettings;
  say(line: string): void;
}

export interface ExecResult {
  /** The command's own. Undefined where it did not run. */
  exitCode?: number;
  failure?: Failure;
}

export interface Setup extends ExecRequest {
  worker: Worker;
  clouds: Cloud[];
  terraform: TerraformProgram;
  providers: ChosenProgram[];
  variables: Environment;
  file: string;
  shownFile: string;
}

async function attachGenerators(
  { providers, worker, settings }: Setup,
  onApply: ApplyHook,
): Promise<Map<string, WarmProvider>> {
  const attached = new Map<string, WarmProvider>();
  for (const { name, sourceAddress, path } of providers.filter(({ name }) => GENERATING_PROVIDERS.includes(name))) {
    const env = childEnvironment(settings.user, worker.folder, {});
    const socket = join(worker.folder, `${name}.sock`);
    const provider = await startWarmProvider(path, {
      env,
      cwd: worker.folder,
      socket,
      janitor: worker.janitor,
      onApply,
    });
    if (provider) attached.set(sourceAddress, provider);
  }
  return attached;
}

export async function runUnder(
  setup: Setup,
  session: Session,
  onApply: ApplyHook,
  repeatWith?: Buffer,
): Promise<Ending & ExecResult> {
  const { worker, settings, clouds, providers } = setup;
  const attached = await attachGenerators(setup, onApply);
  await worker.route.ready();
  worker.route.proxy.attach(session.recorder);
  const given = {
    ...setup.variables,
    ...worker.route.variablesFor(clouds, providers[0]?.label ?? ''),
    ...(attached.size > 0 && { TF_REATTACH_PROVIDERS: reattachment(attached) }),
  };
  try {
    const env = commandEnvironment(settings, session, given, worker.folder);
    const ending = await runChild(setup.command, { env, janitor: worker.janitor, repeatWith });
    try {
      session.recorder.checkPhase();
      return ending;
    } catch (error) {
      const failure = failureOf(error);
      return { ...ending, failure: { ...failure, message: session.recorder.scrubber.redact(failure.message) } };
    }
  } finally {
    await Promise.all([...attached.values()].map((provider) => provider.stop()));
  }
}
