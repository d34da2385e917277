// Starts the next Terraform command while the current one runs, since a start takes a quarter of a command's time.
//
// Terraform reads its CLI configuration before it looks at a config or a state. Given a named pipe as that file, it
// waits there until tfvcr opens the pipe's other end. A process that turns out not to be needed is killed as it waits.
import { closeSync, constants, linkSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { type Janitor, killGroup } from './janitor.ts';
import { type Launch, startTerraform, type TerraformProcess } from './process.ts';

const LOOK_EVERY_MS = 2;

interface Waiting {
  key: string;
  child: TerraformProcess;
  /** The name under which this process has the pipe. */
  gate: string;
}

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
  readonly #pipe: string;
  readonly #janitor: Janitor;
  #probe: Promise<void> | undefined;
  #isWorking = false;
  #waiting: Waiting | undefined;
  #gateCount = 0;

  constructor(folder: string, janitor: Janitor) {
    this.#pipe = join(folder, 'gate');
    this.#janitor = janitor;
  }

  /** The process that waits for just this command, now on its way. Undefined where there is none. */
  async take(launch: Launch): Promise<{ child: TerraformProcess } | undefined> {
    const waiting = this.#waiting;
    if (waiting?.key !== keyOf(launch)) return undefined;
    this.#waiting = undefined;
    return (await letThrough(waiting)) ? waiting : undefined;
  }

  async prepare(launch: Launch): Promise<void> {
    this.#probe ??= this.#tryOut(launch);
    await this.#probe;
    if (!this.#isWorking || this.#waiting?.key === keyOf(launch)) return;
    await this.dismiss();
    this.#waiting = this.#start(launch);
  }

  async dismiss(): Promise<void> {
    const child = this.#waiting?.child;
    this.#waiting = undefined;
    if (child && !hasEnded(child)) killGroup(child.pid);
    await child;
  }

  /** A wrapper around Terraform may not wait, and would then apply too early. Windows has no such pipes. */
  async #tryOut(launch: Launch): Promise<void> {
    const { failed } = await execa('mkfifo', [this.#pipe], { reject: false });
    if (failed) return;
    const probe = this.#start({ ...launch, args: ['version'] });
    const hasWaited = await letThrough(probe);
    this.#isWorking = hasWaited && (await probe.child).exitCode === 0;
  }

  #start(launch: Launch): Waiting {
    this.#gateCount += 1;
    const gate = `${this.#pipe}-${this.#gateCount}`;
    linkSync(this.#pipe, gate);
    const child = startTerraform({ ...launch, env: { ...launch.env, TF_CLI_CONFIG_FILE: gate } }, this.#janitor);
    child.once('exit', () => rmSync(gate, { force: true }));
    return { key: keyOf(launch), child, gate };
  }
}
