// Starts the next Terraform command while the current one runs, since a start takes a quarter of a command's time.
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
/** The two plans after an apply run at the same time. */
const MOST_WAITING = 2;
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
  readonly #waiting = new Map<string, Waiting>();

  constructor(folder: string, janitor: Janitor) {
    this.#freePipes = Array.from({ length: PIPE_COUNT }, (_, index) => join(folder, `pipe-${index}`));
    this.#janitor = janitor;
  }

  /** Runs a command, with the process that waits for it if there is one, and meanwhile starts those that are expected next. */
  async around<T>(launch: Launch, run: (started: Invocation['started']) => Promise<T>): Promise<T> {
    this.expected.splice(0, this.expected.findIndex(({ args }) => args.join() === launch.args.join()) + 1);
    const next = (): Launch[] => this.expected.slice(0, MOST_WAITING).map((it) => ({ ...launch, ...it }));
    let preparing: Promise<void> | undefined;
    try {
      return await run(async () => {
        const taken = await this.#take(launch);
        preparing = setImmediate().then(() => this.#prepare(next()));
        return taken;
      });
    } finally {
      await preparing;
    }
  }

  /** Dismisses the processes that wait in a folder or below it, so that the folder can be removed. */
  async dismissInside(folder: string): Promise<void> {
    this.expected = [];
    const launches = [...this.#waiting.values()].map(({ launch }) => launch);
    await this.#prepare(launches.filter(({ cwd }) => !isInside(cwd, folder)));
  }

  /** The process that waits for just this command, now on its way. Undefined where there is none. */
  async #take(launch: Launch): Promise<{ child: TerraformProcess } | undefined> {
    const waiting = this.#waiting.get(keyOf(launch));
    this.#waiting.delete(keyOf(launch));
    return waiting && (await letThrough(waiting)) ? waiting : undefined;
  }

  /** Any process that waits for another command is dismissed. */
  async #prepare(launches: readonly Launch[]): Promise<void> {
    if (launches[0]) this.#probe ??= this.#tryOut(launches[0]);
    await this.#probe;
    const wanted = new Map(this.#isWorking ? launches.map((launch) => [keyOf(launch), launch]) : []);
    const needless = [...this.#waiting].filter(([key]) => !wanted.has(key));
    for (const [key, { child }] of needless) {
      this.#waiting.delete(key);
      if (!hasEnded(child)) killGroup(child.pid);
    }
    for (const [key, launch] of wanted) {
      const waiting = this.#waiting.get(key) ?? this.#start(launch);
      if (waiting) this.#waiting.set(key, waiting);
    }
    await Promise.all(needless.map(([, { child }]) => child));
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
