// A pull request from its first push to its second, with the real terraform and provider and the action's own scripts.
import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'tap-yaml';
import { makeFolder, ROOT, tfvcr, writeFiles } from '../../support/cli.js';
import { startGitHub } from '../../support/github.js';
import { PROGRAMS_ENV } from '../../support/programs.js';
import { commit, git, makeRepository } from '../../support/review.js';

t.setTimeout(280_000);

const cluster = (name, body, more = '') => `{
  name: '${name}', ${more}
  steps: ({ uniqueName, zone }) => [{ config: \`resource "google_container_cluster" "main" {
    name = "\${uniqueName('cluster')}"
    location = "\${zone}"
    initial_node_count = 1
    deletion_protection = false
    ${body}
  }\` }],
}`;
const disk = (size) => cluster('Cluster_disk', `node_config { disk_size_gb = ${size} }`);
const suite = (service, ...tests) => `export default { service: '${service}', tests: [${tests}] };\n`;
const SUITE = 'suites/container.suite.ts';

const cwd = makeRepository(t, {
  [SUITE]: suite('container', disk(100)),
  // It has no cassette, so it would fail if it were run.
  'suites/other.suite.ts': suite('other', cluster('Unaffected', '')),
});
const github = await startGitHub(t);
const env = { ...PROGRAMS_ENV, ...github.env, GITHUB_TOKEN: '' };
const { steps } = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs;

function actionStep(id, folder, temp, variables) {
  const script = stepOf(id).run;
  const runner = { GITHUB_ACTION_PATH: ROOT, RUNNER_TEMP: temp, GITHUB_OUTPUT: join(temp, 'output'), ARGS: '' };
  return execa('bash', ['-eo', 'pipefail', '-c', script], {
    cwd: folder,
    reject: false,
    env: { ...env, ...SERVER, ...runner, ...variables },
  });
}

const SERVER = { GITHUB_SERVER_URL: 'https://github.test' };
const PAGE_URL = 'https://github.test/acme/provider/actions/runs/41/artifacts/5';
const stepOf = (id) => steps.find((step) => step.id === id);
const filledIn = (text, temp) =>
  text.replace('${{ inputs.artifact }}', 'tfvcr-report').replace('${{ runner.temp }}', temp);

