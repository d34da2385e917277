// presubmit and report in checkouts of a real provider, which they build themselves.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { shellCommand } from '../../dist/text/shell.js';
import { fieldFile, providerFiles, testFile } from '../support/checkout.js';
import { makeFolder, runAdvice, tfvcr, writeFiles } from '../support/cli.js';
import { OUTSIDE_ACTIONS } from '../support/github.js';
import { PROGRAMS_ENV, realPrograms } from '../support/programs.js';
import { commit, git, makeRepository } from '../support/review.js';

t.setTimeout(900_000);

const TERRAFORM = ['--terraform', (await realPrograms.terraform()).path];
const env = { ...PROGRAMS_ENV, ...OUTSIDE_ACTIONS, TFVCR_CACHE_DIR: makeFolder(t) };
const IN_SERVICE = (name) => `services/container/${name}`;

async function run(cwd, command, ...args) {
  const file = join(makeFolder(t), 'out.json');
  const result = await tfvcr([command, '--base', 'main', '--json', file, ...TERRAFORM, ...args], { cwd, env });
  const built = [...result.stderr.matchAll(/^Building (\S+) (?:at|from) the (base|work tree)/gm)];
  const json = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return { ...result, ...json, built: built.map(([, name, side]) => `${name} ${side}`) };
}

const recordCommandsIn = (markdown) => /still to record:\n\n```sh\n([^`]*)\n```/.exec(markdown)[1].split('\n');
const statuses = ({ tests }) => tests.map(({ service, name, status }) => `${service}/${name} ${status}`);

async function recordAsTold({ stdout }, cwd) {
  for (const command of recordCommandsIn(stdout)) {
    const filledIn = command.replace('--terraform PATH', shellCommand(TERRAFORM));
    const { exitCode, all } = await runAdvice(`${filledIn} --upstream emulator`, { cwd, env });
    if (exitCode !== 0) throw new Error(all);
  }
}

t.test('one command reviews and tests a branch with uncommitted work', async (t) => {
  const cwd = makeRepository(t, providerFiles('google'));
  git(cwd, 'switch', '--quiet', '--create', 'feature');
  git(cwd, 'switch', '--quiet', 'main');
  commit(cwd, { [IN_SERVICE('later.go')]: fieldFile('later') });
  git(cwd, 'switch', '--quiet', 'feature');
  rmSync(join(cwd, IN_SERVICE('size.go')));
  commit(cwd, { [IN_SERVICE('zone.go')]: fieldFile('zone') });
  writeFiles(cwd, {
    [IN_SERVICE('disk.go')]: fieldFile('disk'),
    [IN_SERVICE('disk_test.go')]: testFile('Disk', 'disk = "ssd"'),
  });
  const stateOfCheckout = () => [git(cwd, 'status', '--short', '--ignored'), git(cwd, 'worktree', 'list')];
  const before = stateOfCheckout();

  const reviewed = await run(cwd, 'report');
  t.same(reviewed.built, ['google work tree', 'google base']);
  t.same(stateOfCheckout(), before);
  t.same(
    reviewed.breakingChanges.map(({ field }) => field),
    ['size'],
    'what main gained later is no part of the base',
  );
  t.same(reviewed.missingTests[0].fields, ['zone']);

  const first = await run(cwd, 'presubmit', '--fail-on', 'none');
  t.same([first.exitCode, first.built, first.missingTests], [1, [], reviewed.missingTests]);
  t.match(
    recordCommandsIn(first.stdout),
    { length: 2, 0: /TestAccDisk.*--go compiled/, 1: '--provider google=build:. ' },
    'the new test is for Go to record',
  );
  t.notMatch(first.stdout, env.TFVCR_CACHE_DIR);

  await recordAsTold(first, cwd);
  commit(cwd);
  const second = await run(cwd, 'presubmit', '--fail-on', 'none');
  t.same([second.exitCode, second.built], [0, []]);
  t.same(statuses(second), ['container/TestAccDisk passed', 'container/TestAccPool passed']);

  writeFiles(cwd, { [IN_SERVICE('disk.go')]: fieldFile('disk', 'missing()') });
  for (const command of ['presubmit', 'report']) {
    const broken = await run(cwd, command, '--fail-on', 'none');
    t.equal(broken.exitCode, 1);
    t.match(
      broken.stdout,
      /## Build failure\n[^#]*```\n# .*\nservices.container.disk\.go:3:\d+: undefined: missing\n```/,
    );
    t.match(broken.stderr, 'undefined: missing');
  }
});

t.test('a change that is in no binary needs one build, or none', async (t) => {
  const base = { ...providerFiles('google'), [IN_SERVICE('own.go')]: fieldFile('own') };
  const cwd = makeRepository(t, base, { 'README.md': 'New\n' });
  t.match(await run(cwd, 'presubmit'), { exitCode: 0, stderr: /^$/ });
  writeFiles(cwd, { GNUmakefile: 'build:\n' });
  t.match(await run(cwd, 'report'), { exitCode: 0, stderr: /^$/, stdout: 'the same as at the base' });
  t.same((await run(cwd, 'presubmit')).built, ['google work tree']);
});

t.test('a base that does not build blocks, unless tests pass', async (t) => {
  const base = { ...providerFiles('google'), [IN_SERVICE('size.go')]: fieldFile('size', 'missing()') };
  const cwd = makeRepository(t, base, providerFiles('google'));
  t.match(await run(cwd, 'report'), { exitCode: 1, failedBuilds: [{ side: 'base', output: 'undefined: missing' }] });
  t.match(await run(cwd, 'presubmit', '--upstream', 'emulator'), {
    exitCode: 0,
    stdout: 'The base of `google` does not build',
  });
});

