// All tests, the failures first, under a filter by name and status.
import { needsRecording, type TestResult, type TestStatus } from '../../model/result.ts';
import { compareTests } from '../../model/test-id.ts';
import { type Content, html } from './markup.ts';
import { STATUS_WORDS, testEntry } from './test.ts';

const ORDER: TestStatus[] = ['failed', 'partial', 'passed', 'skipped'];
/** The timelines of this many tests are plain HTML, so that they show even where scripts do not run. */
const UNPACKED_TESTS = 20;

/** Among the failures, those that recording cannot mend come first. */
const byUrgency = (a: TestResult, b: TestResult): number =>
  ORDER.indexOf(a.status) - ORDER.indexOf(b.status) ||
  Number(needsRecording(a)) - Number(needsRecording(b)) ||
  compareTests(a, b);

export function testList(tests: readonly TestResult[]): Content {
  if (tests.length === 0) return undefined;
  const boxes = ORDER.filter((status) => tests.some((test) => test.status === status)).map(
    (status) => html`<label><input type="checkbox" value="${status}" checked> ${STATUS_WORDS[status]}</label>`,
  );
  return html`<section id="tests">
    <h2>Tests</h2>
    <div id="filter" hidden>
      <input type="search" placeholder="Filter by name" aria-label="Filter by name">${boxes}<output></output>
    </div>
    ${tests.toSorted(byUrgency).map((test, at) => testEntry(test, at >= UNPACKED_TESTS))}
  </section>`;
}
