// Each check and each replay rule, shown failing with the real terraform and provider.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { configForImport } from '../../dist/runner/providers.js';
import { makeFolder, runTests } from '../support/cli.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';

const EMULATOR = ['--upstream', 'emulator'];

t.test('a replay fails when the test has changed', async (t) => {
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      field: "[{ config: pool(c, 'a', 'disk_size_gb = ' + (changed ? 60 : 50)) }]",
      hidden:
        "[{ config: cluster(c, 'a', changed ? 'description = \"x\"' : ''), expectError: changed ? /./ : undefined }]",
      removed: "[{ config: changed ? cluster(c, 'a') : pool(c, 'a') }]",
      noRequests:
        "[{ config: pool(c, 'a', 'linux_node_config { cgroup_mode = \"V9\" }'), expectError: /to be one of/ }]",
      uuid: "[{ config: cluster(c, 'a', 'resource_labels = { run = uuid() }') }]",
      loopback: `[{ config: 'provider "google" { container_custom_endpoint = "http://127.0.0.1:1/v1/" }', expectError: /./ }]`,
    }),
    '.env': '\uFEFFVCR_MODE=recording\r\n',
  });
  const cassette = (name) => join(folder, 'cassettes/container', `${name}.har`);
  const recorded = await runTests(folder, EMULATOR);
  for (const name of ['field', 'hidden', 'removed', 'noRequests']) passes(t, recorded.tests[name]);
  failsWith(t, recorded.tests.uuid, 'nondeterministic', /resource_labels.run/);
  failsWith(t, recorded.tests.loopback, 'refused', /container_custom_endpoint .* --upstream/);
  t.notOk(existsSync(cassette('uuid')));
  t.same(JSON.parse(readFileSync(cassette('noRequests'))).log.entries, []);

  writeFileSync(cassette('loopback'), readFileSync(cassette('field')).subarray(0, 2000));
  const { exitCode, stdout, tests } = await runTests(folder, ['--mode', 'replay'], { CHANGED: '1' });
  t.equal(exitCode, 1);
  failsWith(t, tests.field, 'mismatch', /^step 1 of 1: /, /nodePool.config.diskSizeGb: recorded 50, sent 60/);
  t.match(stdout, "tfvcr run suites/a.suite.ts --grep '^field$'");
  failsWith(t, tests.hidden, 'mismatch', /cluster.description/);
  failsWith(t, tests.removed, 'unplayed', /POST \S+\/nodePools \(tf-test-np-/);
  failsWith(t, tests.uuid, 'missing-cassette', /there is no cassette/);
  failsWith(t, tests.loopback, 'missing-cassette', /cut off/);
  passes(t, tests.noRequests);

  const before = readFileSync(cassette('noRequests'), 'utf8');
  const again = await runTests(folder, [...EMULATOR, '--only-failing', '--grep', 'field|noRequests'], { CHANGED: '1' });
  t.match(again.tests.field, { status: 'passed', changes: { length: 1, 0: { path: 'nodePool.config.diskSizeGb' } } });
  t.equal(readFileSync(cassette('noRequests'), 'utf8'), before, 'what still replays is not recorded again');
});

t.test("an import does not borrow the version of an upgrade test's first step", async (t) => {
  const applied = { config: '', providers: { google: '7.26.0', acme: '1.0.0' } };
  const providersOf = (step) => configForImport(applied, step, { providers: {} }).providers;
  t.strictSame(providersOf({}), { acme: '1.0.0' });
  t.strictSame(providersOf({ providers: { google: '7.30.0' } }), { acme: '1.0.0', google: '7.30.0' });
});

t.test('each kind of check fails with both values', async (t) => {
  const DATA = '\'resource "terraform_data" "d" { input = "x" }\'';
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      attribute: `[{ config: ${DATA}, expect: { 'terraform_data.d': { output: 'y' } } }]`,
      action: `[{ config: ${DATA}, expectActions: { 'terraform_data.d': 'update' } }]`,
      noError: `[{ config: ${DATA}, expectError: /./ }]`,
      errorInSource: "[{ config: 'locals { a = quota_exceeded + }', expectError: /quota_exceeded/ }]",
      notModelled: `[{ config: 'data "google_sql_database_instance" "z" { name = "z" }', expectError: /400/ }]`,
      emptyPlan: `[{ config: ${DATA}, expectNonEmptyPlan: true }]`,
      variable: `[{ config: ${DATA}, variables: { typo: 1 } }]`,
      slow: {
        timeoutSeconds: 1,
        steps:
          '[{ config: \'resource "terraform_data" "d" {\\n provisioner "local-exec" { command = "sleep 200" }\\n}\' }]',
      },
      request:
        "[{ config: cluster(c, 'a'), expectRequests: [{ method: 'POST', body: { cluster: { initialNodeCount: 2 } } }] }]",
      import: "[{ config: cluster(c, 'a') }, { import: CLUSTER }]",
      upgrade: `[
        { config: pool(c, 'a', 'preemptible = true'), providers: { google: '7.26.0' } },
        { config: pool(c, 'a', 'preemptible = false'), planOnly: true },
      ]`,
      protected: "[{ config: cluster(c, 'a').replace('= false', '= true') }]",
    }),
  });
  const { tests } = await runTests(folder, ['--mode', 'live', ...EMULATOR]);
  failsWith(t, tests.attribute, 'check', 'terraform_data.d: output: expected "y", got "x"');
  t.match(tests.attribute.notes, [/Destroyed what the test had made: terraform_data.d/]);
  failsWith(t, tests.action, 'check', /expected update, but the plan says create/);
  failsWith(t, tests.noError, 'check', /but the step succeeded/);
  failsWith(t, tests.errorInSource, 'check', /expected an error that matches/, /Invalid expression/);
  failsWith(t, tests.notModelled, 'terraform', /cannot satisfy expectError[\s\S]*does not model/);
  failsWith(t, tests.emptyPlan, 'check', /the plan is empty/);
  failsWith(t, tests.variable, 'check', /"typo"/);
  failsWith(t, tests.slow, 'timeout', /time limit of 1 s/);
  failsWith(t, tests.request, 'check', /cluster.initialNodeCount: expected 2, sent 1/);
  failsWith(t, tests.import, 'check', /^step 2 of 2/, /deletion_protection: applied "false", imported "true"/);
  failsWith(
    t,
    tests.upgrade,
    'check',
    /np: replace/,
    /node_config.0.preemptible: "true" -> "false" \(forces replacement\)/,
  );
  t.match(tests.protected, { status: 'passed', notes: [/protected from deletion, so tfvcr lifted that/] });
  t.notOk(existsSync(join(folder, 'cassettes')), 'a live run writes no cassette');
});
