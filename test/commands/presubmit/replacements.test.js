// A new recording that replaces what the old one updated, with the real terraform and provider.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, tfvcr, writeFiles } from '../../support/cli.js';
import { PROGRAMS_ENV as env } from '../../support/programs.js';
import { commit, git, makeRepository } from '../../support/review.js';

t.setTimeout(280_000);

const suite = (...settings) => ({
  'suites/container.suite.ts': `export default { service: 'container', tests: [{
    name: 'Cluster',
    steps: ({ uniqueName }) => ${JSON.stringify(settings)}.map((setting) => ({ config: \`
      resource "google_container_cluster" "main" {
        name = "\${uniqueName('cluster')}"
        location = "us-central1-a"
        initial_node_count = 1
        deletion_protection = false
        \${setting}
      }\` })),
  }] };`,
});
const UPDATE = 'resource_labels = { a = "b" }';
const REPLACEMENT = 'description = "other"';
const RECORD = ['run', '--mode', 'record', '--upstream', 'emulator'];

const cwd = makeRepository(t, suite('', UPDATE));
async function presubmit(t, ...flags) {
  const json = join(makeFolder(t), 'out.json');
  const run = await tfvcr(['presubmit', '--base', 'main', '--json', json, ...flags], { cwd, env });
  return { ...run, json, ...JSON.parse(readFileSync(json, 'utf8')) };
}
const FOUND = {
  exitCode: 1,
  stdout: /## Breaking changes[\s\S]*`description` \|.*step 2 of container\/Cluster/,
  breakingChanges: [{ resource: 'google_container_cluster', field: 'description', rule: 'update-became-replacement' }],
};

t.test('the base updates', async (t) => {
  t.equal((await tfvcr(RECORD, { cwd, env })).exitCode, 0);
  commit(cwd);
  git(cwd, 'switch', '--quiet', '--create', 'feature');
});

t.test('a step that is added and replaces is no finding', async (t) => {
  writeFiles(cwd, suite('', REPLACEMENT, `${REPLACEMENT}\n${UPDATE}`));
  const { exitCode, breakingChanges } = await presubmit(t, '--upstream', 'emulator');
  t.strictSame([exitCode, breakingChanges], [0, []]);
  git(cwd, 'checkout', '--quiet', '--', '.');
});

t.test("presubmit's own recording blocks, also once its results are merged", async (t) => {
  writeFiles(cwd, suite('', REPLACEMENT));
  const run = await presubmit(t, '--upstream', 'emulator');
  t.match(run, FOUND);
  t.match(run.stderr, 'Step 2 now replaces google_container_cluster.main');
  t.match(await tfvcr(['report', '--results', run.json], { cwd, env }), { exitCode: 1, stdout: FOUND.stdout });
});

t.test('so does a cassette that the change brings, until a label lifts that', async (t) => {
  commit(cwd);
  t.match(await presubmit(t), FOUND);
  t.match(await presubmit(t, '--label', 'override-breaking-change'), { ...FOUND, exitCode: 0 });
});
