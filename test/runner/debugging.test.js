// What a user has to go on when a test fails, and the flags of the daily loop.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { shellCommand } from '../../dist/text/shell.js';
import { makeFolder, runAdvice, runTests, tfvcr, writeFiles } from '../support/cli.js';
import { realPrograms } from '../support/programs.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';

const LIVE = ['--mode', 'live', '--upstream', 'emulator'];
const RECORD = ['--mode', 'record', '--upstream', 'emulator'];
const SECRET = 'Sup3r-s3cret-value';

const read = (...path) => readFileSync(join(...path), 'utf8');
const allIn = (folder) => readdirSync(folder).map((name) => read(folder, name));
const output = (value) =>
  `[{ config: 'output "a" { value = "${value}" }', expect: { 'output.a': { value: 'good' } } }]`;

const SUITE = `const network = (name, extra = '') => \`
resource "google_compute_network" "n" {
  name = "\${name}"
  \${extra}
}\`;
export default { service: 'net', tests: [
  {
    name: 'typo',
    steps: (c) => [
      { config: network(c.uniqueName('a')) },
      { config: network(c.uniqueName('a'), 'colour = "red"') },
    ],
  },
  {
    name: 'change',
    steps: (c) => [{ config: network(c.uniqueName('a'), \`description = "\${process.env.TEXT ?? 'one'}"\`) }],
  },
  {
    name: 'secret',
    steps: (c) => [{
      config: \`resource "google_secret_manager_secret" "s" {
        secret_id = "\${c.uniqueName('s')}"
        replication {
          auto {}
        }
      }
      resource "google_secret_manager_secret_version" "v" {
        secret      = google_secret_manager_secret.s.id
        secret_data = <<-END
          \${process.env.P}
          again \${process.env.P}
        END
      }
      resource "tls_private_key" "k" { algorithm = "ED25519" }\`,
      expect: { 'google_secret_manager_secret.s': { secret_id: 'other' } },
    }],
  },
  {
    name: 'syntax',
    steps: [{ config: \`resource "google_secret_manager_secret_version" "v" {\\n secret = "x" "y\\n secret_data = "\${process.env.P}"\\n\` }],
  },
] };`;
const project = makeFolder(t, { 'suites/a.suite.ts': SUITE });

