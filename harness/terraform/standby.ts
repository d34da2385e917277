// Starts the next Terraform commands while the current one runs, since a start takes a quarter of a command's time.
//
// Terraform reads its CLI configuration before it looks at a config or a state. Given a named pipe as that file, it
// waits there until tfvcr opens the pipe's other end. A process that turns out not to be needed is killed as it waits.
import { closeSync, constants, linkSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { isInside } from '../text/paths.ts';
import { type Janitor, killGroup } from './janitor.ts';
import { type Invocation, type Launch, startTerraform, type TerraformProcess } from './process.ts';

const LOOK_EVERY_MS = 2;
/** The commands of one step. */
const MOST_WAITING = 4;
/** About as long as a start takes. Several at once would slow the command that runs. */
const BETWEEN_STARTS_MS = 55;
/** For those that wait, those that run, and those that have just been killed. */
const PIPE_COUNT = 3 * MOST_WAITING;

interface Waiting {
  launch: Launch;
  child: TerraformProcess;
  /** The name under which this process has the pipe. */
  gate: string;
}

/** A command, as far as it differs from the one that runs. */
export type Expected = Pick<Launch, 'args'> & Partial<Pick<Launch, 'cwd'>>;

const keyOf = ({ binary, args, cwd, env }: Launch): string => JSON.stringify([binary, args, cwd, env]);

const hasEnded = ({ exitCode, signalCode, pid }: TerraformProcess): boolean =>
  pid === undefined || exitCode !== null || signalCode !== null;

/** Undefined while nobody reads the pipe. */
function openToWrite(pipe: string): number | undefined {
  try {
    return openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
}

/** False where the process has ended without waiting. */
async function letThrough({ child, gate }: Waiting): Promise<boolean> {
  while (!hasEnded(child)) {
    const descriptor = openToWrite(gate);
    if (descriptor === undefined) {
      await sleep(LOOK_EVERY_MS);
      continue;
    }
    // Terraform may open the file again.
    writeFileSync(`${gate}.empty`, '');
    renameSync(`${gate}.empty`, gate);
    closeSync(descriptor);
    return true;
  }
  return false;
}

/** One for each worker, which uses one Terraform. */
export class Standby {
  /** The commands that will likely come next, in order. */
  expected: Expected[] = [];
  /** Opening a pipe lets all its readers through, so each serves one process until that has ended. */
  readonly #freePipes: string[];
  readonly #janitor: Janitor;
  #probe: Promise<void> | undefined;
  #isWorking = false;
  #runningCount = 0;
  readonly #waiting = new Map<string, Waiting>();

  constructor(folder: string, janitor: Janitor) {
    this.#freePipes = Array.from({ length: PIPE_COUNT }, (_, index) => join(folder, `pipe-${index}`));
    this.#janitor = janitor;
  }

  /** Runs a command, with the process that waits for it if there is one, and meanwhile starts those that are expected next. */
  async around<T>(launch: Launch, run: (started: Invocation['started']) => Promise<T>): Promise<T> {
    this.expected.splice(0, this.expected.findIndex(({ args }) => args.join() === launch.args.join()) + 1);
    const ending = new AbortController();
    let preparing: Promise<void> | undefined;
    this.#runningCount += 1;
    try {
      return await run(async () => {
        const taken = await this.#take(launch);
        preparing = setImmediate().then(() => this.#prepareBeside(launch, ending.signal));
        return taken;
      });
    } finally {
      this.#runningCount -= 1;
      ending.abort();
      await preparing;
    }
  }

  /** Dismisses the processes that wait in a folder or below it, so that the folder can be removed. */
  async dismissInside(folder: string): Promise<void> {
    this.expected = [];
    await this.#dismissWhere(({ cwd }) => isInside(cwd, folder));
  }

  /** The process that waits for just this command, now on its way. Undefined where there is none. */
  async #take(launch: Launch): Promise<{ child: TerraformProcess } | undefined> {
    const waiting = this.#waiting.get(keyOf(launch));
    this.#waiting.delete(keyOf(launch));
    return waiting && (await letThrough(waiting)) ? waiting : undefined;
  }

  #launchesAfter(running: Launch): Launch[] {
    return this.expected.slice(0, MOST_WAITING).map((it) => ({ ...running, ...it }));
  }

  /** Starts the expected commands one by one, until the running one has ended. Any other that waits is dismissed. */
  async #prepareBeside(running: Launch, ended: AbortSignal): Promise<void> {
    if (this.expected.length > 0) this.#probe ??= this.#tryOut(running);
    await this.#probe;
    if (!this.#isWorking) return;
    const wanted = new Set(this.#launchesAfter(running).map(keyOf));
    await this.#dismissWhere((launch) => !wanted.has(keyOf(launch)));
    do {
      // Two commands at once leave no core idle, so then only the very next is started.
      const due = this.#launchesAfter(running).slice(0, this.#runningCount > 1 ? 1 : MOST_WAITING);
      const missing = due.find((launch) => !this.#waiting.has(keyOf(launch)));
      const started = missing && this.#start(missing);
      if (started === undefined) return;
      this.#waiting.set(keyOf(started.launch), started);
      await sleep(BETWEEN_STARTS_MS, undefined, { signal: ended }).catch(() => {});
    } while (!ended.aborted);
  }

  async #dismissWhere(isNeedless: (launch: Launch) => boolean): Promise<void> {
    const needless = [...this.#waiting.values()].filter(({ launch }) => isNeedless(launch));
    for (const { launch, child } of needless) {
      this.#waiting.delete(keyOf(launch));
      if (!hasEnded(child)) killGroup(child.pid);
    }
    await Promise.all(needless.map(({ child }) => child));
  }

  /** A wrapper around Terraform may not wait, and would then apply too early. Windows has no such pipes. */
  async #tryOut(launch: Launch): Promise<void> {
    const { failed } = await execa('mkfifo', this.#freePipes, { reject: false });
    if (failed) return;
    const probe = this.#start({ ...launch, args: ['version'] });
    this.#isWorking = probe !== undefined && (await letThrough(probe)) && (await probe.child).exitCode === 0;
  }

  #start(launch: Launch): Waiting | undefined {
    const pipe = this.#freePipes.pop();
    if (pipe === undefined) return undefined;
    const gate = `${pipe}.tfrc`;
    linkSync(pipe, gate);
    const child = startTerraform({ ...launch, env: { ...launch.env, TF_CLI_CONFIG_FILE: gate } }, this.#janitor);
    child.once('exit', () => {
      rmSync(gate, { force: true });
      this.#freePipes.push(pipe);
    });
    return { launch, child, gate };
  }
}
