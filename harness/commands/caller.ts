// What a command is given of the process that runs it. cli/ makes it.
import type { Environment } from '../model/environment.ts';
import type { Interruption } from '../runner/interruption.ts';

export interface Caller {
  /** The working folder, which is the project's. */
  root: string;
  /** With what `.env` adds. */
  env: Environment;
  /** While `work` runs, a first signal stops its tests and a second one ends the process. */
  withInterrupts<T>(work: (interruption: Interruption) => Promise<T>): Promise<T>;
  /** Until the returned function is called, a signal goes to `handle` and does not end the process. */
  onSignal(handle: (signal: NodeJS.Signals) => void): () => void;
}
