// Runs the test files under tap: all but the slowest, or those whose paths start with an argument, such as `runner/checks`.
// tap's own runner would start the slow files last, and load TypeScript into each.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';

const SLOW_FIRST =
  /upstream|secrets|leftovers|chance|false-passes|verdicts|bugs|ways|failures|bundled|exec|pull-request|recording|presubmit\.test/;
/** They would take `npm test` close to five minutes, so `.ci/run` asks for them by name. */
const LEFT_TO_CI = /^runner.(chance|bugs|leftovers|secrets)\./;
const TIMEOUT_SECONDS = 900;

const beginnings = process.argv.slice(2);
const files = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => file.endsWith('.test.js'))
  .filter((file) =>
    beginnings.length === 0 ? !LEFT_TO_CI.test(file) : beginnings.some((beginning) => file.startsWith(beginning)),
  )
  .sort((a, b) => SLOW_FIRST.test(b) - SLOW_FIRST.test(a) || b.localeCompare(a));

if (files.length === 0) t.fail(`no test file starts with ${beginnings.join(' or ')}`);

t.jobs = 4;
t.setTimeout(TIMEOUT_SECONDS * 1000);
for (const file of files) {
  const options = {
    buffered: true,
    timeout: TIMEOUT_SECONDS * 1000,
    env: { ...process.env, TAP_TIMEOUT: String(TIMEOUT_SECONDS) },
  };
  t.spawn(process.execPath, [join(import.meta.dirname, file)], options, `test/${file}`);
}
