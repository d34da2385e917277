// The folders in which a compiled test runs Terraform, and the states in them.
import { existsSync, linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { managedInstances, readState, STATE_FILE } from '../../terraform/state.ts';

/** A state that still lists resources. */
export interface FullState {
  /** It has the config too. */
  folder: string;
  isUsers: boolean;
  instances: ReturnType<typeof managedInstances>;
}

export class Folders {
  /** For TF_ACC_TEMP_DIR: terraform-plugin-testing makes its folders in this one. */
  readonly framework: string;
  readonly #home: string;
  /** The folder of each TestCase, with tfvcr's copy of it. The last is the current one. */
  readonly #copies = new Map<string, string>();
  /** Such as the examples that Terratest runs in, with whether each had a state before the test. */
  readonly #users = new Map<string, boolean>();

  constructor(home: string) {
    this.#home = home;
    this.framework = join(home, 'work');
    mkdirSync(this.framework);
  }

  isUsers(folder: string): boolean {
    return !folder.startsWith(this.framework + sep);
  }

  /** An import step has a folder of its own, beside that of its TestCase. */
  isOfImport(folder: string): boolean {
    const current = [...this.#copies.keys()].at(-1);
    return !this.isUsers(folder) && current !== undefined && current !== folder && existsSync(current);
  }

  /** Before each command. The framework removes its folder even after a failed destroy, so the files get a second name. */
  visit(folder: string): void {
    if (this.isUsers(folder)) {
      if (!this.#users.has(folder)) this.#users.set(folder, existsSync(join(folder, STATE_FILE)));
      return;
    }
    if (this.isOfImport(folder)) return;
    const copy = this.#copies.get(folder) ?? join(this.#home, `case-${this.#copies.size + 1}`);
    this.#copies.set(folder, copy);
    rmSync(copy, { recursive: true, force: true });
    mkdirSync(copy);
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    for (const { name } of files) linkSync(join(folder, name), join(copy, name));
  }

  fullStates(): FullState[] {
    const ofCases = [...this.#copies].map(([folder, copy]) => (existsSync(folder) ? folder : copy));
    return [...ofCases, ...this.#users.keys()]
      .map((folder) => ({
        folder,
        isUsers: this.#users.has(folder),
        instances: managedInstances(readState(join(folder, STATE_FILE))),
      }))
      .filter(({ instances }) => instances.length > 0);
  }

  /** After a run that made nothing real. Its state would mislead the next run in the same folder. */
  removeNewStates(): void {
    const files = [STATE_FILE, `${STATE_FILE}.backup`, `.${STATE_FILE}.lock.info`];
    for (const [folder, hadState] of this.#users) {
      if (!hadState) for (const name of files) rmSync(join(folder, name), { force: true });
    }
  }
}
