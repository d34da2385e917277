// From a recording to a saved cassette. A recording that does not get there is kept, since it may have cost money.
import type { Cassette } from '../cassette/cassette.ts';
import { formatCassette, parseCassette } from '../cassette/har.ts';
import { notesOnConstantTimes } from '../cassette/match/constant-times.ts';
import { rulesForCassette, type Verifying } from '../cassette/match/matcher.ts';
import { newReplacements } from '../cassette/replacements.ts';
import { agreedBetween } from '../cassette/scrub/fingerprints.ts';
import { steady } from '../cassette/steady/steady.ts';
import { type CassetteStore, recordingIdOf } from '../cassette/store.ts';
import { configuredRules } from '../clouds/configured.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { failureOf } from '../model/errors.ts';
import type { Failure, Replacement } from '../model/result.ts';
import { unlessEmpty } from '../text/list.ts';
import { attemptIn, type Body, replaySession } from './body.ts';
import { findCassette, fingerprintsOf, saveCassette, scrubbed } from './cassette-file.ts';
import { changesBetween, namesFor } from './changes.ts';
import type { Outcome } from './outcome.ts';
import { createScrubber } from './session.ts';
import { isEmbedded } from './upstream.ts';
import { VaryingSecret, verify } from './verify.ts';

export interface Keeping {
  store: CassetteStore;
  /** Where a recording stays until it is verified. */
  unverified: CassetteStore;
  replacesCloudCassettes: boolean;
}

export function scrubbedAgain(recording: Cassette, config: Config, env: Environment): Cassette {
  const scrubber = createScrubber(config, env, [], { recorded: recording.facts });
  for (const { request } of recording.entries) scrubber.learnRequest(request);
  return scrubbed(recording, scrubber);
}

const asReadBack = async (cassette: Cassette): Promise<Cassette> => parseCassette(await formatCassette(cassette));

async function verified(recording: Cassette, old: Cassette | undefined, body: Body): Promise<[Cassette, Outcome]> {
  const rulesOf = configuredRules(body.config);
  let { secrets } = recording.facts;
  let lastReplay: Outcome = {};
  let replacements: Replacement[] | undefined;
  async function replay(cassette: Cassette, verifying: Verifying): Promise<Outcome> {
    const session = replaySession(await asReadBack(cassette), body, verifying);
    lastReplay = await attemptIn(session, body, 'verify');
    const redact = (text: string): string => session.recorder.scrubber.redact(text);
    replacements = unlessEmpty(session.replacements?.found.map((it) => ({ ...it, address: redact(it.address) })));
    if (lastReplay.skipped) return { failure: { kind: 'check', message: lastReplay.skipped } };
    if (secrets && !lastReplay.failure) secrets = agreedBetween(secrets, fingerprintsOf(session.recorder));
    return lastReplay;
  }
  const inTermsOf = (model: Cassette) => (it: Cassette) => {
    const names = namesFor(it, model.facts.writtenWithSeed ?? model.facts.seed, body.renamings);
    return steady(it, model, names, rulesForCassette(it, rulesOf));
  };
  // An import is checked against its file by its own random values, so it keeps them.
  const { source } = recording.facts;
  const hasModel = old?.facts.source === source && source !== 'imported' && !old.isFormat1;
  const fresh = await verify({ recording, rulesOf, replay, steady: hasModel ? inTermsOf(old) : undefined });
  return [{ ...fresh, facts: { ...fresh.facts, secrets, replacements, checked: undefined } }, lastReplay];
}

function notesOnVarying({ facts }: Cassette): string[] {
  const names = [...new Set(facts.varying?.map(({ name }) => name))];
  return names.length > 0 ? [`These differ from run to run, so a replay lets them vary: ${names.join(', ')}.`] : [];
}

const notesOnReplacements = (replacements: readonly Replacement[] = []): string[] =>
  replacements.map(
    ({ step, address, forcedBy }) =>
      `Step ${step} now replaces ${address}, where the old cassette has an update. Forced by: ${forcedBy.join(', ')}.`,
  );

async function afterFailure(
  error: unknown,
  recording: Cassette,
  { unverified }: Keeping,
  body: Body,
): Promise<Outcome> {
  const { id, config, env } = body;
  const failure = failureOf(error);
  // An import costs nothing to repeat, and a resumed one would be saved without being checked against its file.
  if (recording.facts.source === 'imported') return { failure };
  const scrub = [...(config.scrub ?? []), ...(error instanceof VaryingSecret ? [error.rule] : [])];
  const whereabouts = await saveCassette(unverified, id, scrubbedAgain(recording, { ...config, scrub }, env)).then(
    () => ({
      canResume: true,
      text: `Its traffic is kept in ${unverified.pathOf(id)}. With --resume it is verified and saved with no cloud.`,
    }),
    (saveError: unknown) => ({
      canResume: false,
      text: `Its traffic could not be kept: ${failureOf(saveError).message}`,
    }),
  );
  const message = `${failure.message}\nThe run against the upstream passed. ${whereabouts.text}`;
  return { failure: { ...failure, message }, canResume: whereabouts.canResume };
}

/** `objectionTo` is asked about the verified cassette. What it objects to is no evidence, and is not kept. */
export async function verifyAndSave(
  recording: Cassette,
  keeping: Keeping,
  body: Body,
  objectionTo?: (verified: Cassette) => Failure | undefined,
): Promise<Outcome> {
  const { store, unverified } = keeping;
  const { source } = recording.facts;
  // It is kept from the start, in case tfvcr is killed. Where that fails, there is still the cassette to save.
  if (!isEmbedded(source)) await saveCassette(unverified, body.id, recording).catch(() => {});
  try {
    const found = await findCassette(store, body.id);
    // Go and the interpreter name things differently, so a cassette of the other way is nothing to compare with.
    const old = found?.facts.go === recording.facts.go ? found : undefined;
    const [fresh, { unproven, ran }] = await verified(recording, old, body);
    const failure = objectionTo?.(fresh);
    if (failure) return { failure };
    const rulesOf = configuredRules(body.config);
    const changes = old && changesBetween(old, fresh, rulesOf, body.renamings);
    const replacements = found && newReplacements(found, fresh, rulesOf);
    const notes = [
      ...notesOnReplacements(replacements),
      ...notesOnVarying(fresh),
      ...notesOnConstantTimes(fresh, rulesOf),
    ];
    await saveCassette(store, body.id, fresh);
    await unverified.onDeleteRecording(recordingIdOf(body.id)).catch(() => {});
    return { cassette: { path: store.pathOf(body.id), source }, changes, replacements, unproven, ran, notes };
  } catch (error) {
    return afterFailure(error, recording, keeping, body);
  }
}
