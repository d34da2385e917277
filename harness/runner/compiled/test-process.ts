// One start of a test binary. It answers the test's Terraform commands, and ends the test when it has to.
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { describePhase, type Phase } from '../../cassette/cassette.ts';
import { flagsToRun, GoReport } from '../../go/compiled/report.ts';
import { failureOf } from '../../model/errors.ts';
import type { Failure } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import type { Session } from '../../session/session.ts';
import { TerraformRejection } from '../../terraform/errors.ts';
import { killGroup, OWN_GROUP } from '../../terraform/janitor.ts';
import { type ShimAnswer, startShim, type TerraformCall } from '../../terraform/shim.ts';
import type { RunSettings } from '../settings.ts';
import { DESTROY_LIMIT_SECONDS, GRACE_MS } from '../time-limit.ts';
import type { Worker } from '../worker.ts';
import { testEnvironment } from './environment.ts';
import { Preparer } from './preparer.ts';
import { RunningCommands } from './running.ts';
import type { SetUp } from './set-up.ts';
import { isActing, StepCounter } from './steps.ts';

/** What a test needs in order to destroy what it has made. */
const CLEANING_UP = ['version', 'show', 'output', 'destroy'];
/** A helper that has granted a role sleeps for minutes, which only a real cloud needs. */
const QUIET_SET_UP_MS = 2000;
const LOOK_EVERY_MS = 200;

export interface Start {
  test: TestCase;
  binary: string;
  /** An empty folder that only this start uses. */
  home: string;
  session: Session;
  settings: RunSettings;
  worker: Worker;
  setUp: SetUp;
  /** Is called when the test has set up, and goes on to Terraform. */
  onSetUp(): void;
  showActivity(activity: string): void;
}

/** Why tfvcr ended the test, with what Go had logged by then. */
export interface Stop {
  failure: Failure;
  loggedBefore: string;
}

export class TestProcess {
  readonly report: GoReport;
  readonly preparer: Preparer;
  stop: Stop | undefined;
  /** Whether the test has come to its first Terraform command. */
  isSetUp = false;
  /** Whether it has run a command that can make a provider send a request. */
  hasActed = false;
  /** Its exit code or signal, unless that is the code 0. */
  badEnding: string | undefined;
  readonly #start: Start;
  readonly #running: RunningCommands;
  readonly #steps = new StepCounter();
  readonly #timers: NodeJS.Timeout[] = [];
  #pid: number | undefined;
  #hasEnded = false;
  #phase: Phase = 1;
  #lastRequestAt = Date.now();
  #lastCommandAt = Date.now();

  constructor(start: Start) {
    const { test, home, session, settings, worker } = start;
    this.#start = start;
    this.report = new GoReport(test.go?.name ?? test.name);
    this.preparer = new Preparer(home, session, settings, worker);
    this.#running = new RunningCommands(worker.janitor);
  }

