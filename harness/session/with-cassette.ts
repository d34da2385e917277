// How traffic is taken and kept: the one place that tells replay, record and live apart.
import type { Cassette } from '../cassette/cassette.ts';
import { RuleUse, warningsOnRules } from '../cassette/scrub/rule-use.ts';
import type { CassetteStore } from '../cassette/store.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { TestFailure } from '../model/errors.ts';
import type { CassetteSource, Mode } from '../model/result.ts';
import type { TestId } from '../model/test-id.ts';
import type { Programs } from '../terraform/install/programs.ts';
import { allPlaceholders } from './account-variables.ts';
import { accountFor } from './accounts.ts';
import { attemptIn, type Body, replaySession } from './body.ts';
import { loadCassette, recordingOf, wouldReplaceCloud } from './cassette-file.ts';
import { changeSinceImport } from './changes.ts';
import { type Keeping, scrubbedAgain, verifyAndSave } from './keeping.ts';
import { asOutcome, type Outcome, redactOutcome } from './outcome.ts';
import { SAMPLE_PLACE, type Session, startUpstream } from './session.ts';
import { openUpstream, type Upstream } from './upstream.ts';

export type CassetteMode =
  /** Answers come from the cassette, and nothing leaves the machine. */
  | { name: 'replay'; upstream?: undefined }
  /** Requests go upstream, and no cassette is read or written. */
  | { name: 'live'; upstream: Upstream }
  /** Requests go upstream. The cassette is saved once the body has passed, and has passed again in replays of it. */
  | ({ name: 'record'; upstream: Upstream; onlyFailing: boolean; ruleUse: RuleUse } & Omit<Keeping, 'store'>)
  /** The second half of `record`, for a recording that was kept when its replay failed. Nothing leaves the machine. */
  | ({ name: 'resume'; upstream?: undefined } & Omit<Keeping, 'store'>);

export interface ModeChoice {
  mode: Mode;
  /** `cloud`, `emulator` or a URL. */
  upstream: string;
  /** Replay first, and record only what does not pass. */
  onlyFailing: boolean;
  /** Let the emulator or a URL record over a cassette from the cloud. */
  replacesCloudCassettes: boolean;
  /** In place of recording, verify and save what `unverified` holds. */
  resumes: boolean;
  unverified: CassetteStore;
}

/** The caller ends it with `closeMode`. A project of `clouds` that is not allowed is refused before any request. */
export async function openMode(
  choice: ModeChoice,
  clouds: readonly Cloud[],
  { config, env, programs }: { config: Config; env: Environment; programs: Programs },
): Promise<CassetteMode> {
  warn(warningsOnRules(config, env, choice.mode));
  if (choice.mode === 'replay') return { name: 'replay' };
  const { onlyFailing, replacesCloudCassettes, unverified } = choice;
  if (choice.resumes) return { name: 'resume', replacesCloudCassettes, unverified };
  const upstream = await openUpstream(choice.upstream, env, programs);
  for (const cloud of clouds) accountFor(cloud, upstream.source, config, env);
  if (choice.mode === 'live') return { name: 'live', upstream };
  return { name: 'record', upstream, onlyFailing, replacesCloudCassettes, unverified, ruleUse: new RuleUse(config) };
}

/** After the last body of a run. */
export async function closeMode(mode: CassetteMode): Promise<void> {
  if (mode.name === 'record') warn(mode.ruleUse.warnings());
  await mode.upstream?.close();
}

function warn(lines: readonly string[]): void {
  for (const line of lines) console.error(`tfvcr: ${line}`);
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
      case 'resume':
        return await resume(mode, store, body);
    }
  } catch (error) {
    return asOutcome(error);
  }
}

