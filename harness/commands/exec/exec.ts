// `tfvcr exec`: puts record and replay around any command that runs Terraform.
import { UsageError } from '../../model/errors.ts';
import type { TestId } from '../../model/test-id.ts';
import { Interruption } from '../../runner/interruption.ts';
import { cloudsOf, programFor } from '../../runner/providers.ts';
import { startWorker } from '../../runner/worker.ts';
import { type Body, openMode, withCassette } from '../../session/with-cassette.ts';
import { Janitor } from '../../terraform/janitor.ts';
import type { Caller } from '../caller.ts';
import { settingsOf, type TrafficOptions } from '../settings.ts';
import { CommandBody, say } from './body.ts';
import { programVariables, terraformForCommand } from './environment.ts';
import { providersForCommand } from './providers.ts';

export interface ExecOptions extends TrafficOptions {
  cassette: TestId;
}

export interface ExecResult {
  /** The command's own. Undefined where it did not run. */
  exitCode: number | undefined;
  /** The command did not succeed, or its traffic was not as it should be. */
  hasFailed: boolean;
}

export async function exec(words: string[], options: ExecOptions, caller: Caller): Promise<ExecResult> {
  const settings = await settingsOf(options, caller);
  const { config, env, store } = settings;
  const { all, named } = providersForCommand(words, settings);
  const clouds = cloudsOf({ provider: '' }, named);
  const mode = await openMode(settings, clouds, settings);
  const terraform = await terraformForCommand(words, settings);
  const providers = await Promise.all(all.map((choice) => programFor(choice, settings)));
  const janitor = new Janitor();
  const worker = await startWorker(0, settings.route, janitor, new Interruption());
  try {
    const variables = await programVariables(terraform, providers, worker.folder, env);
    const command = new CommandBody({ words, terraform, providers, variables }, settings, worker, caller.onSignal);
    const path = store.pathOf(options.cassette);
    const run: Body['run'] = (session, purpose) => {
      if (purpose === 'replay') say(`replaying ${path} (source: ${session.recorded?.source})`);
      return command.attempt(session, purpose);
    };
    const { failure, cassette, upstream } = await withCassette(mode, store, {
      id: options.cassette,
      clouds,
      config,
      env,
      run,
    });
    if (command.ending?.startError) throw new UsageError(`cannot run ${words[0]}: ${command.ending.startError}`);
    if (cassette && upstream) say(`recorded ${path} (source: ${upstream})`);
    if (failure && !command.failedByItself) say(`${failure.kind}: ${failure.message}`);
    return { exitCode: command.ending?.exitCode, hasFailed: failure !== undefined };
  } finally {
    await worker.close();
    await Promise.all([janitor.close(), mode.upstream?.close()]);
  }
}
