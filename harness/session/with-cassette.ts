// How traffic is taken and kept: the one place that tells replay, record and live apart.
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import { formatCassette, parseCassette } from '../cassette/har.ts';
import { rulesForCassette, type Verifying } from '../cassette/match/matcher.ts';
import { steady } from '../cassette/steady/steady.ts';
import type { CassetteStore } from '../cassette/store.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { failureOf, TestFailure } from '../model/errors.ts';
import type { CassetteSource, Mode } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
import { accountFor } from './accounts.ts';
import { findCassette, loadCassette, recordingOf, saveCassette, wouldReplaceCloud } from './cassette-file.ts';
import { changesBetween, namesFor, type Renamings, withOwnNames } from './changes.ts';
import { type Outcome, redactOutcome } from './outcome.ts';
import { type Session, startReplay, startUpstream, type UpstreamInputs } from './session.ts';
import { openUpstream, type Upstream } from './upstream.ts';
import { verify } from './verify.ts';

export type CassetteMode =
  /** Answers come from the cassette, and nothing leaves the machine. */
  | { name: 'replay'; upstream?: undefined }
  /** Requests go upstream, and no cassette is read or written. */
  | { name: 'live'; upstream: Upstream }
  /** Requests go upstream. The cassette is saved once the body has passed, and has passed again in replays of it. */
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

/** Why a body is run. `verify` is a replay of a recording that is not saved yet. */
export type Purpose = Mode | 'verify';

/** What became of one run of a body. */
export interface Attempt extends Pick<Outcome, 'failure' | 'wasInterrupted' | 'notes' | 'unproven'> {
  /** What a cassette of this attempt must hold beside the traffic. */
  facts: Pick<CassetteFacts, 'terraform' | 'providers' | 'generated' | 'command' | 'applies'>;
  /** The values that its checks compared with. None of them may vary. */
  checkedValues?: string[];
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
  const { responder, scrubber } = session.recorder;
  await responder.close?.();
  return redactOutcome({ ...outcome, ignored: responder.ignored?.() }, scrubber);
}

function replay(cassette: Cassette, body: Body, verifying?: Verifying): Promise<Outcome> {
  const session = startReplay(withOwnNames(cassette, body.renamings), body, verifying);
  return attemptIn(session, body, verifying ? 'verify' : 'replay');
}

async function replayStored(store: CassetteStore, body: Body): Promise<Outcome> {
  const cassette = await loadCassette(store, body.id);
  const outcome = await replay(cassette, body);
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

  const { rulesOf } = session.recorder;
  const old = await findCassette(store, body.id);
  const recording = recordingOf(session, { source, ...attempt.facts });
  const inTermsOf = (model: Cassette) => (it: Cassette) => {
    const names = namesFor(it, model.facts.writtenWithSeed ?? model.facts.seed, body.renamings);
    return steady(it, model, names, rulesForCassette(it, rulesOf));
  };
  const fresh = await verify({
    recording,
    rulesOf,
    checkedValues: attempt.checkedValues ?? [],
    replay: async (it, verifying) => replay(parseCassette(await formatCassette(it)), body, verifying),
    steady: old?.facts.source === source && !old.isFormat1 ? inTermsOf(old) : undefined,
  });

  const changes = old && changesBetween(old, fresh, rulesOf, body.renamings);
  await saveCassette(store, body.id, fresh);
  const cassette = { path: store.pathOf(body.id), source };
  return {
    cassette,
    changes,
    unproven: attempt.unproven,
    notes: [...notesOnVarying(fresh), ...notesOnProject(session, fresh)],
  };
}

function notesOnVarying({ facts }: Cassette): string[] {
  const names = [...new Set(facts.varying?.map(({ name }) => name))];
  return names.length > 0 ? [`These differ from run to run, so a replay lets them vary: ${names.join(', ')}.`] : [];
}

function notesOnProject({ accounts: [account] }: Session, { facts }: Cassette): string[] {
  const { project } = facts.place;
  if (account === undefined || project === account.cloud.placeholder.project) return [];
  return [`The test spells out ${project}, so the cassette holds it too. Use "project" from the context.`];
}
