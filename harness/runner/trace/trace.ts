// Follows one test or `exec` through its sessions, and gives what helps to debug it. All that leaves here is scrubbed.
import { appendFileSync } from 'node:fs';
import { isBug, messageOf } from '../../model/errors.ts';
import { describeRequest } from '../../model/exchange.ts';
import type { Failure, TestResult, TimedStep } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import { idOf, type TestId } from '../../model/test-id.ts';
import type { Purpose } from '../../session/body.ts';
import type { Outcome } from '../../session/outcome.ts';
import type { Session } from '../../session/session.ts';
import { takeLog } from '../../terraform/log.ts';
import { unlessEmpty } from '../../text/list.ts';
import { shellCommand } from '../../text/shell.ts';
import type { RunSettings } from '../settings.ts';
import { filesOf, folderOf, removeFolders, writeFolder } from './folder.ts';
import { located } from './locate.ts';
import { causesOfSlowness, requestsOf, stepsOf, type TimedSession } from './timeline.ts';

export interface TracedOutcome extends Outcome {
  traced: Pick<TestResult, 'steps' | 'requests' | 'requestsLeftOut' | 'whySlow' | 'folder' | 'durationMs'>;
}

export class Trace {
  readonly #test: TestCase | TestId;
  readonly #settings: RunSettings;
  readonly #workerFolder: string;
  readonly #say: (line: string) => void;
  readonly #startedAt = Date.now();
  /** The run that the result is about. */
  #main: TimedSession | undefined;
  /** The same, or the last replay that verified its recording. */
  #last: TimedSession | undefined;
  /** What TF_LOG gave in the last session. */
  #log = '';
  #notes = new Set<string>();

  /** `say` gets a line for each command and request, with --verbose. */
  constructor(test: TestCase | TestId, settings: RunSettings, workerFolder: string, say: (line: string) => void) {
    this.#test = test;
    this.#settings = settings;
    this.#workerFolder = workerFolder;
    this.#say = say;
  }

  /** For how long no Terraform command has started. */
  get quietMs(): number {
    const last = this.#last;
    if (last === undefined || last.endedAt !== undefined) return 0;
    return Date.now() - (last.session.journal.commands.at(-1) ?? last).startedAt;
  }

  async follow<T>(session: Session, purpose: Purpose, run: () => Promise<T>): Promise<T> {
    const timed: TimedSession = { session, startedAt: Date.now() };
    this.#last = timed;
    if (purpose !== 'verify' || this.#main === undefined) this.#main = timed;
    if (this.#settings.isVerbose) this.#listenTo(session);
    try {
      return await run();
    } finally {
      timed.endedAt = Date.now();
      this.#noteIfRefused('Its log could not be written', () => this.#passOnLog());
    }
  }

  /** Leaves the test's folder, where there is to be one. */
  finish(given: Outcome): TracedOutcome {
    const durationMs = Date.now() - this.#startedAt;
    const [main, last] = [this.#main, this.#last];
    const { root, keepsFilesOf } = this.#settings;
    let { failure } = given;
    let folder: string | undefined;
    this.#noteIfRefused('Its files could not be kept', () => {
      if (keepsFilesOf === 'none') return;
      removeFolders(this.#test, root);
      if (last === undefined || failure?.kind === 'missing-cassette' || given.wasInterrupted) return;
      const { snapshot } = last.session.journal;
      if (failure && 'file' in this.#test) failure = located(failure, this.#test, snapshot, root, this.#redact);
      folder = this.#leaveFolder(failure ? last : (main ?? last), failure);
    });
    const timeline = main && {
      steps: [...stepsOf(main, this.#startedAt), ...this.#verifyingAfter(main)],
      ...requestsOf(main, this.#startedAt, this.#redact),
      whySlow: unlessEmpty(causesOfSlowness(main).map(this.#redact)),
    };
    const notes = [...(given.notes ?? []), ...this.#notes];
    return { ...given, failure, notes, traced: { durationMs, ...timeline, folder } };
  }

  /** A verifying replay may know a secret that the recording did not have, and the other way round. */
  readonly #redact = (text: string): string => {
    const sessions = new Set([this.#last, this.#main]);
    return [...sessions].reduce((rest, it) => it?.session.recorder.scrubber.redact(rest) ?? rest, text);
  };

  #listenTo({ journal, recorder, unrecorded }: Session): void {
    journal.onCommand = ({ args }) => this.#say(this.#redact(`  ${shellCommand(['terraform', ...args])}`));
    for (const each of unrecorded ? [recorder, unrecorded] : [recorder]) {
      each.onAnswer = ({ request, response }) =>
        this.#say(this.#redact(`    ${describeRequest(request)} → ${response?.status}`));
    }
  }

  /** Only once a session has ended are all its secrets known. */
  #passOnLog(): void {
    this.#log = this.#redact(takeLog(this.#workerFolder));
    if (this.#log === '') return;
    const text = `=== ${idOf(this.#test)}\n${this.#log}`;
    const { logPath } = this.#settings;
    if (logPath) appendFileSync(logPath, text);
    else process.stderr.write(text);
  }

  #verifyingAfter(main: TimedSession): TimedStep[] {
    const { endedAt: from = 0 } = main;
    const { endedAt: to = 0 } = this.#last ?? main;
    return to > from ? [{ name: 'verify', startMs: from - this.#startedAt, durationMs: to - from }] : [];
  }

  #leaveFolder({ session }: TimedSession, failure: Failure | undefined): string | undefined {
    if (!failure && this.#settings.keepsFilesOf !== 'all') return undefined;
    const files = filesOf(session, this.#redact);
    files.set('terraform.log', this.#log);
    files.set('failure.txt', failure?.message ?? '');
    const folder = folderOf(this.#test, failure ? 'failed' : 'passed');
    writeFolder(folder, files, this.#settings.root);
    return folder;
  }

  /** A folder that cannot be written to changes no verdict. */
  #noteIfRefused(subject: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (isBug(error)) throw error;
      this.#notes.add(`${subject}: ${messageOf(error)}`);
    }
  }
}
