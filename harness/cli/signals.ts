// Connects the process's signals to a run.
import { describeBug } from '../model/errors.ts';
import { Interruption } from '../runner/interruption.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Ctrl-C reaches both npm and tfvcr, and npm passes its own on. That echo is no second interrupt. */
const ECHO_MS = 150;

export function onSignal(handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of SIGNALS) process.on(signal, handle);
  return () => {
    for (const signal of SIGNALS) process.off(signal, handle);
  };
}

export async function withInterrupts<T>(work: (interruption: Interruption) => Promise<T>): Promise<T> {
  const interruption = new Interruption();
  let firstAt: number | undefined;
  const stopListening = onSignal((signal) => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      console.error(`\n${signal}: stopping the tests and destroying what they made. Interrupt again to stop at once.`);
      interruption.stopTests(signal);
    } else if (performance.now() - firstAt > ECHO_MS) {
      console.error(['\nStopped at once.', ...interruption.abandon()].join('\n'));
      process.exit(1);
    }
  });

  // Neither a closed terminal or pipe nor a bug in some callback may end the process before the destroys have.
  const outputs = [process.stdout, process.stderr];
  const onClosed = (): void => interruption.stopTests('a closed output');
  for (const stream of outputs) stream.on('error', onClosed);
  function onBug(error: unknown): void {
    console.error(`tfvcr: ${describeBug(error)}\nStopping the tests and destroying what they made.`);
    process.exitCode = 1;
    interruption.stopTests('a bug in tfvcr');
  }
  process.on('uncaughtException', onBug);
  try {
    return await work(interruption);
  } finally {
    stopListening();
    for (const stream of outputs) stream.off('error', onClosed);
    process.off('uncaughtException', onBug);
  }
}