t.test('GA and beta go into one report', async (t) => {
  const leak = fieldFile('node_config', 'block("host_maintenance_policy", text())');
  const ga = makeRepository(t, providerFiles('google'), { [IN_SERVICE('leak.go')]: leak });
  const beta = makeRepository(t, providerFiles('google-beta'), {
    [IN_SERVICE('size.go')]: fieldFile('beta_size'),
    [IN_SERVICE('size_test.go')]: testFile('Size', 'beta_size = "3"'),
  });
  const cwd = makeFolder(t);
  const both = ['--repo', beta, '--repo', ga];

  const first = await run(cwd, 'presubmit', ...both);
  t.match(first.betaLeaks, [{ provider: 'google', added: ['node_config.host_maintenance_policy'] }]);
  t.same(
    first.missingTests.map(({ provider }) => provider),
    ['google'],
  );
  t.same(
    first.breakingChanges.map(({ provider, field }) => [provider, field]),
    [['google-beta', 'size']],
  );
  t.match(first.stdout, /## Beta leaks \(`google`\)\n.*## Breaking changes \(`google-beta`\)\n/s);
  t.equal(recordCommandsIn(first.stdout).length, 3);

  await recordAsTold(first, cwd);
  const cassetteIn = (folder) => readFileSync(join(folder, 'cassettes/container/TestAccPool.har'), 'utf8');
  t.match([cassetteIn(ga), cassetteIn(beta)], ['.com/v1/', '.com/v1beta1/']);

  const shards = makeFolder(t);
  for (const index of [1, 2])
    await run(cwd, 'presubmit', ...both, '--shard', `${index}/2`, '--json', join(shards, `${index}.json`));
  const merged = await run(cwd, 'presubmit', ...both, '--results', shards, '--fail-on', 'none');
  t.equal(merged.exitCode, 0);
  t.same(statuses(merged), [
    'google-beta/container/TestAccPool passed',
    'google-beta/container/TestAccSize passed',
    'google/container/TestAccPool passed',
  ]);
  t.same(statuses(await run(cwd, 'presubmit', ...both, '--grep', 'Size')), [
    'google-beta/container/TestAccSize passed',
  ]);
  t.same(
    readdirSync(cwd).filter((name) => name !== '.tfvcr'),
    [],
  );
});

t.test('a test that the change adds or edits is compiled', async (t) => {
  const cwd = makeRepository(t, { ...providerFiles('google'), [IN_SERVICE('old_test.go')]: testFile('Old') });
  const record = ['run', 'services', '--mode', 'record', '--upstream', 'emulator', '--provider', 'google=build:.'];
  t.match((await tfvcr([...record, ...TERRAFORM], { cwd, env })).stdout, '2 Go tests ran interpreted');
  commit(cwd);
  git(cwd, 'switch', '--quiet', '--create', 'feature');
  writeFiles(cwd, { [IN_SERVICE('pool_test.go')]: testFile('Pool', 'name = "other"') });
  const ways = ({ tests }) => tests.map(({ name, status, go }) => `${name} ${status} ${go}`);

  const replayed = await run(cwd, 'presubmit');
  t.same(ways(replayed), ['TestAccOld passed interpreted', 'TestAccPool passed interpreted']);
  t.match(replayed.tests[1].notes, ['Go did not run it']);
  t.match(replayed.stdout, /## Not run by Go[\s\S]*TestAccPool.* --go compiled[\s\S]*1 test that Go was to run/);

  writeFiles(cwd, { [IN_SERVICE('new_test.go')]: testFile('New') });
  t.match((await run(cwd, 'presubmit')).tests[0].recordFlags.join(' '), '--go compiled', 'also in a command for many');
  const recorded = await run(cwd, 'presubmit', '--upstream', 'emulator');
  t.same(ways(recorded), [
    'TestAccNew passed compiled',
    'TestAccOld passed interpreted',
    'TestAccPool passed compiled',
  ]);
  t.match(recorded.stdout, /2 Go tests ran compiled, with google checkout \w+/);

  writeFiles(cwd, { [IN_SERVICE('new_test.go')]: `${testFile('New')}\nvar unused int = "text"\n` });
  t.match((await run(cwd, 'presubmit')).stdout, /does not compile[\s\S]*new_test\.go:\d+/);
});

t.test('a new test that only Go can run counts once it is recorded as the report says', async (t) => {
  const source = testFile('Disk', 'disk = "ssd"')
    .replace('"testing"', '"os"\n\t"testing"')
    .replace(
      '\tresource.Test(',
      '\tif _, err := os.ReadDir("."); err != nil {\n\t\tt.Fatal(err)\n\t}\n\tresource.Test(',
    );
  const change = { [IN_SERVICE('disk.go')]: fieldFile('disk'), [IN_SERVICE('disk_test.go')]: source };
  const cwd = makeRepository(t, providerFiles('google'), change);

  const [manual] = (await run(cwd, 'report')).manualTests;
  t.match(manual, { name: 'TestAccDisk', reason: /only Go can run it/, command: /--go compiled/ });
  const recorded = await runAdvice(`${manual.command} --upstream emulator`, { cwd, env });
  t.equal(recorded.exitCode, 0, recorded.all);
  t.match(await run(cwd, 'report'), { manualTests: { length: 0 }, missingTests: { length: 0 } });
});
