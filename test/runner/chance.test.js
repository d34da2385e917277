// What varies by chance, what a change causes, and intercepts, with the real terraform and providers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, runTests, tfvcr, writeFiles } from '../support/cli.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';

const RECORD = ['--mode', 'record', '--upstream', 'emulator', '--concurrency', '4'];
const network = (body = '') => `resource "google_compute_network" "n" {\nname = "tf-test-n"\n${body}\n}\n`;
const either = (before, after) => `(changed ? ${JSON.stringify(after)} : ${JSON.stringify(before)})`;
const firewall = (of) =>
  `resource "google_compute_firewall" "f" {\nname = "tf-test-f"\nnetwork = ${of}\nsource_tags = ["a"]\nallow { protocol = "icmp" }\n}`;
const aliased = (of) =>
  `provider "google" {\nalias = "b"\nzone = "us-east1-b"\n}\n${firewall(`${of}\nprovider = google.b`)}`;
const cassetteIn = (folder, name) => join(folder, 'cassettes/container', `${name}.har`);

t.test("a provider's random name, a suite's own and a tls key replay, and no private key is kept", async (t) => {
  const key = `resource "tls_private_key" "k" { algorithm = "ED25519" }
    resource "tls_self_signed_cert" "c" {\nprivate_key_pem = tls_private_key.k.private_key_pem\nvalidity_period_hours = 1\nallowed_uses = []\n}\n`;
  const suite = suiteOf({
    prefix: `[{ config: pool(c, 'a').replace(/name +=.*tf-test-np-.*/, 'name_prefix = "p-"'), expect: { [POOL]: { name: /^p-\\d+$/ } } }]`,
    own: `[{ config: ${JSON.stringify(key + network('description = "OWN ${trimspace(tls_private_key.k.public_key_openssh)}"'))}.replace('OWN', own) }]`,
  });
  const folder = makeFolder(t, { 'suites/a.suite.ts': `const own = crypto.randomUUID();\n${suite}` });
  const recorded = await runTests(folder, RECORD);
  passes(t, recorded.tests.prefix);
  passes(t, recorded.tests.own);
  t.match(recorded.tests, { prefix: { notes: [/vary: nodePool.name/] }, own: { notes: [/vary: description/] } });
  const keys = readFileSync(cassetteIn(folder, 'own'), 'utf8').match(/(?<=BEGIN [A-Z ]*)PRIVATE KEY-----\\n[^\\]+/g);
  t.same(new Set(keys), new Set([`PRIVATE KEY-----\\n${btoa('tfvcr-redacted')}`]));
  t.match(
    (await tfvcr(['cassettes', '--show', cassetteIn(folder, 'prefix')])).stdout,
    /# values that vary\n\nnodePool.name: \d+/,
  );
  const { tests } = await runTests(folder);
  passes(t, tests.prefix);
  passes(t, tests.own);
});

t.test('a change beside a time or of its distance fails, a date is named, and like resources replay', async (t) => {
  const described = (value) => network(`description = ${value}\nlifecycle { ignore_changes = [description] }`);
  const stamp = (prefix) => described(`"${prefix}\${formatdate("YYYYMMDDhhmmss", timestamp())}"`);
  const ahead = (duration) => described(`timeadd(timestamp(), "${duration}")`);
  const twins = (index) => `
    resource "google_compute_network" "n" {\ncount = 2\nname = "tf-test-\${uuid()}"\nlifecycle { ignore_changes = [name] }\n}
    ${firewall(`google_compute_network.n[${index}].name\ncount = 2`).replace('tf-test-f', 'tf-test-f${count.index}')}`;
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      stamp: `[{ config: ${either(stamp('v1'), stamp('v2'))} }]`,
      ahead: `[{ config: ${either(ahead('24h'), ahead('-24h'))} }]`,
      twins: `[{ config: ${either(twins('count.index'), twins('0'))} }]`,
      date: `[{ config: ${JSON.stringify(described(`"${new Date().toISOString().slice(0, 10)}"`))} }]`,
    }),
  });
  t.match((await runTests(folder, RECORD)).tests.date, { notes: [/^description holds .*, which is today/] });
  for (const result of Object.values((await runTests(folder)).tests)) passes(t, result);
  const { tests } = await runTests(folder, [], { CHANGED: '1' });
  failsWith(t, tests.stamp, 'mismatch', /description: recorded "v1\d+", sent "v2/);
  failsWith(t, tests.ahead, 'mismatch', 'recorded as now + 24h, and is sent as now - 24h');
  failsWith(t, tests.twins, 'mismatch', 'network: recorded');
});

