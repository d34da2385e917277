// Compiled tests against an upstream that outlives them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { runAdvice, runTests, tfvcr } from '../support/cli.js';
import { CONFIG, CREDENTIALS, PROJECT, startUpstream } from '../support/upstream.js';
import { cassetteOf, compiled, copyOf, edit } from '../support/with-go.js';

async function setUp(t, interfere) {
  const upstream = await startUpstream(t, interfere);
  async function networks() {
    const answer = await fetch(`${upstream.url}/compute/v1/projects/${PROJECT}/global/networks`);
    return ((await answer.json()).items ?? []).map(({ name }) => name);
  }
  return { upstream, networks, folder: copyOf(t, 'provider', { 'tfvcr.config.ts': CONFIG }) };
}

t.test('a shared resource is made once, stays, and is recorded as found', async (t) => {
  const { upstream, networks, folder } = await setUp(t);
  const args = [...compiled('Shared_.*'), '--concurrency', '2'];
  const recording = await runTests(folder, [...args, ...upstream.flags('record')], CREDENTIALS);
  t.equal(recording.exitCode, 0, recording.stdout);
  t.equal(upstream.requests.filter(({ body }) => body.includes('"name":"shared-network"')).length, 1);
  t.same(await networks(), ['shared-network']);
  for (const name of ['one', 'two']) t.notMatch(cassetteOf(folder, `network/TestAccShared_${name}`), '"status": 404');

  const requestCount = upstream.requests.length;
  t.equal((await runTests(folder, args)).exitCode, 0);
  t.equal(upstream.requests.length, requestCount);
});

t.test("the account's variables get placeholders", async (t) => {
  const { upstream, folder } = await setUp(t);
  const args = [...compiled('Account'), ...upstream.flags('record')];
  const without = await runTests(folder, args, CREDENTIALS);
  t.match(without.tests.TestAccAccount, { status: 'skipped', reason: 'GOOGLE_ORG is not set' });

  const billing = '0A1B2C-3D4E5F-607182';
  const account = {
    GOOGLE_ORG: '529579013760',
    GOOGLE_BILLING_ACCOUNT: billing,
    GOOGLE_MASTER_BILLING_ACCOUNT: billing,
  };
  t.equal((await runTests(folder, args, { ...CREDENTIALS, ...account })).exitCode, 0);
  t.ok(upstream.requests.some(({ body }) => body.includes(`529579013760 ${billing} ${billing}`)));
  t.notMatch(cassetteOf(folder, 'network/TestAccAccount'), new RegExp(`529579013760|${billing}|${PROJECT}`));
  const replay = await runTests(folder, compiled('Account'), { GOOGLE_ORG: '1234567' });
  t.equal(replay.tests.TestAccAccount.status, 'passed');
});

t.test('a panic and a failed destroy leave nothing unreported', async (t) => {
  const { upstream, networks, folder } = await setUp(t);
  const { tests } = await runTests(
    folder,
    [...compiled('Fails_(panic|destroy)'), ...upstream.flags('live')],
    CREDENTIALS,
  );
  t.match(tests.TestAccFails_panic, {
    failure: { kind: 'crash', message: /panic: the provider has a bug[\s\S]*network\/network\.go:\d+/ },
    notes: [/tf-test-panic behind, so tfvcr deleted it/],
  });
  t.same(await networks(), ['not-a-test-name']);

  const { kind, message } = tests.TestAccFails_destroy.failure;
  t.equal(kind, 'leak');
  t.match(message, 'it cannot be deleted');
  t.ok(existsSync(join(folder, /The state is kept in (\S+)\. /.exec(message)[1], 'terraform.tfstate')));
  const sweep = await runAdvice(/what is left: (.*)/.exec(message)[1], { cwd: folder, env: CREDENTIALS });
  t.equal(sweep.exitCode, 0, sweep.all);
  t.same(await networks(), []);
});

t.test('the guard fails a test that writes elsewhere', async (t) => {
  const { upstream, folder } = await setUp(t);
  edit(folder, 'network/network.go', 'os.Getenv("GOOGLE_PROJECT")', '"somebody-elses"');
  const { tests } = await runTests(folder, [...compiled('Network_basic'), ...upstream.flags('live')], CREDENTIALS);
  t.match(tests.TestAccNetwork_basic.failure, { kind: 'refused', message: /^step 1: .*somebody-elses/ });
  t.notOk(upstream.requests.some(({ method }) => method === 'POST'));
});

t.test('a time limit lets Go destroy', async (t) => {
  const { upstream, networks, folder } = await setUp(t);
  const args = [...compiled('Long'), ...upstream.flags('live'), '--timeout', '10'];
  const { tests } = await runTests(folder, args, CREDENTIALS);
  t.equal(tests.TestAccLong.failure.kind, 'timeout');
  t.equal(tests.TestAccLong.notes, undefined, 'tfvcr had nothing to delete');
  t.ok(upstream.requests.some(({ method }) => method === 'DELETE'));
  t.same(await networks(), []);
});

t.test('so does an interrupt in the middle of a create', async (t) => {
  let running;
  const { upstream, networks, folder } = await setUp(t, async (request, emulator) => {
    const response = await emulator(request);
    if (request.method === 'POST') running.kill('SIGINT');
    return response;
  });
  running = tfvcr(['run', ...compiled('Long'), ...upstream.flags('record')], { cwd: folder, env: CREDENTIALS });
  const { exitCode, stdout } = await running;
  t.not(exitCode, 0);
  t.match(stdout, 'interrupted by SIGINT');
  t.same(await networks(), []);
});
