// The real terraform runs the Go tests in testdata/, whose names say what terraform-plugin-testing makes of them.
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, runTests } from '../support/cli.js';

const STATUSES = { Passes: 'passed', Hollow: 'partial', Fails: 'failed' };

t.test("a Go test gets Go's verdict", async (t) => {
  const file = join(import.meta.dirname, 'testdata/verdicts_test.go');
  const { tests } = await runTests(makeFolder(t), [file, '--mode', 'live', '--upstream', 'emulator']);
  t.ok(Object.keys(tests).length > 30);
  for (const [name, result] of Object.entries(tests)) {
    t.equal(result.status, STATUSES[/Passes|Hollow|Fails/.exec(name)], name, { result });
    if (result.failure) t.equal(result.failure.kind, 'check', `${name} fails for what it checks`, { result });
  }
  t.match(tests.TestAccHollowMisspeltAttribute.reason, 'inptu: there is no attribute inptu, yet Go passes');
  t.match(tests.TestAccFailsEmptyStep.failure.message, /verdicts_test.go:\d+: Go refuses step 2/);
});
