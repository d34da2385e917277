// Puts record and replay around any command that runs Terraform.
import { basename, relative } from 'node:path';
import type { Cassette } from '../../cassette/cassette.ts';
import { parseCassette } from '../../cassette/har.ts';
import { cassetteFileOf } from '../../cassette/store.ts';
import { TestFailure } from '../../model/errors.ts';
import { cloudsOf, programFor, versionOf } from '../../runner/providers.ts';
import { startWorker } from '../../runner/worker.ts';
import { cassetteTextOf, loadCassette, saveCassette } from '../../session/cassette-file.ts';
import { findLeftovers } from '../../session/leftovers.ts';
import { type Session, startReplay, startUpstream } from '../../session/session.ts';
import { openUpstream, type Upstream } from '../../session/upstream.ts';
import { Janitor } from '../../terraform/janitor.ts';
import { type Applies, recordApplies, replayApplies } from './applies.ts';
import type { Ending } from './child.ts';
import { programVariables, terraformForCommand } from './environment.ts';
import { providersForCommand } from './providers.ts';
import { type ExecRequest, type ExecResult, runUnder, type Setup } from './run-under.ts';

function replay(setup: Setup, cassette: Cassette, repeatWith?: Buffer): Promise<Ending & ExecResult> {
  const session = startReplay(cassette, { ...setup.settings, clouds: setup.clouds });
  return runUnder(setup, session, replayApplies(cassette.facts.applies), repeatWith);
}

async function verifyAndSave(setup: Setup, session: Session, text: string, input: Buffer): Promise<void> {
  setup.say('running the command once more, to see that the recording replays');
  const { exitCode, failure, output } = await replay(setup, parseCassette(text), input);
  if (failure || exitCode !== 0) {
    const cause = failure?.message ?? `it exited with ${exitCode}:\n${output.slice(-2000)}`;
    const message = `the command succeeded, but not under a replay of its recording, so no cassette was saved: ${cause}`;
    throw new TestFailure('nondeterministic', session.recorder.scrubber.redact(message));
  }
  await saveCassette(setup.file, setup.shownFile, text);
}

async function runUpstream(setup: Setup, upstream: Upstream): Promise<ExecResult> {
  const { settings, clouds, terraform, providers, say } = setup;
  const session = startUpstream(upstream, { ...settings, clouds, onWait: () => {} });
  const applies: Applies = {};
  const ending = await runUnder(setup, session, recordApplies(applies));
  if (session.recorder.sent.length === 0)
    say('the command sent no request, so a replay of it proves nothing about the cloud');
  const isWorthKeeping = settings.mode === 'record' && ending.exitCode === 0 && !ending.failure && !ending.wasSignalled;
  const facts = {
    source: upstream.source,
    terraform: `${terraform.flavor} ${terraform.version}`,
    providers: Object.fromEntries(providers.map((program) => [program.label, versionOf(program)])),
    // Its arguments may hold secrets.
    command: basename(setup.command[0] ?? ''),
    applies: Object.keys(applies).length > 0 ? applies : undefined,
  };
  const recording = isWorthKeeping && cassetteTextOf(session, facts);
  await Promise.allSettled([recording]);
  // After the cassette is made, because a replay does not repeat these reads.
  for (const { name } of session.recorder.source.isReal ? await findLeftovers(session.recorder) : []) {
    say(`the command may have left ${name} running. \`tfvcr sweep\` finds what is left.`);
  }
  if (recording) {
    await verifyAndSave(setup, session, await recording, ending.input);
    say(`recorded ${setup.shownFile} (source: ${upstream.source})`);
  }
  return ending;
}

export async function execCommand(request: ExecRequest): Promise<ExecResult> {
  const { command, id, settings, say } = request;
  const file = cassetteFileOf(settings.cassettesFolder, id);
  const shownFile = relative(settings.root, file);
  const cassette = settings.mode === 'replay' ? loadCassette(file, shownFile) : undefined;
  const upstream = cassette ? undefined : await openUpstream(settings.upstream, settings.user);
  const { all, named } = providersForCommand(command, settings);
  const clouds = cloudsOf({ provider: '' }, named);
  const terraform = await terraformForCommand(command, settings);
  const providers = await Promise.all(all.map((choice) => programFor(choice, settings)));
  const janitor = new Janitor();
  const worker = await startWorker(0, settings.route, janitor);
  try {
    const variables = await programVariables(terraform, providers, worker.folder, settings.user);
    const setup = { ...request, worker, clouds, terraform, providers, variables, file, shownFile };
    if (upstream) return await runUpstream(setup, upstream);
    say(`replaying ${shownFile} (source: ${cassette?.facts.source})`);
    return await replay(setup, cassette as Cassette);
  } finally {
    await worker.close();
    await Promise.all([janitor.close(), upstream?.close()]);
  }
}
