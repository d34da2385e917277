// Tells from a test's Terraform commands which step it is in, since Go does not say.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Phase } from '../../cassette/cassette.ts';
import { isTerraformFile } from '../../hcl/modules/tree.ts';
import type { TerraformCall } from '../../terraform/shim.ts';

/** The commands that can make a provider send a request. */
const ACTING = ['plan', 'apply', 'refresh', 'import', 'query', 'destroy'];

export const isActing = ({ command }: TerraformCall): boolean => ACTING.includes(command);

/** Each step writes its config anew, even one that is the same. An import does so in a folder of its own. */
const stampOf = (folder: string): string =>
  readdirSync(folder)
    .filter(isTerraformFile)
    .map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`)
    .join();

export class StepCounter {
  readonly #stamps = new Map<string, string>();
  #phase: Phase = 1;

  /** The phase that an acting command starts. Undefined where it goes on with the one before it. */
  startedBy({ command, folder }: TerraformCall): Phase | undefined {
    const isFirst = this.#stamps.size === 0;
    const stamp = stampOf(folder);
    const isNewStep = stamp !== this.#stamps.get(folder) || command === 'refresh';
    this.#stamps.set(folder, stamp);
    if (this.#phase === 'destroy') return undefined;
    if (command === 'destroy') this.#phase = 'destroy';
    else if (isNewStep && !isFirst) this.#phase += 1;
    else return undefined;
    return this.#phase;
  }
}
