// Which tests presubmit chooses in a provider's repository. None has a cassette, so Terraform is never started.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { tfvcr } from '../support/cli.js';
import { OUTSIDE_ACTIONS } from '../support/github.js';
import { goFile, goTest, MODULE } from '../support/go.js';
import { PROGRAMS_ENV, realPrograms } from '../support/programs.js';
import { makeRepository } from '../support/review.js';

t.setTimeout(280_000);

const testFile = (name) => goFile(goTest(name, '{Config: ´resource "google_compute_network" "n" { name = "n" }´}'));
const BASE = {
  'go.mod': `module ${MODULE}\n`,
  'services/compute/network_test.go': testFile('Network'),
  'services/dns/zone_test.go': testFile('Zone'),
};
const env = { ...PROGRAMS_ENV, ...OUTSIDE_ACTIONS };

async function presubmit(t, change, ...args) {
  const cwd = makeRepository(t, BASE, change);
  const run = await tfvcr(['presubmit', '--base', 'main', '--json', 'out.json', ...args], { cwd, env });
  return { ...run, ...(run.exitCode < 2 && JSON.parse(readFileSync(join(cwd, 'out.json'), 'utf8'))) };
}
const namesOf = ({ tests }) => tests.map(({ name }) => name);

t.test("a package's change runs its own tests, and asks for a build", async (t) => {
  const run = await presubmit(t, { 'services/dns/zone.go': 'package dns\n' });
  t.same(namesOf(run), ['TestAccZone']);
  t.match(run, { exitCode: 1, stdout: 'the tests did not run it', diff: [{ files: 1 }] });
});

t.test('shared code runs all tests, on the new provider', async (t) => {
  const { path } = await realPrograms.provider('google');
  const run = await presubmit(
    t,
    { 'transport/config.go': 'package transport\n' },
    '--new-provider',
    path,
    '--reporter',
    'tap',
  );
  t.same(namesOf(run), ['TestAccNetwork', 'TestAccZone']);
  t.same([run.scope.everything, run.scope.unbuiltProvider], [{ file: 'transport/config.go' }, undefined]);
  t.match(run.tests[0].command, `google=${path}`);
  t.match(run.stdout, /^TAP version 14\n1\.\.2\nnot ok 1 - compute\/TestAccNetwork/);
});

t.test('a change to docs alone runs nothing, and may merge', async (t) => {
  const run = await presubmit(t, { 'website/docs/r/zone.html.markdown': '# Zone\n' });
  t.same([run.exitCode, run.tests], [0, []]);
  t.match(run.stdout, 'only documentation changed');
});

const SUITE = `export default { service: 'dns', tests: [{ name: 'Zone', requires: ['gpu'], steps: () => [{ config: 'locals {}' }] }] };`;

t.test('a change outside the working folder is not taken for one to docs alone', async (t) => {
  const base = { 'module/main.tf': '', 'test/suites/zone.suite.ts': SUITE };
  const stdoutAfter = async (change) => {
    const cwd = join(makeRepository(t, base, { 'test/README.md': 'New\n', ...change }), 'test');
    return (await tfvcr(['presubmit', '--base', 'main'], { cwd, env })).stdout;
  };
  t.match(await stdoutAfter({ 'module/main.tf': 'locals {}\n' }), 'No test calls the changed module `../module`');
  t.match(await stdoutAfter({ 'module/new.tf': 'locals {}\n' }), 'No test calls the changed module `../module`');
  t.match(await stdoutAfter({ 'docs/picture.svg': '<svg/>' }), 'only documentation changed');
});

t.test('the report says where suites ran in place of the Go tests', async (t) => {
  const run = await presubmit(t, { 'suites/zone.suite.ts': SUITE });
  t.same(namesOf(run), ['Zone']);
  t.match(run.stdout, 'Only the suites ran');
});

for (const command of ['run', 'presubmit']) {
  t.test(`a ${command} that cannot start leaves no earlier results`, async (t) => {
    const cwd = makeRepository(t, { 'out.json': '{}' });
    t.match(await tfvcr([command, '--json', 'out.json'], { cwd, env }), { exitCode: 2 });
    t.notOk(existsSync(join(cwd, 'out.json')));
  });
}

t.test('a project without tests is an error, not a pass', async (t) => {
  const cwd = makeRepository(t, { 'run.sh': '' }, { 'run.sh': 'true\n' });
  t.match(await tfvcr(['presubmit', '--base', 'main'], { cwd, env }), { exitCode: 2, stderr: 'there are no tests' });
  const module = makeRepository(t, { 'main.tf': '' }, { 'main.tf': 'locals {}\n' });
  t.match(await tfvcr(['presubmit', '--base', 'main', '--no-upgrade-test'], { cwd: module, env }), {
    exitCode: 1,
    stdout: 'No test calls the changed module',
  });
});