t.test(
  'a change of order, a new request and a replacement are each named, and a harmless change can be accepted',
  async (t) => {
    const folder = makeFolder(t, {
      'suites/a.suite.ts': suiteOf({
        dependency: `[{ config: ${either(network() + firewall('google_compute_network.n.name'), network() + firewall('"tf-test-n"'))} }]`,
        acrossAliases: `[{ config: ${either(network() + aliased('google_compute_network.n.name'), network() + aliased('"tf-test-n"'))} }]`,
        replaced: `[{ config: ${JSON.stringify(network())} }, { config: ${either(network('routing_mode = "GLOBAL"'), network('description = "new"'))} }]`,
        added: `[{ config: ${either(network(), `${network()}resource "google_service_account" "a" { account_id = "tf-test-a" }`)} }]`,
        harmless: `[{ config: ${either(network(), network('description = "new"\nlifecycle { ignore_changes = [description] }'))} }]`,
      }),
    });
    await runTests(folder, RECORD);
    writeFiles(folder, {
      'tfvcr.config.ts': "export default { traffic: [{ ignore: [{ path: 'description', value: 'new' }] }] };",
    });
    const { tests } = await runTests(folder, ['--markdown', 'report.md'], { CHANGED: '1' });
    for (const lost of [tests.dependency, tests.acrossAliases]) {
      failsWith(t, lost, 'mismatch', /out of order: POST firewalls\/tf-test-f came before POST networks\/tf-test-n/);
    }
    failsWith(
      t,
      tests.replaced,
      'mismatch',
      'google_compute_network.n was an update, now a replacement, because of description',
    );
    failsWith(t, tests.added, 'mismatch', /google_service_account.a: .*\nIt is a new request/);
    t.match(tests.harmless, { status: 'passed', ignored: [{ path: 'description', sent: '"new"' }] });
    t.match(readFileSync(join(folder, 'report.md'), 'utf8'), /Ignored on the wire.*`description`/s);
  },
);

t.test('a step answers chosen requests itself, and must get them', async (t) => {
  const error = (status, message) => ({ status, body: { error: { code: status, message } } });
  const create = { method: 'POST', path: '/compute/v1/projects/PROJECT/global/networks' };
  const stepWith = (intercept, more) =>
    JSON.stringify({ config: network(), intercept, ...more }).replaceAll('PROJECT', '" + c.project + "');
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      retried: `[${stepWith([{ ...create, respond: error(429, 'Slow down') }], { expectRequests: [create, create] })}]`,
      quota: `[{ ...${stepWith([{ ...create, respond: error(403, 'Quota exceeded') }])}, expectError: /Quota exceeded/ }]`,
      idle: `[${stepWith([{ method: 'PATCH', respond: error(429, 'Slow down') }])}]`,
    }),
  });
  const { tests } = await runTests(folder, RECORD);
  passes(t, tests.retried);
  passes(t, tests.quota);
  failsWith(t, tests.idle, 'check', 'the intercept of a request PATCH never fired');
  t.notMatch(readFileSync(cassetteIn(folder, 'retried'), 'utf8'), 'Slow down');
});

t.test('under exec a key and a password replay and are not kept', async (t) => {
  const cwd = makeFolder(t, {
    'main.tf': `resource "tls_private_key" "k" { algorithm = "ED25519" }
      resource "random_password" "p" { length = 20 }
      ${network('description = "${trimspace(tls_private_key.k.public_key_openssh)} ${random_password.p.result}"')}
      output "secrets" { value = nonsensitive("${'$'}{split("\\n", tls_private_key.k.private_key_pem)[1]} ${'$'}{random_password.p.result}") }`.replace(
      '\n}\n',
      '\nlifecycle { ignore_changes = all }\n}\n',
    ),
  });
  const script = 'terraform apply -auto-approve >&2 && terraform output -raw secrets && rm terraform.tfstate';
  const recorded = await tfvcr(['exec', '--cassette', 'a', ...RECORD.slice(0, 4), '--', 'sh', '-c', script], { cwd });
  t.match(recorded, { exitCode: 0, stdout: /^\S{60,} \S{20}$/ });
  const text = readFileSync(join(cwd, 'cassettes/exec/a.har'), 'utf8');
  const answers = Object.values(JSON.parse(text).log._tfvcr.applies).flat().map(atob).join('');
  for (const secret of recorded.stdout.split(' ')) t.notOk((text + answers).includes(secret));
  t.notMatch(text, '"varying"');
  t.match(await tfvcr(['cassettes'], { cwd }), { exitCode: 0 });
});

t.test('a command that names no Google resource needs no project', async (t) => {
  const run = await tfvcr(
    ['exec', '--cassette', 'a', '--mode', 'live', '--upstream', 'http://127.0.0.1:1', '--', 'true'],
    { cwd: makeFolder(t) },
  );
  t.equal(run.exitCode, 0);
  t.notMatch(run.stderr, /GOOGLE_PROJECT|sweep/);
});
