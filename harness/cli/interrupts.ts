// Connects the process's signals to a run.
import { Interruption } from '../runner/interruption.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Ctrl-C reaches both npm and tfvcr, and npm passes its own on. That echo is no second interrupt. */
const ECHO_MS = 150;

export async function withInterrupts<T>(work: (interruption: Interruption) => Promise<T>): Promise<T> {
  const interruption = new Interruption();
  let firstAt: number | undefined;

  function onSignal(signal: string): void {
    if (firstAt === undefined) {
      firstAt = performance.now();
      console.error(`\n${signal}: stopping the tests and destroying what they made. Interrupt again to stop at once.`);
      interruption.stopTests(signal);
    } else if (performance.now() - firstAt > ECHO_MS) {
      console.error(['\nStopped at once.', ...interruption.abandon()].join('\n'));
      process.exit(1);
    }
  }
  // A closed terminal or pipe must not end the process before the destroys have.
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', () => interruption.stopTests('a closed output'));
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await work(interruption);
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
