// A module's own test files and examples, with the real terraform and provider.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { makeFolder, runTests, tfvcr, writeFiles } from '../support/cli.js';
import { commit, edit, git, MODULE, makeRepository, report, rulesIn } from '../support/module.js';

const RECORD = ['--mode', 'record', '--upstream', 'emulator'];
const verdicts = ({ tests }) =>
  Object.fromEntries(Object.values(tests).map((it) => [it.name, it.failure?.message ?? it.status]));

const folder = makeRepository(t);
t.afterEach(() => {
  git(folder, 'checkout', '--quiet', '.');
  git(folder, 'clean', '--quiet', '--force', '-d');
});

t.test('after init, each test file and example records a cassette of its own, and replays', async (t) => {
  await tfvcr(['init'], { cwd: folder });
  const passed = { basic: 'passed', topic: 'passed', simple: 'passed' };
  t.same(verdicts(await runTests(folder, RECORD)), passed);
  t.same(verdicts(await runTests(folder)), passed);
  rmSync(join(folder, 'results.json'));
  t.ok(existsSync(join(folder, 'cassettes/examples/simple.har')));
  t.notMatch(readFileSync(join(folder, 'cassettes/module/basic.har'), 'utf8'), 'MARK');
  t.same(git(folder, 'status', '--short', '--untracked-files=no').stdout, '', "no file of the user's has changed");
  commit(folder);
});

t.test('a failure names the run block and the assertion', async (t) => {
  edit(folder, 'tests/basic.tftest.hcl', 'output.name == run.setup.network', 'output.name == "other"');
  const { basic } = verdicts(await runTests(folder, ['--grep', 'basic']));
  t.match(basic, /run "create"/);
  t.match(basic, /output\.name == "other"[\s\S]*The name is wrong\.|The name is wrong\.[\s\S]*output\.name == "other"/);
});

t.test('presubmit runs only the tests that reach the changed module', async (t) => {
  edit(folder, 'main.tf', 'node_count = 1', 'node_count = 2');
  const json = join(makeFolder(t), 'results.json');
  const flags = ['--base', 'HEAD', '--no-upgrade-test', '--json', json];
  const { exitCode } = await tfvcr(['presubmit', ...flags], { cwd: folder });
  const { tests } = JSON.parse(readFileSync(json, 'utf8'));
  t.equal(exitCode, 1);
  t.same(tests.map(({ name, failure }) => `${name} ${failure?.kind}`).sort(), ['basic mismatch', 'simple mismatch']);
});

t.test('the upgrade test names the attribute that forces a replacement, and lets an update pass', async (t) => {
  edit(folder, 'main.tf', 'node_count = 1', 'node_count = 2');
  const update = await report(t, folder);
  t.same(rulesIn(update), []);
  t.same(
    update.findings.upgradeTests.map(({ whyNotJudged }) => whyNotJudged),
    [undefined, undefined],
  );

  edit(folder, 'main.tf', 'name       = "workers"', 'name = "nodes"');
  const replacement = await report(t, folder);
  t.same(rulesIn(replacement), ['google_container_node_pool.workers upgrade-replaces']);
  t.match(replacement.findings.breakingChanges[0].message, /\bname forces/);
});

t.test('the lock file chooses the provider', async (t) => {
  const lock = 'provider "registry.terraform.io/hashicorp/google" {\r\n  version = "7.26.0"\r\n}\r\n';
  writeFiles(folder, { 'modules/topic/.terraform.lock.hcl': lock });
  const { tests } = await runTests(folder, ['--grep', 'topic']);
  t.match(tests.topic, { status: 'passed', providers: { google: '7.26.0' } });
});

