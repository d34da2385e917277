// Runs one test in the run's mode, and gives its result.
import type { Cassette, Recorded } from '../cassette/cassette.ts';
import { parseCassette } from '../cassette/har.ts';
import { changedWrites } from '../cassette/match/explain.ts';
import { Replacer } from '../cassette/scrub/replacer.ts';
import { trafficRulesOf } from '../clouds/clouds.ts';
import { configStepsOf, textsOfStep } from '../hcl/step-files.ts';
import type { Failure, TestResult, WireChange } from '../model/result.ts';
import { SAMPLE_CONTEXT } from '../model/test.ts';
import { cassetteTextOf, loadCassette, saveCassette } from '../session/cassette-file.ts';
import { type Session, startReplay, startUpstream } from '../session/session.ts';
import type { Upstream } from '../session/upstream.ts';
import { type Attempt, type AttemptOptions, attempt, failureOf } from './attempt.ts';
import { contextFor, renamings } from './names.ts';
import { type Candidate, sourceOfCassette } from './selection.ts';

export type TestRun = Omit<AttemptOptions, 'test' | 'session' | 'generated'> & {
  candidate: Candidate;
  /** A replay has none. */
  upstream: Upstream | undefined;
};

export type Verdict = Pick<TestResult, 'failure' | 'notes' | 'cassette' | 'upstream' | 'changes'>;

function redacted({ failure, changes, notes = [], ...rest }: Verdict, { recorder: { scrubber } }: Session): Verdict {
  const redactValues = ({ recorded, sent, ...change }: WireChange): WireChange => ({
    ...change,
    recorded: recorded && scrubber.redact(recorded),
    sent: sent && scrubber.redact(sent),
  });
  return {
    ...rest,
    changes: changes?.map(redactValues),
    failure: failure && {
      ...failure,
      message: scrubber.redact(failure.message),
      changes: failure.changes?.map(redactValues),
    },
    notes: notes.map((note) => scrubber.redact(note)),
  };
}

async function replay(run: TestRun, cassette: Cassette): Promise<Verdict> {
  const { test, clouds, cassette: place } = run.candidate;
  const session = startReplay(cassette, { ...run.settings, clouds });
  const { failure, notes } = await attempt({ ...run, test, session, generated: cassette.facts.generated });
  return redacted({ failure, notes, cassette: { path: place.path, source: cassette.facts.source } }, session);
}

async function replayFile(run: TestRun): Promise<Verdict> {
  const { file, path } = run.candidate.cassette;
  try {
    return await replay(run, loadCassette(file, path));
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

/** How the writes differ from those of the cassette on disk, once that has the new recording's names. */
function changesFromOld({ test, cassette }: Candidate, fresh: Cassette): WireChange[] | undefined {
  if (sourceOfCassette(cassette.file) === undefined) return undefined;
  const old = loadCassette(cassette.file, cassette.path);
  const renamer = new Replacer();
  for (const [from, to] of renamings(test, old.facts.seed, fresh.facts.seed, old.facts.place)) renamer.add(from, to);
  const renamed = old.entries.map(({ request, ...rest }): Recorded => {
    const body = Buffer.from(renamer.replace(request.body.toString('latin1')), 'latin1');
    return { ...rest, request: { ...request, url: renamer.replace(request.url), body } };
  });
  return changedWrites(renamed, fresh.entries, trafficRulesOf);
}

function asNondeterministic(failure: Failure, run: TestRun): Failure {
  if (run.interruption.signal.aborted || ['timeout', 'crash'].includes(failure.kind)) return failure;
  const heading =
    'The test passed, but a replay of its recording did not, so no cassette was saved. A value differs from run to run:';
  return { ...failure, kind: 'nondeterministic', message: `${heading}\n${failure.message}` };
}

async function verifyAndSave(run: TestRun, session: Session, done: Attempt, { source }: Upstream): Promise<Verdict> {
  const { candidate, settings } = run;
  const { flavor, version } = await settings.programs.terraform(settings.terraform);
  const generated = Object.keys(done.generated).length > 0 ? done.generated : undefined;
  const text = await cassetteTextOf(session, {
    source,
    terraform: `${flavor} ${version}`,
    providers: done.providers,
    generated,
  });
  const cassette = parseCassette(text);
  const { failure } = await replay(
    { ...run, onActivity: (it) => run.onActivity(`replaying the recording: ${it}`) },
    cassette,
  );
  if (failure) return { failure: asNondeterministic(failure, run) };
  const changes = changesFromOld(candidate, cassette);
  await saveCassette(candidate.cassette.file, candidate.cassette.path, text);
  const [account] = session.accounts;
  const { project } = cassette.facts.place;
  const isSpeltOut = account !== undefined && project !== account.cloud.placeholder.project;
  const notes = isSpeltOut
    ? [`The test spells out ${project}, so the cassette holds it too. Use "project" from the context.`]
    : [];
  return { cassette: { path: candidate.cassette.path, source }, changes, notes };
}

async function runUpstream(run: TestRun, upstream: Upstream): Promise<Verdict> {
  const { test, clouds } = run.candidate;
  const ownText = (seed: string): string =>
    JSON.stringify([
      test.steps(contextFor(seed, SAMPLE_CONTEXT)),
      configStepsOf(test).map((step) => textsOfStep(step, test)),
    ]).replace(/\\[nrt]/g, ' ');
  let step = '';
  const onWait = (wait: string): void => run.onActivity(`${step}: ${wait}`);
  const session = startUpstream(upstream, {
    ...run.settings,
    clouds,
    ownText,
    onWait,
  });
  const onActivity = (activity: string): void => {
    step = activity;
    run.onActivity(activity);
  };
  const done = await attempt({ ...run, test, session, onActivity });
  const verdict =
    done.failure || run.settings.mode === 'live'
      ? { failure: done.failure, notes: done.notes }
      : await verifyAndSave(run, session, done, upstream).catch((error: unknown) => ({ failure: failureOf(error) }));
  return redacted({ ...verdict, upstream: upstream.source }, session);
}

export async function runTest(run: TestRun): Promise<Verdict> {
  if (run.upstream === undefined) return replayFile(run);
  const replayed = run.settings.onlyFailing ? await replayFile(run) : undefined;
  if (replayed && (!replayed.failure || run.interruption.signal.aborted)) {
    return {
      ...replayed,
      notes: replayed.failure ? replayed.notes : ['Its cassette still replays, so it was not recorded.'],
    };
  }
  return runUpstream(run, run.upstream);
}