t.test('a failed test leaves its files, scrubbed, and points to its line', async (t) => {
  const { tests, stdout } = await runTests(project, RECORD, { P: SECRET });
  failsWith(t, tests.typo, 'terraform', /Line 4 of main.tf, from suites\/a.suite.ts:11:[\s\S]*> 4 \| +colour = "red"/);
  t.match(tests.typo, { failure: { at: { line: 11 } }, folder: '.tfvcr/failures/net/typo' });
  t.match(stdout, /are in \.tfvcr\/failures\/net\/typo\//);
  t.match(stdout, /secret_id: expected.*\n +At suites\/a.suite.ts:21\n/);
  t.match(read(project, tests.typo.folder, 'main.tf'), 'colour = "red"');
  t.equal(JSON.parse(read(project, tests.typo.folder, 'terraform.tfstate')).resources.length, 1, 'before the destroy');
  t.match(read(project, tests.typo.folder, 'requests.txt'), /POST .*\/global\/networks[\s\S]*--> 200/);
  t.match(read(project, tests.typo.folder, 'commands.log'), /\$ terraform apply[\s\S]*Creation complete/);

  const texts = [stdout, ...allIn(join(project, tests.secret.folder)), ...allIn(join(project, tests.syntax.folder))];
  t.notMatch(texts.join('\n'), /s3cret|U3VwM3|MC4CAQ/);
  t.match(JSON.parse(read(project, tests.secret.folder, 'terraform.tfstate')), { version: 4 });
  t.match(read(project, tests.syntax.folder, 'main.tf'), 'secret_data = …');

  t.same(
    tests.change.steps.map(({ name }) => name),
    ['step 1', 'destroy', 'verify'],
  );
  t.ok(tests.change.steps.every(({ durationMs }) => durationMs > 0));
  t.notOk(tests.change.folder);
});

t.test('a mismatch leaves the plan, and a pass takes the folder away', async (t) => {
  const { tests, stderr } = await runTests(project, ['--grep', 'change', '--verbose'], { TEXT: 'two' });
  t.match(read(project, tests.change.folder, 'plan.txt'), /\+ description += "two"/);
  t.match(tests.change.requests, [{ request: /^POST .*networks$/, isFault: true }]);
  t.match(stderr, /change: step 1 of 1\n.*terraform apply.*\n.*POST .*networks → 400/);

  const again = await runTests(project, ['--last-failed', '--keep']);
  t.same(Object.keys(again.tests), ['change']);
  t.notOk(existsSync(join(project, tests.change.folder)));
  t.match(read(project, '.tfvcr/kept/net/change/terraform.tfstate'), '"description": "one"');
  t.match(await runTests(project, ['--last-failed']), { exitCode: 2, stderr: /no test failed in the last run/ });
});

t.test('a failed replay destroys only where it may have made something on this machine', async (t) => {
  const folder = makeFolder(t, {});
  const [file, mark] = [join(folder, 'made.txt'), join(folder, 'destroyed.txt')];
  const failingAfter = (config) =>
    `[{ config: ${JSON.stringify(config)} }, { config: ${JSON.stringify(config)} + process.env.MORE }]`;
  const suite = suiteOf({
    cloud: failingAfter('resource "google_compute_network" "a" { name = "tf-test-a" }\n'),
    file: failingAfter(`resource "local_file" "a" {\n filename = "${file}"\n content = "a"\n}\n`),
    command: failingAfter(
      `resource "terraform_data" "a" {\n provisioner "local-exec" {\n when = destroy\n command = "touch '${mark}'"\n }\n}\n`,
    ),
  });
  writeFiles(folder, { 'suites/a.suite.ts': suite });
  const recording = await runTests(folder, ['--mode', 'record', '--upstream', 'emulator'], { MORE: '\n' });
  t.equal(recording.exitCode, 0);
  rmSync(mark);

  const { tests } = await runTests(folder, [], { MORE: 'output "a" { value = var.none }' });
  for (const test of Object.values(tests)) failsWith(t, test, 'terraform', /undeclared input variable/);
  t.same(
    tests.cloud.steps.map(({ name }) => name),
    ['step 1', 'step 2'],
  );
  t.same([existsSync(file), existsSync(mark)], [false, true]);
});

t.test('a folder in place of a file for the results is refused before any test runs', async (t) => {
  const refused = await tfvcr(['run', ...LIVE, '--html', 'suites'], { cwd: project });
  t.match(refused, { exitCode: 2, stdout: /^$/, stderr: /suites is a folder/ });
});

t.test('TF_LOG gives the log of Terraform and the provider, scrubbed', async (t) => {
  const env = { P: SECRET, TF_LOG: 'debug', TF_LOG_PATH: 'my log.txt' };
  const { tests } = await runTests(project, [...LIVE, '--grep', 'secret'], env);
  for (const log of [read(project, 'my log.txt'), read(project, tests.secret.folder, 'terraform.log')]) {
    t.ok(/POST \S+:addVersion/.test(log));
    t.notOk(/s3cret|U3VwM3/.test(log));
  }
  const folder = makeFolder(t, { 'suites/a.suite.ts': suiteOf({ a: output('good') }) });
  t.match(await runTests(folder, LIVE, { TF_LOG: 'info' }), { exitCode: 0, stderr: /\[INFO\] +Terraform version/ });
  t.notMatch((await runTests(folder, LIVE, { TF_LOG: 'off' })).stderr, /INFO/);
});

t.test('--bail starts no further test, and --last-failed has those too', async (t) => {
  const folder = makeFolder(t, {
    'other/a.suite.ts': suiteOf({ a: output('good'), b: output('bad'), c: output('good') }),
  });
  const { tests, exitCode } = await runTests(folder, ['other', ...LIVE, '--bail', '--concurrency', '1']);
  t.same([exitCode, ...Object.values(tests).map(({ status }) => status)], [1, 'passed', 'failed', 'skipped']);
  t.same(Object.keys((await runTests(folder, [...LIVE, '--last-failed'])).tests), ['b', 'c']);
});

t.test('a pause is named as the cause of a slow test', async (t) => {
  const pause = `resource "terraform_data" "d" {\\ninput = google_container_cluster.main.id\\nprovisioner "local-exec" { command = "sleep 6" }\\n}`;
  const folder = makeFolder(t, { 'suites/a.suite.ts': suiteOf({ a: `[{ config: cluster(c, 'a') + '${pause}' }]` }) });
  t.match((await runTests(folder, LIVE)).tests.a.whySlow, [/paused for \d+ s in all.*after GET /]);
});

t.test("--watch follows a suite and a provider's binary", async (t) => {
  const { path } = await realPrograms.provider('random');
  const wrapper = `#!/bin/sh\nexec ${shellCommand([path])}\n`;
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({ a: output('good') }),
    'suites/b.suite.ts': suiteOf({ b: `[{ config: 'resource "random_id" "a" { byte_length = 2 }' }]` }),
  });
  const binary = join(makeFolder(t), 'terraform-provider-random');
  writeFileSync(binary, wrapper, { mode: 0o755 });
  const watching = tfvcr(['run', '--watch', ...LIVE, '--provider', `random=${binary}`], { cwd: folder, all: true });
  let printed = '';
  watching.all.on('data', (chunk) => {
    printed += chunk;
  });
  async function nextRound() {
    while (!printed.includes('Waiting for a change') && watching.exitCode === null) await sleep(100);
    const round = printed;
    printed = '';
    return round;
  }
  t.match(await nextRound(), /2 tests: 2 passed/);
  writeFiles(folder, { 'suites/a.suite.ts': suiteOf({ a: output('bad') }) });
  t.match(await nextRound(), /Changed: suites\/a.suite.ts[\s\S]*1 test: 0 passed, 1 failed/);
  writeFiles(folder, { 'suites/a.suite.ts': 'export default {' });
  t.match(await nextRound(), /tfvcr: suites\/a.suite.ts/);
  writeFiles(folder, { 'suites/a.suite.ts': suiteOf({ a: output('good') }) });
  t.match(await nextRound(), /2 tests: 2 passed/);
  writeFileSync(`${binary}.new`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  renameSync(`${binary}.new`, binary);
  t.match(await nextRound(), /Changed: .*terraform-provider-random[\s\S]*FAIL container\/b/);
  watching.kill('SIGINT');
  t.equal((await watching).exitCode, 1);

  const refused = await tfvcr(['run', '--watch', '--mode', 'record'], { cwd: folder });
  t.match(refused, { exitCode: 2, stderr: /real resources/ });
});