t.test('a pinned provider that cannot be had fails its own test, and no other', async (t) => {
  const lock = 'provider "registry.terraform.io/acme/own" { version = "1.0.0" }\n';
  const own = 'terraform {\n  required_providers {\n    own = { source = "acme/own" }\n  }\n}\n';
  writeFiles(folder, { 'modules/topic/.terraform.lock.hcl': lock, 'modules/topic/own.tf': own });
  const run = await runTests(folder, ['--grep', 'topic|simple'], { TFVCR_RELEASES_URL: 'off' });
  t.match(verdicts(run), { simple: 'passed', topic: /Could not get terraform-provider-own 1\.0\.0/ });
});

t.test('OpenTofu runs a test file too', async (t) => {
  t.same(verdicts(await runTests(folder, ['--grep', 'topic', '--terraform', 'opentofu'])), { topic: 'passed' });
});

t.test('an example whose resources drift fails, whatever its outputs do', async (t) => {
  edit(
    folder,
    'examples/simple/main.tf',
    'output "ca"',
    'resource "terraform_data" "d" { input = timestamp() }\noutput "ca"',
  );
  t.match(verdicts(await runTests(folder, ['--grep', 'simple'])).simple, /terraform_data\.d/);
});

t.test('a remote module is downloaded once', async (t) => {
  const remote = makeRepository(t, { 'main.tf': MODULE['modules/topic/main.tf'] });
  const project = makeFolder(t, {
    'main.tf': `module "topic" { source = ${JSON.stringify(`git::${pathToFileURL(remote)}`)} }\n`,
    'a.tftest.hcl': 'run "create" {}\n',
  });
  t.same(verdicts(await runTests(project, RECORD)), { a: 'passed' });
  rmSync(join(remote, '.git'), { recursive: true });
  t.same(verdicts(await runTests(project)), { a: 'passed' });
});

t.test('a secret that a run block works out stays out of the cassette', async (t) => {
  const resource = (text) =>
    `resource "google_pubsub_topic" "main" {\n  name = "tf-test-topic"\n  labels = { a = ${text} }\n}\n`;
  const project = makeFolder(t, {
    'main.tf': `variable "a" { sensitive = true }\nvariable "b" {}\n${resource('"${var.a} and ${var.b}"')}`,
    'key.txt': 'MARK-from-a-file',
    'tests/setup/main.tf': 'output "b" {\n  value = upper("mark-from-setup")\n  sensitive = true\n}\n',
    'tests/given.tftest.hcl': `run "setup" {\n  module { source = "./tests/setup" }\n}
run "create" {\n  variables {\n    a = file("key.txt")\n    b = run.setup.b\n  }\n}\n`,
    'modules/own/main.tf': resource('sensitive(upper("mark-worked-out"))'),
    'modules/own/own.tftest.hcl': 'run "create" {}\n',
  });
  for (const terraform of ['1.15.5', 'opentofu']) {
    const run = await runTests(project, [...RECORD, '--terraform', terraform]);
    t.match(run.tests, { given: { status: 'passed' }, own: { failure: { kind: 'nondeterministic' } } }, terraform);
    for (const file of ['cassettes/module/given.har', '.tfvcr/unverified/modules-own/own.har', 'results.json']) {
      t.notMatch(readFileSync(join(project, file), 'utf8'), 'MARK', file);
    }
  }
});

t.test('a recording names an ephemeral variable whose value it cannot learn', async (t) => {
  const project = makeFolder(t, {
    'main.tf': 'variable "spelt" { ephemeral = true }\nvariable "unknown" { ephemeral = true }\n',
    'a.tftest.hcl': `variables { unknown = upper("one-secret") }
run "plan" {\n  command = plan\n  variables { spelt = "another-secret" }\n}\n`,
  });
  const { tests } = await runTests(project, RECORD);
  t.equal(tests.a.status, 'passed');
  t.same(tests.a.notes.join().match(/ephemeral variable \w+/g), ['ephemeral variable unknown']);
});

