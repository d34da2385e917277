// How traffic is taken and kept: the one place that tells replay, record and live apart.
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import { parseCassette } from '../cassette/har.ts';
import type { CassetteStore } from '../cassette/store.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { failureOf, TestFailure } from '../model/errors.ts';
import type { CassetteSource, Failure, Mode } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
import { accountFor } from './accounts.ts';
import { cassetteTextOf, findCassette, loadCassette, saveCassette, wouldReplaceCloud } from './cassette-file.ts';
import { changesBetween, type Renamings } from './changes.ts';
import { type Outcome, redactOutcome } from './outcome.ts';
import { type Session, startReplay, startUpstream, type UpstreamInputs } from './session.ts';
import { openUpstream, type Upstream } from './upstream.ts';

export type CassetteMode =
  /** Answers come from the cassette, and nothing leaves the machine. */
  | { name: 'replay'; upstream?: undefined }
  /** Requests go upstream, and no cassette is read or written. */
  | { name: 'live'; upstream: Upstream }
  /** Requests go upstream. The cassette is saved once the body has passed, and has passed again in a replay of it. */
  | { name: 'record'; upstream: Upstream; onlyFailing: boolean; replacesCloudCassettes: boolean };

export interface ModeChoice {
  mode: Mode;
  /** `cloud`, `emulator` or a URL. */
  upstream: string;
  /** Replay first, and record only what does not pass. */
  onlyFailing: boolean;
  /** Let the emulator or a URL record over a cassette from the cloud. */
  replacesCloudCassettes: boolean;
}

/** Why a body is run. `verify` is the replay of a recording that is not saved yet. */
export type Purpose = Mode | 'verify';

/** What became of one run of a body. */
export interface Attempt extends Pick<Outcome, 'failure' | 'wasInterrupted' | 'notes' | 'unproven'> {
  /** What a cassette of this attempt must hold beside the traffic. */
  facts: Pick<CassetteFacts, 'terraform' | 'providers' | 'generated' | 'command' | 'applies'>;
}

/** What sends the traffic: a test, or a user's command. */
export interface Body extends UpstreamInputs {
  id: TestId;
  run(session: Session, purpose: Purpose): Promise<Attempt>;
  renamings?: Renamings;
}

/** The caller closes the mode's upstream. A project of `clouds` that is not allowed is refused before any request. */
export async function openMode(
  choice: ModeChoice,
  clouds: readonly Cloud[],
  { config, env }: { config: Config; env: Environment },
): Promise<CassetteMode> {
  if (choice.mode === 'replay') return { name: 'replay' };
  const upstream = await openUpstream(choice.upstream, env);
  for (const cloud of clouds) accountFor(cloud, upstream.source, config, env);
  if (choice.mode === 'live') return { name: 'live', upstream };
  const { onlyFailing, replacesCloudCassettes } = choice;
  return { name: 'record', upstream, onlyFailing, replacesCloudCassettes };
}

/** Never throws: whatever went wrong is the outcome's failure, with its secrets taken out. */
export async function withCassette(mode: CassetteMode, store: CassetteStore, body: Body): Promise<Outcome> {
  try {
    switch (mode.name) {
      case 'replay':
        return await replayStored(store, body);
      case 'live':
        return await runLive(mode.upstream, body);
      case 'record':
        return await record(mode, store, body);
    }
  } catch (error) {
    return asOutcome(error);
  }
}

const asOutcome = (error: unknown): Outcome => ({ failure: failureOf(error) });

async function attemptIn(session: Session, body: Body, purpose: Purpose): Promise<Outcome> {
  const outcome = await body.run(session, purpose).catch(asOutcome);
  await session.recorder.responder.close?.();
  return redactOutcome(outcome, session.recorder.scrubber);
}

async function replayStored(store: CassetteStore, body: Body): Promise<Outcome> {
  const cassette = await loadCassette(store, body.id);
  const outcome = await attemptIn(startReplay(cassette, body), body, 'replay');
  return { ...outcome, cassette: { path: store.pathOf(body.id), source: cassette.facts.source } };
}

async function runLive(upstream: Upstream, body: Body): Promise<Outcome> {
  const outcome = await attemptIn(startUpstream(upstream, body), body, 'live');
  return { ...outcome, upstream: upstream.source };
}

async function record(mode: CassetteMode & { name: 'record' }, store: CassetteStore, body: Body): Promise<Outcome> {
  const { upstream } = mode;
  if (mode.onlyFailing) {
    const replayed = await withCassette({ name: 'replay' }, store, body);
    if (replayed.wasInterrupted) return replayed;
    if (!replayed.failure) return { ...replayed, notes: ['Its cassette still replays, so it was not recorded.'] };
  }
  if (!mode.replacesCloudCassettes && (await wouldReplaceCloud(store, body.id, upstream.source))) {
    throw new TestFailure(
      'refused',
      `${store.pathOf(body.id)} may be the only evidence from a real cloud, so it was not recorded over. Record it in the cloud, or pass --replace-cloud-cassettes.`,
    );
  }
  const session = startUpstream(upstream, body, true);
  const outcome = await recordVerifyAndSave(session, upstream.source, store, body).catch(asOutcome);
  return { ...redactOutcome(outcome, session.recorder.scrubber), upstream: upstream.source };
}

async function recordVerifyAndSave(
  session: Session,
  source: CassetteSource,
  store: CassetteStore,
  body: Body,
): Promise<Outcome> {
  const attempt = await body.run(session, 'record');
  if (attempt.failure) return attempt;

  const text = await cassetteTextOf(session, { source, ...attempt.facts });
  const fresh = parseCassette(text);
  const { failure, wasInterrupted } = await attemptIn(startReplay(fresh, body), body, 'verify');
  if (failure) return { failure: wasInterrupted ? failure : asNondeterministic(failure) };

  const old = await findCassette(store, body.id);
  const changes = old && changesBetween(old, fresh, body.renamings);
  await saveCassette(store, body.id, text);
  const cassette = { path: store.pathOf(body.id), source };
  return { cassette, changes, unproven: attempt.unproven, notes: notesOnProject(session, fresh) };
}

function asNondeterministic(failure: Failure): Failure {
  if (failure.kind === 'timeout' || failure.kind === 'crash') return failure;
  const heading =
    'The test passed, but a replay of its recording did not, so no cassette was saved. A value differs from run to run:';
  return { ...failure, kind: 'nondeterministic', message: `${heading}\n${failure.message}` };
}

function notesOnProject({ accounts: [account] }: Session, { facts }: Cassette): string[] {
  const { project } = facts.place;
  if (account === undefined || project === account.cloud.placeholder.project) return [];
  return [`The test spells out ${project}, so the cassette holds it too. Use "project" from the context.`];
}
