// A run as TAP version 14.
import { stringify } from 'tap-yaml';
import { type RunListener, sourceOf, type TestResult } from '../model/result.ts';
import { idOf } from '../model/test-id.ts';
import { printable, printableLine, whyNoPass } from './plain-text.ts';
import { describeCounts, describeEvidence, describeWays, nothingRan, totalsOf } from './totals.ts';

export function createTapReporter(out: NodeJS.WritableStream): RunListener {
  let count = 0;
  return {
    runStarted(testCount) {
      out.write(`TAP version 14\n1..${testCount}\n`);
    },
    testProgressed() {},
    testEnded(test) {
      count += 1;
      out.write(`${testPoint(test, count)}\n${diagnostics(test)}\n`);
    },
    runEnded({ tests }) {
      const totals = totalsOf(tests);
      const comments = [describeCounts(totals), ...describeEvidence(totals), ...describeWays(tests).map(printableLine)];
      if (nothingRan(totals)) comments.push('No test ran.');
      out.write(comments.map((comment) => `# ${comment}\n`).join(''));
    },
  };
}

// Unescaped, `# TODO` in a name would make a failure count as a pass. A closing `{` would open a subtest.
const escapeTap = (text: string): string =>
  printableLine(text)
    .replace(/\{\s*$/, '\\u007b')
    .replace(/[\\#]/g, '\\$&');

function testPoint(test: TestResult, number: number): string {
  const point = `${test.status === 'failed' ? 'not ok' : 'ok'} ${number} - ${escapeTap(idOf(test))}`;
  const isShownAsSkip = test.status === 'skipped' || test.status === 'partial';
  return isShownAsSkip ? `${point} # SKIP ${escapeTap(whyNoPass(test))}`.trimEnd() : point;
}

function diagnostics(test: TestResult): string {
  const { status, failure, reason, changes, notes, command, file, durationMs } = test;
  const facts = {
    ...failure,
    partial: status === 'partial' ? reason : undefined,
    source: sourceOf(test),
    go: test.go,
    providers: test.providers,
    changes: failure?.changes ?? changes,
    notes,
    file,
    command,
    duration_ms: durationMs,
  };
  const cleaned: unknown = JSON.parse(JSON.stringify(facts, (_, v) => (typeof v === 'string' ? printable(v) : v)));
  const yaml = stringify(cleaned).replace(/\n$/, '');
  return ['---', ...yaml.split('\n'), '...'].map((line) => `  ${line}`).join('\n');
}
