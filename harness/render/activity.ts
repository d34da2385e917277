// Shows what the running tests are doing: redrawn in place on a terminal, and as an occasional line in a log.
import { printableLine } from './plain-text.ts';

export interface ActivityDisplay {
  update(test: string, activity: string): void;
  /** Takes the test off the display, and keeps the display out of the way while its result is printed. */
  end(test: string, printResult: () => void): void;
}

const describe = (test: string, activity: string): string => `  … ${printableLine(`${test}: ${activity}`)}`;

/** A running test gets a line in the log at most this often, so a quick replay gets none. */
export const LOG_INTERVAL_MS = 15_000;

export function createLoggedActivity(stream: NodeJS.WriteStream): ActivityDisplay {
  const running = new Map<string, { unlogged?: string; timer: NodeJS.Timeout }>();
  const logNews = (test: string): void => {
    const state = running.get(test);
    if (state?.unlogged === undefined) return;
    stream.write(`${describe(test, state.unlogged)}\n`);
    state.unlogged = undefined;
  };
  return {
    update(test, activity) {
      const timer = running.get(test)?.timer ?? setInterval(logNews, LOG_INTERVAL_MS, test).unref();
      running.set(test, { unlogged: activity, timer });
    },
    end(test, printResult) {
      clearInterval(running.get(test)?.timer);
      running.delete(test);
      printResult();
    },
  };
}

// The cursor rests at the top of the display, so that anything else that is printed overwrites it and is never erased.
const ERASE_BELOW = '\x1b[J';
const withoutWrapping = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;
const cursorUp = (lines: number): string => `\x1b[${lines}A`;

const DEFAULT_ROWS = 24;
/** Room for the display's blank line and its count, and for the last lines printed above it. */
const RESERVED_ROWS = 4;

export function createRedrawnActivity(stream: NodeJS.WriteStream, testCount: number): ActivityDisplay {
  const running = new Map<string, string>();
  let ended = 0;
  const draw = (): void => {
    if (running.size === 0) return;
    const rowsForTests = Math.max(1, (stream.rows || DEFAULT_ROWS) - RESERVED_ROWS);
    const shown = [...running].slice(0, rowsForTests);
    const lines = [
      '',
      ...shown.map(([test, activity]) => describe(test, activity)),
      `  ${ended} of ${testCount} done, ${running.size} running`,
    ];
    stream.write(`${ERASE_BELOW}${withoutWrapping(lines.join('\n'))}\r${cursorUp(lines.length - 1)}`);
  };
  return {
    update(test, activity) {
      running.set(test, activity);
      draw();
    },
    end(test, printResult) {
      running.delete(test);
      ended += 1;
      stream.write(ERASE_BELOW);
      printResult();
      draw();
    },
  };
}
