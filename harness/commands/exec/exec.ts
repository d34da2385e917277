// `tfvcr exec`: puts record and replay around any command that runs Terraform.
import { recordingIdOf } from '../../cassette/store.ts';
import type { Cloud } from '../../model/cloud.ts';
import { UsageError } from '../../model/errors.ts';
import type { RunResult, TestResult } from '../../model/result.ts';
import type { TestId } from '../../model/test-id.ts';
import { describeChange } from '../../render/plain-text.ts';
import { Interruption } from '../../runner/interruption.ts';
import { cloudsOf, programFor } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { Trace, type TracedOutcome } from '../../runner/trace/trace.ts';
import { startWorker } from '../../runner/worker.ts';
import { isAllowed } from '../../session/accounts.ts';
import type { Body } from '../../session/body.ts';
import { isEmbedded, sourceOfUpstream } from '../../session/upstream.ts';
import { closeMode, openMode, withCassette } from '../../session/with-cassette.ts';
import { Janitor } from '../../terraform/janitor.ts';
import { unlessEmpty } from '../../text/list.ts';
import { verdict } from '../../verdict/verdict.ts';
import type { Caller } from '../caller.ts';
import { removeOutputs } from '../output-file.ts';
import { type ResultFiles, writePage, writeResultFiles } from '../result-output.ts';
import { settingsOf, type TrafficOptions } from '../settings.ts';
import { CommandBody, say } from './body.ts';
import { programVariables, terraformForCommand } from './environment.ts';
import { providersForCommand } from './providers.ts';

export interface ExecOptions extends TrafficOptions, ResultFiles {
  cassette: TestId;
  timeout?: number;
}

export interface ExecResult {
  /** The command's own. Undefined where it did not run. */
  exitCode: number | undefined;
  /** The command did not succeed, or its traffic was not as it should be. */
  hasFailed: boolean;
}

/** A cloud that the command does not name is no reason to demand a project. */
function isAtHand(cloud: Cloud, { mode, upstream, config, env }: RunSettings): boolean {
  if (mode === 'replay' || isEmbedded(sourceOfUpstream(upstream))) return true;
  const place = cloud.placeOf(env);
  return place !== undefined && isAllowed(place.project, config);
}

function resultOf(id: TestId, outcome: TracedOutcome): TestResult {
  const { failure, cassette, upstream, changes, ignored, notes } = outcome;
  const lists = { changes: unlessEmpty(changes), ignored: unlessEmpty(ignored), notes: unlessEmpty(notes) };
  const status = failure ? 'failed' : 'passed';
  return { ...id, status, manual: false, failure, cassette, upstream, ...lists, ...outcome.traced };
}

export async function exec(words: string[], options: ExecOptions, caller: Caller): Promise<ExecResult> {
  removeOutputs(options.json, options.junit, options.html);
  const settings = await settingsOf(options, caller);
  const { config, env, store } = settings;
  const { all, named, guessed } = providersForCommand(words, settings);
  const guessedClouds = cloudsOf({ provider: '' }, guessed).filter((cloud) => isAtHand(cloud, settings));
  const clouds = [...cloudsOf({ provider: '' }, named), ...guessedClouds];
  if (settings.mode !== 'live') await settings.bucket?.fetch([recordingIdOf(options.cassette)]);
  const mode = await openMode(settings, clouds, settings);
  const terraform = await terraformForCommand(words, settings);
  const providers = await Promise.all(all.map((choice) => programFor(choice, settings)));
  const janitor = new Janitor();
  const worker = await startWorker(0, settings, janitor, new Interruption());
  try {
    const variables = await programVariables(terraform, providers, worker.folder, env);
    const command = new CommandBody({ words, terraform, providers, variables }, settings, worker, caller.onSignal);
    const path = store.pathOf(options.cassette);
    const trace = new Trace(options.cassette, settings, worker.folder, say);
    const run: Body['run'] = (session, purpose) => {
      if (purpose === 'replay') say(`replaying ${path} (source: ${session.recorded?.source})`);
      return trace.follow(session, purpose, () => command.attempt(session, purpose));
    };
    const outcome = trace.finish(await withCassette(mode, store, { id: options.cassette, clouds, config, env, run }));
    const { failure, cassette, upstream, notes = [], ignored = [] } = outcome;
    if (command.ending?.startError) throw new UsageError(`cannot run ${words[0]}: ${command.ending.startError}`);
    if (cassette && upstream) say(`recorded ${cassette.path} (source: ${upstream})`);
    for (const note of notes) say(note);
    for (const change of ignored) say(`ignored, as "traffic" in the config says: ${describeChange(change)}`);
    if (failure && !command.failedByItself) say(`${failure.kind}: ${failure.message}`);
    if (outcome.traced.folder) say(`its requests are in ${outcome.traced.folder}/`);
    const test = resultOf(options.cassette, outcome);
    const results: RunResult = { version: 1, mode: settings.mode, tests: [test] };
    writeResultFiles(options, results);
    await writePage(options.html, { verdict: verdict(results), results });
    return { exitCode: command.ending?.ranOutOfTime ? 1 : command.ending?.exitCode, hasFailed: failure !== undefined };
  } finally {
    await worker.close();
    await Promise.all([janitor.close(), closeMode(mode)]);
  }
}
