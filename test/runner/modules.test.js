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
    [undefined],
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
