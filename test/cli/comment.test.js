import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { stamped } from '../../dist/github/stamp.js';
import { makeFolder, tfvcr } from '../support/cli.js';
import { startGitHub } from '../support/github.js';

const [HEAD, OTHER] = ['a'.repeat(40), 'b'.repeat(40)];
const REPORT = stamped('## Report\n\nAll is well.\n', { commit: HEAD, state: 'success', summary: '3 passed' });

async function setUp(t, files) {
  const github = await startGitHub(t, HEAD);
  const cwd = makeFolder(t, files);
  const comment = (args, env) => tfvcr(['comment', ...args], { cwd, env: { ...github.env, ...env } });
  return { github, cwd, comment };
}

t.test('a report saved with a BOM and CRLF keeps its verdict', async (t) => {
  const { github, comment } = await setUp(t, { 'report.md': `\ufeff${REPORT.replaceAll('\n', '\r\n')}` });
  t.match(await comment(['report.md', '--pr', '7']), { exitCode: 0, stdout: /Added the comment/ });
  t.match(github.comments, [{ body: REPORT.trim() }]);
  t.same(github.statuses, [{ sha: HEAD, state: 'success', context: 'tfvcr', description: '3 passed' }]);
});

t.test('Markdown without a verdict sets no status', async (t) => {
  const { github, comment } = await setUp(t, { 'notes.md': '# Notes\n' });
  t.match(await comment(['notes.md', '--pr', '7']), { exitCode: 0, stdout: /no commit status/ });
  t.same([github.comments.length, github.statuses], [1, []]);
});

t.test("with a fork's token the report is still in the job's summary", async (t) => {
  const { cwd, comment } = await setUp(t, { 'report.md': REPORT });
  const env = { GITHUB_TOKEN: 'fork-token', GITHUB_STEP_SUMMARY: 'summary.md' };
  t.match(await comment(['report.md', '--pr', '7'], env), {
    exitCode: 2,
    stderr: /^tfvcr: GitHub answered 403.*fork/s,
  });
  t.match(readFileSync(join(cwd, 'summary.md'), 'utf8'), '## Report\n\nAll is well.');
});

t.test('after a workflow_run, the event names the pull request and the commit, not the report', async (t) => {
  const run = { head_sha: HEAD, head_branch: 'feature', head_repository: { owner: { login: 'fork' } } };
  const { github, comment } = await setUp(t, {
    'report.md': REPORT.replace(HEAD, OTHER),
    'event.json': JSON.stringify({ workflow_run: { ...run, html_url: 'https://github.test/runs/1' } }),
  });
  await comment(['report.md'], { GITHUB_EVENT_PATH: 'event.json' });
  t.match(github.statuses, [{ sha: HEAD, target_url: 'https://github.test/runs/1' }]);

  github.head = OTHER;
  t.match(await comment(['report.md'], { GITHUB_EVENT_PATH: 'event.json' }), { exitCode: 0, stdout: /Posted nothing/ });
  t.equal(github.statuses.length, 1);
});

t.test('wrong usage exits 2 and asks GitHub nothing', async (t) => {
  const { github, comment } = await setUp(t, { 'report.md': REPORT, 'empty.md': '\n' });
  for (const [args, env, stderr] of [
    [['empty.md', '--pr', '7'], {}, 'empty.md is empty'],
    [['absent.md', '--pr', '7'], {}, 'Could not read absent.md'],
    [['report.md', '--pr', 'seven'], {}, 'must be a number'],
    [['report.md', '--pr', '7', '--page-url', 'page.html'], {}, 'must be an http(s) address'],
    [['report.md'], {}, '--pr N'],
    [['report.md', '--pr', '7'], { GITHUB_TOKEN: '' }, 'GITHUB_TOKEN is not set'],
  ]) {
    t.match(await comment(args, env), { exitCode: 2, stderr });
  }
  t.same(github.requests, []);
});