/** What the two workflows do for the newest commit. */
async function push(t, args) {
  github.head = git(cwd, 'rev-parse', 'HEAD');
  const pull = {
    number: 7,
    head: { sha: github.head },
    user: { login: 'author' },
    requested_reviewers: [{ login: 'reviewer' }],
  };
  const run = { head_sha: github.head, head_branch: 'feature', head_repository: { owner: { login: 'fork' } } };
  const temp = makeFolder(t, {
    'pull.json': JSON.stringify({ pull_request: pull }),
    'run.json': JSON.stringify({ workflow_run: run }),
    'tfvcr/page-url.txt': 'stale',
  });
  const presubmit = await actionStep('run', cwd, temp, {
    COMMAND: 'presubmit',
    ARGS: `--base 'main'\n${args}`,
    GITHUB_EVENT_PATH: join(temp, 'pull.json'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary.md'),
    GITHUB_RUN_ID: '41',
    PAGE: filledIn(stepOf('run').env.PAGE),
  });
  t.notOk(existsSync(join(temp, 'tfvcr/page-url.txt')), "an earlier page's address is removed");
  const page = readFileSync(filledIn(stepOf('page').with.path, temp), 'utf8');
  await actionStep('address', cwd, temp, { PAGE_URL });
  const variables = { COMMAND: 'comment', GITHUB_TOKEN: 'workflow-token', GITHUB_EVENT_PATH: join(temp, 'run.json') };
  const post = () => actionStep('post', temp, temp, variables);
  t.match(await post(), { exitCode: 0, stderr: /^$/ }, 'the report is posted', { presubmit: presubmit.stderr });
  return { ...presubmit, post, page, summary: readFileSync(join(temp, 'summary.md'), 'utf8') };
}

t.test('the base has a cassette, and the change adds a manual-only test and alters a request', async (t) => {
  const recording = await tfvcr(['run', SUITE, '--mode', 'record', '--upstream', 'emulator'], { cwd, env });
  t.equal(recording.exitCode, 0, 'recorded', { stdout: recording.stdout });
  commit(cwd);
  git(cwd, 'switch', '--quiet', '--create', 'feature');
  commit(cwd, { [SUITE]: suite('container', disk(50), cluster('Cluster_gpu', '', "requires: ['gpu'],")) });
});

let first;
const CHANGE = /\| `cluster\.\S*diskSizeGb` \| `100` \| `50` \|/;

t.test('the first push blocks, with the changed path and the command that records it', async (t) => {
  first = await push(t, '');
  t.equal(first.exitCode, 1);
  const [{ body }] = github.comments;
  t.match(body, /Manual Verification Required.*Cluster_gpu.*--allow gpu.*## Analytics/s);
  t.match(body, '| 2 | 0 | 1 | 1 |');
  t.notMatch(body, /Unaffected|`other`/);
  t.match(body, `tfvcr run ${SUITE} --grep '^Cluster_disk$' --mode record\n\`\`\``);
  t.match(body, CHANGE);
  t.match(body, /\[!CAUTION].*\(https:\/\/github.test\/acme\/provider\/actions\/runs\/41\) · @author @reviewer$/s);
  t.match(first.summary, CHANGE);
  t.match(first.page, /may not merge yet.*Manual Verification Required.*<mark>100<\/mark>.*<mark>50<\/mark>/s);
  t.match(body, /^<!-- tfvcr .*\n🔴 .*\n\*\*Tests:.*\n\*\*Next:.*\n\n\[Open the report as a page.*artifacts\/5\)\n\n/);
  t.match(github.statuses, [{ sha: github.head, state: 'failure' }]);
});

t.test('the second push is recorded in shards, and its merged report replaces the first', async (t) => {
  commit(cwd, { 'README.md': 'The disk is smaller now.\n' });
  const flags = ['presubmit', '--base', 'main', '--upstream', 'emulator'];
  for (const index of [1, 2]) {
    const { exitCode, stdout } = await tfvcr([...flags, '--shard', `${index}/2`, '--json', `shards/${index}.json`], {
      cwd,
      env,
    });
    t.match({ exitCode, stdout }, { exitCode: 0, stdout: '"state":"pending"' });
  }
  t.match(await push(t, '--results shards'), {
    exitCode: 0,
    page: /This change may merge.*Replay of the new cassette/s,
  });
  t.equal(github.comments.length, 1);
  const [{ body }] = github.comments;
  t.match(body, '| `container/Cluster_disk` | 🟢 from the emulator | 🟢 passed |');
  t.match(body, CHANGE);
  t.match(body, /Manual Verification Required.*1 of 1 pass rests on the emulator/s);
  t.match(github.statuses[1], { sha: github.head, state: 'success' });

  await first.post();
  t.equal(github.comments[0].body, body, 'a late run of the first push changes nothing');
});

t.test('results of another commit are refused, and leave no earlier report behind', async (t) => {
  commit(cwd);
  writeFiles(cwd, { 'report.md': github.comments[0].body, 'page.html': first.page });
  const outputs = ['--output', 'report.md', '--html', 'page.html'];
  const merge = await tfvcr(['presubmit', '--results', 'shards', ...outputs], { cwd, env });
  t.match(merge, { exitCode: 2, stderr: 'they are of commit' });
  t.throws(() => readFileSync(join(cwd, 'report.md')), { code: 'ENOENT' });
  t.notOk(existsSync(join(cwd, 'page.html')));
});

t.test("the page is uploaded under its file's name, before the report that carries its address", async (t) => {
  const { name, path, archive } = stepOf('page').with;
  t.same([name, archive], [basename(path), false]);
  const order = steps.filter(({ id, uses }) => id === 'address' || uses?.startsWith('actions/upload-artifact'));
  t.same(
    order.map(({ id = 'report' }) => id),
    ['page', 'address', 'report'],
  );
});

t.test("posting from the same job links to the page, and only to an artifact of the repository's", async (t) => {
  async function post(url) {
    const files = { 'tfvcr/report.md': 'With a page.', 'pull.json': '{"pull_request": {"number": 7}}' };
    const temp = makeFolder(t, { ...files, 'tfvcr/page-url.txt': `${url}\n` });
    const event = join(temp, 'pull.json');
    await actionStep('post', temp, temp, {
      COMMAND: 'presubmit',
      GITHUB_TOKEN: 'workflow-token',
      GITHUB_EVENT_PATH: event,
    });
    return github.comments[0].body;
  }
  t.match(await post(PAGE_URL), `(${PAGE_URL})`);
  t.match(await post(PAGE_URL.replace('acme', 'other')), /With a page\.$/);
  t.match(await post(`${PAGE_URL} --pr 8`), /With a page\.$/);
});

t.test('the action posts where xargs runs nothing for empty input, as on macOS', async (t) => {
  const temp = makeFolder(t, { 'tfvcr/report.md': 'A report.', 'pull.json': '{"pull_request": {"number": 7}}' });
  writeFileSync(join(temp, 'xargs'), '#!/bin/sh\nPATH=${PATH#*:} exec xargs -r "$@"\n', { mode: 0o755 });
  const variables = { COMMAND: 'comment', GITHUB_TOKEN: 'workflow-token', GITHUB_EVENT_PATH: join(temp, 'pull.json') };
  await actionStep('post', temp, temp, { ...variables, PATH: `${temp}:${process.env.PATH}` });
  t.match(github.comments[0].body, 'A report.');
});

t.test("the action uses the job's Node where it can, and otherwise gives it back", async (t) => {
  const temp = makeFolder(t);
  await actionStep('found', temp, temp, {});
  t.match(readFileSync(join(temp, 'output'), 'utf8'), 'fits=true');

  const old = makeFolder(t, { go: '' });
  writeFileSync(join(old, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await actionStep('found', old, old, { PATH: `${old}:${process.env.PATH}` });
  t.equal(readFileSync(join(old, 'output'), 'utf8'), `node=${join(old, 'node')}\n`);
  await actionStep('restore', old, old, { NODE: join(old, 'node'), GITHUB_PATH: join(old, 'path') });
  const links = readFileSync(join(old, 'path'), 'utf8').trim();
  t.strictSame([readdirSync(links), readlinkSync(join(links, 'node'))], [['node'], join(old, 'node')]);
});
