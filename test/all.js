// Runs every test file under tap. Its own runner would start the slow files last, and load TypeScript into each.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';

const SLOW_FIRST =
  /upstream|false-passes|verdicts|bugs|ways|failures|bundled|exec|pull-request|recording|presubmit\.test/;
const TIMEOUT_SECONDS = 900;

const files = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => file.endsWith('.test.js'))
  .sort((a, b) => SLOW_FIRST.test(b) - SLOW_FIRST.test(a) || b.localeCompare(a));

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