t.test('test files in JSON and in folders under tests run too', async (t) => {
  const assertion = { condition: '${output.a == 2}', error_message: 'Not two.' };
  const project = makeFolder(t, {
    'main.tf': 'output "a" { value = 1 }\n',
    'tests/wrong.tftest.json': JSON.stringify({ run: { plan: { command: 'plan', assert: [assertion] } } }),
    'tests/unit/deep.tftest.hcl': 'run "plan" { command = plan }\n',
    'tests/empty.tftest.hcl': '',
    'tests/own.tofutest.hcl': 'run "plan" { command = plan }\n',
  });
  const run = await runTests(project, RECORD);
  t.match(verdicts(run), { wrong: /Not two/, 'unit-deep': 'passed', empty: /no run block/, 'own-tofu': 'skipped' });
  t.match(run.tests['unit-deep'].notes, [/sent no request/]);
});

t.test('the upgrade test applies a setup first, tries each value, and blocks a change that is invalid', async (t) => {
  const run = (tier) => `run "${tier}" {\n  variables { tier = "${tier}" }\n}\n`;
  const project = makeRepository(t, {
    'main.tf': `variable "tier" {}
data "google_compute_network" "main" { name = "tf-test-network" }
resource "google_compute_router" "main" {
  name    = var.tier == "prod" ? "tf-test-big" : "tf-test-small"
  region  = "us-central1"
  network = data.google_compute_network.main.id
}\n`,
    'tests/setup/main.tf': 'resource "google_compute_network" "main" { name = "tf-test-network" }\n',
    'tests/a.tftest.hcl': `run "setup" {\n  module { source = "./tests/setup" }\n}\n${run('dev')}${run('prod')}`,
  });
  edit(project, 'main.tf', 'tf-test-big', 'tf-test-large');
  t.same(rulesIn(await report(t, project)), ['google_compute_router.main upgrade-replaces']);
  edit(project, 'main.tf', 'region  =', 'no_such_argument =');
  t.same(rulesIn(await report(t, project)), ['undefined upgrade-refused']);
});

t.test('presubmit names a test file that is gone, an example that is no test, and a manual-only test', async (t) => {
  rmSync(join(folder, 'modules/topic/tests/topic.tftest.hcl'));
  writeFiles(folder, { 'examples/other/main.tf': 'output "a" { value = 1 }\n' });
  edit(folder, 'tests/basic.tftest.hcl', /^/, '# tfvcr: requires gpu\n');
  const { stdout } = await tfvcr(['presubmit', '--base', 'HEAD', '--no-upgrade-test'], { cwd: folder });
  t.match(stdout, '`modules/topic/tests/topic.tftest.hcl` did not run');
  t.match(stdout, '`examples/other` did not run');
  t.match(stdout, '1 test that the change affects did not run');
});

t.test('an example finds what the fixture has made', async (t) => {
  const fixture = 'resource "google_compute_network" "main" { name = "tf-test-shared" }';
  const project = makeFolder(t, {
    'examples/a/main.tf': 'data "google_compute_network" "main" { name = "tf-test-shared" }\n',
    'tfvcr.config.ts': `export default { examples: { 'examples/*': {} }, examplesFixture: () => '${fixture}' };`,
  });
  t.same(verdicts(await runTests(project, RECORD)), { a: 'passed' });
});

t.test('a random order whose input is unknown in the plan is the same in a replay', async (t) => {
  const project = makeFolder(t, {
    'examples/a/main.tf': `resource "google_pubsub_topic" "first" { name = "tf-test-first" }
resource "random_shuffle" "order" { input = google_pubsub_topic.first.id == "" ? [] : split("", "abcdefgh") }
resource "google_pubsub_topic" "second" {
  name   = "tf-test-second"
  labels = zipmap(split("", "stuvwxyz"), random_shuffle.order.result)
}\n`,
  });
  const { tests } = await runTests(project, ['examples/a', ...RECORD]);
  t.same([tests.a.status, tests.a.notes], ['passed', undefined]);
});