t.test('--attach uses a provider that was started with -debug, unless that would go past the proxy', async (t) => {
  const { path } = await realPrograms.provider('google');
  async function startProvider(preparation) {
    const command = `${preparation} exec ${shellCommand([path, '-debug'])}`;
    const provider = execa('sh', ['-c', command], { cwd: project, reject: false, buffer: false });
    t.teardown(() => provider.kill('SIGKILL'));
    const started = { log: '', env: {} };
    provider.stderr.on('data', (chunk) => {
      started.log += chunk;
    });
    while (!started.env.TF_REATTACH_PROVIDERS) {
      const [printed] = await once(provider.stdout, 'data');
      started.env.TF_REATTACH_PROVIDERS = /TF_REATTACH_PROVIDERS='(.*)'/.exec(printed)?.[1];
    }
    return started;
  }
  const attach = (env) => runTests(project, ['--attach', '--grep', 'change'], env);
  failsWith(t, (await attach()).tests.change, 'refused', /variables in \.tfvcr\/attach\/provider.env/);

  const plain = await startProvider('');
  failsWith(t, (await attach(plain.env)).tests.change, 'refused', /google was started with another HTTPS_PROXY/);

  const prepared = await startProvider('set -a; . .tfvcr/attach/provider.env;');
  passes(t, (await attach(prepared.env)).tests.change);
  t.ok(prepared.log.includes('Creating new Network'), 'it was this process');
  failsWith(t, (await attach({ ...prepared.env, TEXT: 'two' })).tests.change, 'mismatch');
  t.match(await attach({ TF_REATTACH_PROVIDERS: '{"a":1}' }), { exitCode: 2, stderr: /not what a provider prints/ });
});

t.test('a closed pipe ends a command quietly', async (t) => {
  const many = Object.fromEntries(Array.from({ length: 5 }, (_, at) => [`t${at}`, output('good')]));
  const folder = makeFolder(t, { 'suites/a.suite.ts': suiteOf(many) });
  for (const command of ['list', '--help', 'cassettes', `run ${LIVE.join(' ')} --reporter tap`]) {
    const { stderr } = await runAdvice(`tfvcr ${command} | true`, { cwd: folder });
    t.notMatch(stderr, /EPIPE|Error|bug/, command);
  }
});
