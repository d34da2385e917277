// What an interrupt does to a run: the first ends the tests and lets them destroy, the second ends the process.
import { TestFailure } from '../model/errors.ts';
import type { Janitor } from '../terraform/janitor.ts';
import { keepState } from './teardown.ts';
import type { Workspace } from './workspace.ts';

export class Interruption {
  readonly #controller = new AbortController();
  readonly #unfinished = new Set<readonly Workspace[]>();
  janitor: Janitor | undefined;

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Until the returned function is called, these may hold real resources. */
  track(workspaces: readonly Workspace[]): () => void {
    this.#unfinished.add(workspaces);
    return () => this.#unfinished.delete(workspaces);
  }

  stopTests(cause: string): void {
    this.#controller.abort(new TestFailure('terraform', `interrupted by ${cause}`));
  }

  /** Kills every child at once. Gives what the user has to do to finish each destroy. */
  abandon(): string[] {
    this.janitor?.killAll();
    const advice = [...this.#unfinished]
      .flat()
      .map((workspace) => `${workspace.options.test.name} was not destroyed. ${keepState(workspace)}`);
    this.janitor?.cleanUp();
    return advice;
  }
}
