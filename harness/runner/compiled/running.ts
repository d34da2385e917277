// The Terraform commands that a compiled test has under way. They are its children, so tfvcr can only look and signal.
import { EventEmitter } from 'node:events';
import { type Janitor, killGroup } from '../../terraform/janitor.ts';

/** False where the process has ended. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export class RunningCommands {
  readonly #janitor: Janitor;
  readonly #byPid = new Map<number, EventEmitter>();

  constructor(janitor: Janitor) {
    this.#janitor = janitor;
  }

  /** terraform-plugin-testing gives each command a process group of its own, which the janitor has to know. */
  add(pid: number): void {
    const command = Object.assign(new EventEmitter(), { pid });
    this.#byPid.set(pid, command);
    this.#janitor.watch(command);
  }

  pids(): number[] {
    for (const [pid, command] of this.#byPid) {
      if (send(pid, 0)) continue;
      this.#byPid.delete(pid);
      command.emit('exit');
    }
    return [...this.#byPid.keys()];
  }

  /** Lets each save its state. The function that it gives kills those of them that are still running. */
  interrupt(): () => void {
    const pids = this.pids();
    for (const pid of pids) send(pid, 'SIGINT');
    return () => this.kill(pids);
  }

  kill(pids = this.pids()): void {
    for (const pid of this.pids().filter((it) => pids.includes(it))) {
      killGroup(pid);
      send(pid, 'SIGKILL');
    }
  }
}
