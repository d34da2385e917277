// The commands on a bucket, with the real terraform and provider and a storage emulator.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, runAdvice, runTests, tfvcr, writeFiles } from '../support/cli.js';
import { PROGRAMS_ENV } from '../support/programs.js';
import { commit, makeRepository } from '../support/review.js';
import { BUCKET, freePort, startStorageEmulator } from '../support/storage-emulator.js';
import { readOnly, refusal, startStorageProxy } from '../support/storage-proxy.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';

t.setTimeout(600_000);

const network = (mtu) => `[{ config: \`resource "google_compute_network" "main" {
  name = "\${c.uniqueName('net')}"
  auto_create_subnetworks = false
  mtu = ${mtu}
}\` }]`;
const suite = (mtu) => ({ 'suites/container.suite.ts': suiteOf({ Changed: network(mtu), Same: network(1460) }) });
const RECORD = ['--mode', 'record', '--upstream', 'emulator'];
const PREFIX = `gs://${BUCKET}/vcr`;

const emulator = await startStorageEmulator(t);
const proxy = await startStorageProxy(t, emulator);
const cwd = makeRepository(t, { ...suite(1460), '.gitignore': 'results.json\n' });
const events = makeFolder(t, {
  'open.json': '{"pull_request":{"number":7,"merged":false}}',
  'merged.json': '{"pull_request":{"number":7,"merged":true}}',
});
const env = {
  ...PROGRAMS_ENV,
  VCR_PATH: `${PREFIX}/`,
  STORAGE_EMULATOR_HOST: proxy.url,
  GITHUB_EVENT_PATH: '',
  GITHUB_STEP_SUMMARY: '',
};
const inPull = { ...env, GITHUB_EVENT_PATH: join(events, 'open.json') };
const command = (args, variables = env) => tfvcr(args, { cwd, env: variables });

t.beforeEach(() => {
  proxy.meddle = (_call, send) => send();
  proxy.calls.length = 0;
});

t.test('main is recorded straight into the emulator, named without a scheme', async (t) => {
  const direct = { ...env, STORAGE_EMULATOR_HOST: new URL(emulator.url).host };
  const { tests } = await runTests(cwd, RECORD, direct);
  t.match(tests.Same, { status: 'passed', cassette: { path: `${PREFIX}/container/Same.har` } });
  t.same(await emulator.names('vcr/'), ['container/Changed.har', 'container/Same.har']);
  t.notOk(readdirSync(cwd).some((name) => /^(gs:|cassettes)/.test(name)));
});

t.test('list downloads nothing, and a run only what it selects', async (t) => {
  // Under a new prefix, which no cache has seen.
  const path = `copy-${Date.now()}`;
  for (const name of await emulator.names('vcr/'))
    await emulator.write(`${path}/${name}`, await emulator.read(`vcr/${name}`));
  t.match((await command(['list'])).stdout, /container\/Same +emulator cassette/);
  const { tests } = await runTests(cwd, ['--grep', 'Same'], { ...env, VCR_PATH: `gs://${BUCKET}/${path}` });
  passes(t, tests.Same);
  t.same(proxy.namesOf('download'), [`${path}/container/Same.har`]);
});

t.test('a fork replays and records with read access, and loses nothing', async (t) => {
  writeFiles(cwd, suite(1500));
  commit(cwd);
  proxy.meddle = readOnly;
  const replay = await runTests(cwd, [], inPull);
  passes(t, replay.tests.Same);
  failsWith(t, replay.tests.Changed, 'mismatch');
  t.match(replay.tests.Changed.recordCommand, / --pr 7$/);

  const presubmit = await command(['presubmit', '--base', 'HEAD^', '--upstream', 'emulator'], inPull);
  t.match(presubmit, { exitCode: 0, stdout: /1 test recorded by this run and not saved/ });

  const { Changed } = (await runTests(cwd, [...RECORD, '--grep', 'Changed'], inPull)).tests;
  failsWith(t, Changed, 'missing-cassette', /HTTP 403/, /kept in \.tfvcr\/unverified\/container\/Changed\.har/);
  t.same(await emulator.names('vcr/pulls/'), []);

  proxy.meddle = (_call, send) => send();
  t.match(await runAdvice(Changed.command, { cwd, env }), { exitCode: 0 }, 'with write access, outside Actions');
  t.same(await emulator.names('vcr/pulls/'), ['7/container/Changed.har']);
  t.notOk(existsSync(join(cwd, '.tfvcr/unverified/container/Changed.har')));
});

