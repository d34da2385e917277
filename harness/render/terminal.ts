// The summary of a run for people: a line for each pass, and all that is known of each failure.
import type { Environment } from '../model/environment.ts';
import { hasPassed, type Mode, type RunListener, sourceOf, type TestResult, type TestStatus } from '../model/result.ts';
import { idOf } from '../model/test-id.ts';
import { counted } from '../text/markdown.ts';
import { createLoggedActivity, createRedrawnActivity } from './activity.ts';
import { printable, printableLine, remarksOn } from './plain-text.ts';
import { describeCounts, describeEvidence, describeWays, nothingRan, type Totals, totalsOf } from './totals.ts';

const COLOURS = { red: 31, green: 32, yellow: 33, grey: 90 };
type Colour = keyof typeof COLOURS;
type Paint = (colour: Colour, text: string) => string;

const LABELS: Record<TestStatus, [string, Colour]> = {
  passed: ['PASS', 'green'],
  partial: ['PART', 'yellow'],
  failed: ['FAIL', 'red'],
  skipped: ['SKIP', 'yellow'],
};
const VERBS: Record<Mode, string> = { replay: 'Replaying', record: 'Recording', live: 'Running live' };
const SOURCES = { cloud: '', emulator: 'emulator', custom: 'custom upstream', imported: 'imported traffic' };

export function createTerminalReporter(
  out: NodeJS.WriteStream,
  progress: NodeJS.WriteStream,
  env: Environment,
): RunListener {
  const isTerminal = (stream: NodeJS.WriteStream): boolean => stream.isTTY && env.TERM !== 'dumb';
  const coloured = !env.NO_COLOR && (env.FORCE_COLOR ? !/^(0|false)$/.test(env.FORCE_COLOR) : isTerminal(out));
  const paint: Paint = (colour, text) => (coloured ? `\x1b[${COLOURS[colour]}m${text}\x1b[39m` : text);
  let display = createLoggedActivity(progress);
  return {
    runStarted(testCount, mode) {
      progress.write(`${VERBS[mode]}: ${counted(testCount, 'test')}\n`);
      if (isTerminal(progress)) display = createRedrawnActivity(progress, testCount);
    },
    testProgressed: (test, activity) => display.update(idOf(test), activity),
    testEnded: (test) => display.end(idOf(test), () => out.write(describeTest(test, paint))),
    runEnded({ tests }) {
      out.write(describeRun(tests, paint));
    },
  };
}

function describeTest(test: TestResult, paint: Paint): string {
  const [label, colour] = LABELS[test.status];
  const facts = [
    test.failure?.kind,
    test.status !== 'skipped' && `${(test.durationMs / 1000).toFixed(1)} s`,
    hasPassed(test) && SOURCES[sourceOf(test) ?? 'cloud'],
    test.go,
    test.manual && 'manual-only',
  ].filter(Boolean);
  const heading = [paint(colour, label), printableLine(idOf(test))];
  if (facts.length > 0) heading.push(paint('grey', `(${facts.join(', ')})`));
  const details = [test.failure?.message, test.reason, ...remarksOn(test)]
    .flatMap((text) => (text ? printable(text).trimEnd().split('\n') : []))
    .map((line) => `     ${line}`.trimEnd());
  return `${[heading.join(' '), ...details].join('\n')}\n`;
}

function colourOfRun(totals: Totals): Colour {
  if (totals.failed > 0) return 'red';
  return totals.partial > 0 || nothingRan(totals) ? 'yellow' : 'green';
}

function describeRun(tests: TestResult[], paint: Paint): string {
  const totals = totalsOf(tests);
  const lines = [
    paint(colourOfRun(totals), `${counted(totals.total, 'test')}: ${describeCounts(totals)}`),
    ...tests.flatMap((test) => (test.failure ? `  ${printableLine(idOf(test))} (${test.failure.kind})` : [])),
    ...describeEvidence(totals),
    ...describeWays(tests).map(printableLine),
  ];
  if (nothingRan(totals)) lines.push(paint('yellow', 'No test ran, so this run shows nothing.'));
  return `\n${lines.join('\n')}\n`;
}
