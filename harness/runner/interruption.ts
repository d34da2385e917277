// What an interrupt does to a run: the first ends the tests and lets them destroy, the second ends the process.
import { TestFailure } from '../model/errors.ts';
import type { Janitor } from '../terraform/janitor.ts';

export class Interruption {
  readonly #controller = new AbortController();
  readonly #unfinished = new Set<() => string[]>();
  /** That of the run in progress. */
  janitor: Janitor | undefined;

  /** Its reason is a TestFailure. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Until the returned function is called, a test may hold real resources. `advise` says how to destroy them. */
  track(advise: () => string[]): () => void {
    this.#unfinished.add(advise);
    return () => this.#unfinished.delete(advise);
  }

  stopTests(cause: string): void {
    this.#controller.abort(new TestFailure('terraform', `interrupted by ${cause}`));
  }

  /** Kills every child at once. Gives what the user has to do to finish each destroy. */
  abandon(): string[] {
    this.janitor?.killAll();
    const advice = [...this.#unfinished].flatMap((advise) => advise());
    this.janitor?.cleanUp();
    return advice;
  }
}