t.test("cassettes checks and shows what the pull request's runs use", async (t) => {
  const own = `${PREFIX}/pulls/7/container/Changed.har`;
  const listed = await command(['cassettes', '--json', '--pr', '7']);
  t.match(JSON.parse(listed.stdout).cassettes, [
    { path: own, usedBy: 'test' },
    { path: `${PREFIX}/container/Same.har`, usedBy: 'test' },
  ]);
  t.match((await command(['cassettes', '--show', own])).stdout, /"mtu": 1500/);
  t.match(await command(['cassettes', '--show', `${own}x`]), { exitCode: 2, stderr: /no such cassette/ });
});

t.test('presubmit tests a recording that git does not show, and blocks one that hides a cloud cassette', async (t) => {
  const onMain = await emulator.read('vcr/container/Changed.har');
  await emulator.write('vcr/container/Changed.har', onMain.replace('"source": "emulator"', '"source": "cloud"'));
  writeFiles(cwd, { 'README.md': 'Only words.\n' });
  commit(cwd);
  const presubmit = await command(['presubmit', '--base', 'HEAD^'], inPull);
  t.match(presubmit, { exitCode: 1, stderr: /2 tests: 2 passed/, stdout: /1 test had a recording from the cloud/ });
  t.match(await command(['promote', '--pr', '7']), { exitCode: 1, stdout: /^HELD container\/Changed: .*real cloud/ });
  await emulator.write('vcr/container/Changed.har', onMain);
});

t.test('with write access, presubmit records into the layer', async (t) => {
  const presubmit = await command(['presubmit', '--grep', 'Changed', '--upstream', 'emulator', '--pr', '6']);
  t.match(presubmit, { exitCode: 0, stdout: /1 test recorded by this run, into the bucket/ });
  t.same(await emulator.names('vcr/pulls/6/'), ['container/Changed.har']);
});

t.test('promote waits for the merge, and can be run twice', async (t) => {
  t.match(await command(['promote'], inPull), { exitCode: 2, stderr: /pull request 7 is not merged/ });
  t.match(await command(['promote']), { exitCode: 2, stderr: /--pr NUMBER/ });
  const merged = { ...env, GITHUB_EVENT_PATH: join(events, 'merged.json') };
  t.match(await command(['promote'], merged), { exitCode: 0, stdout: /^PROMOTED container\/Changed\n1 cassette / });
  t.match(await command(['promote'], merged), { exitCode: 0, stdout: /^Nothing to promote/ });
  passes(t, (await runTests(cwd, ['--grep', 'Changed'], env)).tests.Changed);
});

t.test('shards split the tests alike, whatever the bucket gains between them', async (t) => {
  const first = await command(['list', '--shard', '1/2']);
  const bigger = first.stdout.includes('Same') ? 'Changed' : 'Same';
  await emulator.write(`vcr/pulls/8/container/${bigger}.har`, ' '.repeat(1e6));
  t.match((await command(['list', '--shard', '2/2', '--pr', '8'])).stdout, `container/${bigger} `);
});

t.test('exec records into the layer, and replays from it', async (t) => {
  const exec = (...flags) => command(['exec', '--cassette', 'none', '--pr', '9', ...flags, '--', 'true']);
  const path = `${PREFIX}/pulls/9/exec/none.har`;
  t.match(await exec(...RECORD), { exitCode: 0, stderr: `recorded ${path}` });
  t.match(await exec(), { exitCode: 0, stderr: `replaying ${path}` });
});

t.test('trouble with the bucket ends each command with a message and exit code 2', async (t) => {
  proxy.meddle = () => refusal(403, 'no access');
  const commands = [
    ['run'],
    ['list'],
    ['cassettes'],
    ['presubmit', '--upstream', 'emulator'],
    ['promote', '--pr', '7'],
    ['exec', '--cassette', 'a', '--', 'true'],
  ];
  for (const args of commands) {
    t.match(
      await command(args),
      { exitCode: 2, stderr: /^tfvcr: cannot list gs:.*HTTP 403: no access\nThat takes .*$/ },
      args[0],
    );
  }
  const unreachable = { ...env, STORAGE_EMULATOR_HOST: `127.0.0.1:${await freePort()}` };
  t.match(await command(['run'], unreachable), { exitCode: 2, stderr: /^tfvcr: cannot list .*ECONNREFUSED.*$/ });

  await emulator.write('vcr/container/Same.har', `${await emulator.read('vcr/container/Same.har')} `);
  proxy.meddle = async (call, send) => ({ ...(await send()), cut: call.kind === 'download' });
  t.match(await command(['run', '--grep', 'Same']), { exitCode: 2, stderr: /^tfvcr: cannot read .*Same\.har.*$/ });
});