/** Whether a compiled test skips itself is known only once it runs. With an empty cassette its first request ends it. */
async function whySkipped(body: Body): Promise<Outcome | undefined> {
  const { clouds } = body;
  const facts = { source: 'emulator', recordedAt: '', terraform: '', providers: {}, seed: '', go: 'compiled' } as const;
  const place = clouds[0]?.placeholder ?? SAMPLE_PLACE;
  const empty = { facts: { ...facts, place, variables: allPlaceholders(clouds) }, entries: [] };
  const outcome = await attemptIn(replaySession(empty, body), body, 'replay');
  return outcome.skipped || outcome.wasInterrupted ? outcome : undefined;
}

async function replayStored(store: CassetteStore, body: Body): Promise<Outcome> {
  const skipped = body.way === 'compiled' && (await store.sizeOf(body.id)) === undefined && (await whySkipped(body));
  if (skipped) return skipped;
  const cassette = await loadCassette(store, body.id);
  const outcome = await attemptIn(replaySession(cassette, body), body, 'replay');
  return { ...outcome, cassette: { path: store.pathOf(body.id), source: cassette.facts.source } };
}

async function runLive(upstream: Upstream, body: Body): Promise<Outcome> {
  const outcome = await attemptIn(startUpstream(upstream, body), body, 'live');
  return { ...outcome, upstream: upstream.source };
}

async function requireReplaceable(keeping: Keeping, source: CassetteSource, test: TestId): Promise<void> {
  if (keeping.replacesCloudCassettes || !(await wouldReplaceCloud(keeping.store, test, source))) return;
  throw new TestFailure(
    'refused',
    `${keeping.store.pathOf(test)} may be the only evidence from a real cloud, so it was not recorded over. Record it in the cloud, or pass --replace-cloud-cassettes.`,
  );
}

async function record(mode: CassetteMode & { name: 'record' }, store: CassetteStore, body: Body): Promise<Outcome> {
  const { upstream } = mode;
  if (mode.onlyFailing) {
    const replayed = await withCassette({ name: 'replay' }, store, body);
    if (replayed.wasInterrupted) return replayed;
    if (!replayed.failure && !replayed.skipped)
      return { ...replayed, notes: ['Its cassette still replays, so it was not recorded.'] };
  }
  const keeping = { ...mode, store };
  await requireReplaceable(keeping, upstream.source, body.id);
  const session = startUpstream(upstream, body, true);
  const { scrubber } = session.recorder;

  async function recordAndSave(): Promise<Outcome> {
    const attempt = await body.run(session, 'record');
    if (attempt.failure || attempt.skipped) return attempt;
    const recording = recordingOf(session, {
      source: upstream.source,
      ...attempt.facts,
      checked: attempt.checkedValues,
    });
    mode.ruleUse.note(scrubber.usedRules);
    const saved = await verifyAndSave(recording, keeping, body, (it) => changeSinceImport(it, session, body.renamings));
    const notes = [...(attempt.notes ?? []), ...(saved.notes ?? []), ...notesOnProject(session, recording)];
    return { ...saved, unproven: attempt.unproven, ran: attempt.ran, notes };
  }
  return { ...redactOutcome(await recordAndSave().catch(asOutcome), scrubber), upstream: upstream.source };
}

async function resume(mode: CassetteMode & { name: 'resume' }, store: CassetteStore, body: Body): Promise<Outcome> {
  if ((await mode.unverified.sizeOf(body.id)) === undefined) {
    throw new TestFailure(
      'missing-cassette',
      `no recording is kept at ${mode.unverified.pathOf(body.id)}, so there is none to resume`,
    );
  }
  const kept = await loadCassette(mode.unverified, body.id);
  const keeping = { ...mode, store };
  await requireReplaceable(keeping, kept.facts.source, body.id);
  // The config may have gained a rule since.
  const outcome = await verifyAndSave(scrubbedAgain(kept, body.config, body.env), keeping, body);
  return { ...outcome, upstream: kept.facts.source };
}

function notesOnProject({ accounts: [account] }: Session, { facts }: Cassette): string[] {
  const { project } = facts.place;
  if (account === undefined || project === account.cloud.placeholder.project) return [];
  return [`The test spells out ${project}, so the cassette holds it too. Use "project" from the context.`];
}
