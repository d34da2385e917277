// How many tests run at a time. A test that waits out a pause needs no core, so another may start beside it.
import { cpus } from 'node:os';

/** Most commands take a fraction of this. A test that has started none for so long is waiting. */
const QUIET_MS = 2000;
const LOOK_EVERY_MS = 500;
/** A lane takes up to 300 MB, so the extra ones together stay under 2 GB. */
const MOST_EXTRA_LANES = 6;
const LEAST_FREE_BYTES = 2 ** 30;
const LEAST_IDLE_CORES = 0.5;

export interface Lane {
  readonly number: number;
  /** The lane's work sets this for each test: how long that has started no command. */
  quietMs(): number;
  /** Whether the lane may take another test. */
  mayGoOn(): boolean;
}

export interface LanePlan {
  /** How many tests may be busy at a time. */
  count: number;
  /** Whether further tests may start while some wait. */
  mayAdd: boolean;
  /** How many tests have yet to start. */
  waiting(): number;
}

const idleMs = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0);

/** Gives a function that tells how many cores were idle since it was last called. */
function idleMeter(): () => number {
  let last = { idle: idleMs(), at: performance.now() };
  return () => {
    const now = { idle: idleMs(), at: performance.now() };
    const cores = (now.idle - last.idle) / (now.at - last.at);
    last = now;
    return cores;
  };
}

/** Does `work` in each lane until all have ended. Gives the errors that ended any. */
export async function inLanes(
  { count, mayAdd, waiting }: LanePlan,
  work: (lane: Lane) => Promise<void>,
): Promise<unknown[]> {
  const open = new Map<Lane, Promise<unknown>>();
  const errors: unknown[] = [];
  let opened = 0;
  const busyBeside = (own?: Lane): number =>
    [...open.keys()].filter((it) => it !== own && it.quietMs() < QUIET_MS).length;

  function openLane(): void {
    const isExtra = opened >= count;
    const lane: Lane = { number: opened, quietMs: () => 0, mayGoOn: () => !isExtra || busyBeside(lane) < count };
    opened += 1;
    const ended = work(lane).catch((error: unknown) => errors.push(error));
    open.set(
      lane,
      ended.then(() => open.delete(lane)),
    );
  }

  const idleCores = idleMeter();
  function addIfIdle(): void {
    // A command is slow on a machine that is overloaded, too.
    const hasCore = idleCores() >= LEAST_IDLE_CORES && busyBeside() < count;
    const hasMemory = open.size < count + MOST_EXTRA_LANES && process.availableMemory() >= LEAST_FREE_BYTES;
    if (waiting() > 0 && hasCore && hasMemory) openLane();
  }

  const firstCount = Math.min(count, waiting());
  while (opened < firstCount) openLane();
  const timer = mayAdd ? setInterval(addIfIdle, LOOK_EVERY_MS) : undefined;
  while (open.size > 0) await Promise.all(open.values());
  clearInterval(timer);
  return errors;
}
