// Replays the bundled suites, as `npm start` does, for a user whose own settings would spoil a run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { Parser } from 'tap-parser';
import { makeFolder, ROOT, tfvcr } from '../support/cli.js';
import { startUpstream } from '../support/upstream.js';

t.test('the bundled suites replay with the real terraform and providers', async (t) => {
  const folder = makeFolder(t, { terraformrc: 'not { a config' });
  const outside = await startUpstream(t);
  const env = {
    GOOGLE_PROJECT: 'my-own-project',
    GOOGLE_CREDENTIALS: '{ broken',
    GOOGLE_CONTAINER_CUSTOM_ENDPOINT: `${outside.url}/v1/`,
    ARM_SUBSCRIPTION_ID: 'mine',
    TF_CLI_CONFIG_FILE: join(folder, 'terraformrc'),
    TF_CLI_ARGS: '-no-such-flag',
    TF_WORKSPACE: 'production',
  };
  const files = ['--json', join(folder, 'run.json'), '--junit', join(folder, 'run.xml')];
  const { exitCode, stdout } = await tfvcr(['run', '--reporter', 'tap', ...files], { cwd: ROOT, env });
  const { tests } = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));
  const passed = tests.filter(({ status }) => status === 'passed');
  const skipped = Object.fromEntries(
    tests.filter(({ status }) => status === 'skipped').map((test) => [test.name, test]),
  );

  t.same(
    tests.filter(({ failure }) => failure),
    [],
  );
  t.equal(exitCode, 0);
  t.ok(passed.filter(({ service }) => service === 'container').length >= 12);
  t.same(new Set(passed.map(({ cassette }) => cassette.source)), new Set(['emulator']));
  t.match(skipped.NodePool_opportunisticMaintenance, {
    manual: true,
    reason: /requires gpu, allowlist/,
    command: /--mode record --allow gpu,allowlist --provider google-beta=PATH$/,
  });
  t.match(skipped.NodePool_opportunisticMaintenanceNeedsAnAccelerator, {
    manual: false,
    reason: /--provider google-beta=/,
  });
  t.same(outside.requests, []);
  t.match(
    Parser.parse(stdout).find(([event]) => event === 'complete'),
    ['complete', { ok: true, count: tests.length }],
  );
  t.equal(readFileSync(join(folder, 'run.xml'), 'utf8').match(/<testcase /g).length, tests.length);
});
