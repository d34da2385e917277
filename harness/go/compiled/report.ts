// Reads what a test binary prints of one test: Go's verdict, and the lines that the test logged.
import { escapeRegExp } from '../../text/regexp.ts';

/** With `-test.v=test2json`, Go's own lines start with this byte, so that a test's output cannot pass for them. */
const MARK = '\u0016';
const RESULT = /^\s*--- (PASS|FAIL|SKIP): (.+) \([\d.]+s\)$/;
const PANIC = /^(panic|fatal error): /;
const MOST_LOGGED_LINES = 80;
const MOST_PANIC_LINES = 40;
const MOST_OTHER_LINES = 10;

export type GoVerdict = 'PASS' | 'FAIL' | 'SKIP';

/** The flags that run one test or subtest, and nothing beside it. */
export const flagsToRun = (name: string): string[] => [
  `-test.run=${name
    .split('/')
    .map((part) => `^${escapeRegExp(part)}$`)
    .join('/')}`,
  '-test.v=test2json',
  '-test.fullpath',
  '-test.parallel=1',
];

function keepLast(lines: string[], line: string, most: number): void {
  lines.push(line);
  if (lines.length > most) lines.shift();
}

export class GoReport {
  /** Of the test, its parents and its subtests, by name. */
  readonly verdicts = new Map<string, GoVerdict>();
  /** Whether the test has started subtests of its own. */
  hasSubtests = false;
  readonly #name: string;
  readonly #logged: string[] = [];
  readonly #panic: string[] = [];
  readonly #lastErrorLines: string[] = [];

  constructor(name: string) {
    this.#name = name;
  }

  /** Undefined where the test did not run, or did not come to its end. */
  get verdict(): GoVerdict | undefined {
    return this.verdicts.get(this.#name);
  }

  /** What `t.Log`, `t.Error` and `t.Skip` wrote, each with its file and line. */
  get logged(): string {
    return this.#logged.join('\n').trimEnd();
  }

  get panic(): string {
    return this.#panic.join('\n').trimEnd();
  }

  /** For a process that ended with no other word. */
  get lastErrorLines(): string {
    return this.#lastErrorLines.join('\n').trimEnd();
  }

  readOutput(line: string): void {
    const [printed = '', own] = line.split(MARK);
    if (printed.startsWith('    ')) keepLast(this.#logged, printed.slice(4), MOST_LOGGED_LINES);
    if (own === undefined) return;
    const [, verdict, name] = RESULT.exec(own) ?? [];
    if (name !== undefined) this.verdicts.set(name, verdict as GoVerdict);
    if (own.startsWith(`=== RUN   ${this.#name}/`)) this.hasSubtests = true;
  }

  /** All but a panic is the provider's log. */
  readError(line: string): void {
    const isOfPanic = this.#panic.length > 0 || PANIC.test(line);
    if (!isOfPanic) keepLast(this.#lastErrorLines, line, MOST_OTHER_LINES);
    else if (this.#panic.length < MOST_PANIC_LINES) this.#panic.push(line);
  }
}
