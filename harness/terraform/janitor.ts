// Sees to it that no child process and no temporary folder outlives a run, even one that is killed.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { IS_WINDOWS } from './install/release.ts';

/**
 * A shell script that outlives tfvcr. Each line of its input lists the process groups that are running. The input ends
 * when tfvcr does, even by SIGKILL. The script then kills the groups of the last line, and removes the folder `$1`.
 */
const WATCHER_SCRIPT = 'while read -r line; do groups=$line; done; for g in $groups; do kill -9 -$g; done; rm -rf "$1"';

/** Children run in groups of their own, so that Ctrl-C reaches only tfvcr, which still needs them for the destroy. */
export const OWN_GROUP = { detached: !IS_WINDOWS, cleanup: false } as const;

export function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(IS_WINDOWS ? pid : -pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
}

function startWatcher(folder: string) {
  if (IS_WINDOWS) return undefined;
  const args = ['-c', WATCHER_SCRIPT, 'tfvcr-janitor', folder];
  return execa('/bin/sh', args, { ...OWN_GROUP, stdio: ['pipe', 'ignore', 'ignore'], reject: false });
}

export class Janitor {
  readonly folder: string;
  readonly #groups = new Set<number>();
  readonly #watcher: ReturnType<typeof startWatcher>;

  /** `folder` is made in `parent`. */
  constructor(parent = tmpdir()) {
    this.folder = realpathSync(mkdtempSync(join(parent, 'tfvcr-')));
    this.#watcher = startWatcher(this.folder);
  }

  /** Kills what is left of the child's group when the child ends, or when the run does. */
  watch(child: { pid?: number; once(event: 'exit', listener: () => void): unknown }): void {
    const { pid } = child;
    if (pid === undefined) return;
    this.#groups.add(pid);
    this.#tellWatcher();
    child.once('exit', () => {
      killGroup(pid);
      this.#groups.delete(pid);
      this.#tellWatcher();
    });
  }

  killAll(): void {
    for (const pid of this.#groups) killGroup(pid);
  }

  cleanUp(): void {
    this.killAll();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async close(): Promise<void> {
    this.cleanUp();
    this.#watcher?.stdin.end();
    await this.#watcher;
  }

  #tellWatcher(): void {
    if (this.#watcher?.stdin.writable) this.#watcher.stdin.write(`${[...this.#groups].join(' ')}\n`);
  }
}
