// Runs the test files under tap: all but those that are slow or need Go, the slow ones with `--slow`, or the files whose
// paths start with an argument, such as `with-go`. tap's own runner would start the long files last, and load
// TypeScript into each.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';

/** The files that would take `npm test` past five minutes on two cores. `.ci/run` runs them after it. */
const SLOW =
  /^runner.(chance|bugs|debugging|failed-destroy|kubernetes|leftovers|modules|secrets|ways|upstream|failures)\.|^commands.presubmit.(pull-request|replacements)\.|^cli.(bucket|overrides)\.|^go-vcr.commands\./;
/** The files that need Go. */
const WITH_GO = /^with-go./;
const START_FIRST = /ways|secrets|chance|false-passes|verdicts|bundled|exec|recording|presubmit\.test/;
const TIMEOUT_SECONDS = 900;

const args = process.argv.slice(2);

function isWanted(file) {
  if (args.length === 0) return !SLOW.test(file) && !WITH_GO.test(file);
  if (args.includes('--slow')) return SLOW.test(file);
  return args.some((beginning) => file.startsWith(beginning));
}

const files = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => file.endsWith('.test.js'))
  .filter(isWanted)
  .sort((a, b) => START_FIRST.test(b) - START_FIRST.test(a) || b.localeCompare(a));

if (files.length === 0) t.fail(`no test file starts with ${args.join(' or ')}`);

t.jobs = 4;
t.setTimeout(2 * TIMEOUT_SECONDS * 1000);
for (const file of files) {
  const options = {
    buffered: true,
    timeout: TIMEOUT_SECONDS * 1000,
    env: { ...process.env, TAP_TIMEOUT: String(TIMEOUT_SECONDS) },
  };
  t.spawn(process.execPath, [join(import.meta.dirname, file)], options, `test/${file}`);
}