  /** The reason of `signal` is a TestFailure. */
  async run(signal: AbortSignal): Promise<void> {
    const { home, session, worker } = this.#start;
    const { recorder } = session;
    const [shim] = await Promise.all([
      startShim(join(home, 'shim'), (call) => this.#answer(call)),
      worker.route.ready(),
    ]);
    const interrupt = (): void => this.#interrupt(signal.reason);
    try {
      this.#watchRequests();
      this.#timers.push(setInterval(() => this.#killIfIdle(), LOOK_EVERY_MS));
      const env = await testEnvironment(this.#start, shim.bin, this.preparer.folders.framework);
      const ended = this.#spawn(env);
      signal.addEventListener('abort', interrupt);
      if (signal.aborted) interrupt();
      await ended;
    } finally {
      signal.removeEventListener('abort', interrupt);
      recorder.onFault = undefined;
      this.#hasEnded = true;
      for (const timer of this.#timers) clearTimeout(timer);
      this.preparer.stopOwnCommands();
      await shim.close();
      this.#running.kill();
      await this.preparer.close();
    }
  }

  async #spawn(env: Record<string, string | undefined>): Promise<void> {
    const { test, binary, worker } = this.#start;
    const options = { ...OWN_GROUP, cwd: dirname(test.file), env, extendEnv: false };
    const flags = flagsToRun(test.go?.name ?? test.name);
    const child = execa(binary, flags, { ...options, stdin: 'ignore', buffer: false, reject: false });
    worker.janitor.watch(child);
    this.#pid = child.pid;
    createInterface({ input: child.stdout }).on('line', (line) => this.report.readOutput(line));
    createInterface({ input: child.stderr }).on('line', (line) => this.report.readError(line));
    const { failed, exitCode, signal, code } = await child;
    if (failed) this.badEnding = signal ?? code ?? `exit code ${exitCode}`;
  }

  #watchRequests(): void {
    const { session, worker } = this.#start;
    const { recorder } = session;
    recorder.onFault = () => this.#fail(recorder.fault);
    worker.route.proxy.attach({
      onError: recorder.onError,
      tunnel: recorder.tunnel,
      handle: (request, proxyCertificate) => {
        this.#lastRequestAt = Date.now();
        if (this.#running.pids().length === 0) session.goCode.requests.add(request);
        return recorder.handle(request, proxyCertificate);
      },
    });
  }

  async #answer(call: TerraformCall): Promise<ShimAnswer> {
    const { setUp, onSetUp } = this.#start;
    if (!this.isSetUp && call.command !== 'version') {
      if (setUp.needsRestart) return { refusal: 'tfvcr starts this test again, now that its shared resources exist.' };
      this.isSetUp = true;
      onSetUp();
    }
    try {
      if (isActing(call)) this.#enterStepOf(call);
      const answer = await this.preparer.prepare(call, this.#phase);
      this.#running.add(call.pid);
      if (!this.stop || CLEANING_UP.includes(call.command)) return answer;
    } catch (error) {
      // The test may expect what Terraform says of its modules.
      if (error instanceof TerraformRejection) return { refusal: error.message };
      this.#fail(error);
    }
    return { refusal: 'tfvcr has stopped this test. Its own report says why.' };
  }

  /** Subtests that were not known before may come in any order, so they all share one step. */
  #enterStepOf(call: TerraformCall): void {
    const { session, showActivity } = this.#start;
    const phase = this.report.hasSubtests ? undefined : this.#steps.startedBy(call);
    this.hasActed = true;
    if (phase !== undefined) {
      if (!this.stop) session.recorder.checkPhase();
      this.#phase = phase;
      session.recorder.enter(phase);
    }
    showActivity(describePhase(this.#phase));
  }

  /** Real operations are left to finish, so that the state knows what there is to destroy. */
  #fail(error: unknown): void {
    if (this.stop || this.#hasEnded) return;
    const step = this.#phase === 'destroy' ? undefined : this.#phase;
    const { message, ...failure } = failureOf(error);
    const label = this.isSetUp ? describePhase(this.#phase) : 'before the first step';
    this.stop = { failure: { ...failure, message: `${label}: ${message}`, step }, loggedBefore: this.report.logged };
    this.#lastCommandAt = Date.now();
    if (!this.#start.session.isReal || !this.isSetUp) this.#kill();
    else this.#timers.push(setTimeout(() => this.#kill(), DESTROY_LIMIT_SECONDS.remote * 1000));
  }

  #interrupt(reason: unknown): void {
    this.#fail(reason);
    if (this.#phase === 'destroy') return;
    this.#start.session.recorder.responder.stopWaiting?.();
    this.#timers.push(setTimeout(this.#running.interrupt(), GRACE_MS.remote));
  }

  #killIfIdle(): void {
    const { session, setUp } = this.#start;
    if (this.#running.pids().length > 0) this.#lastCommandAt = Date.now();
    const doesNotCleanUp = this.stop !== undefined && Date.now() - this.#lastCommandAt > GRACE_MS.remote;
    const sleepsInSetUp = !this.isSetUp && Date.now() - this.#lastRequestAt > QUIET_SET_UP_MS;
    if (doesNotCleanUp || (sleepsInSetUp && !session.isReal && setUp.needsRestart)) this.#kill();
  }

  #kill(): void {
    killGroup(this.#pid);
    this.#running.kill();
  }
}
