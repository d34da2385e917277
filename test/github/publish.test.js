import t from 'tap';
import { connectToGitHub, explainFailure, secondsToWait } from '../../dist/github/client.js';
import { publish } from '../../dist/github/publish.js';
import { readStamp, stamped } from '../../dist/github/stamp.js';
import { BOT, startGitHub } from '../support/github.js';

const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];

async function post(github, markdown, { commit = github.head, state = 'success', token, login = BOT, pr = 7 } = {}) {
  const said = [];
  const client = connectToGitHub({ ...github.env, ...(token && { GITHUB_TOKEN: token }) }, (line) => said.push(line));
  const done = await publish(client, { markdown, stamp: { commit, state }, pr, login }).catch((error) => {
    throw explainFailure(error);
  });
  return [...said, ...done].join('\n');
}
const textsOf = ({ comments }) => comments.map(({ body }) => readStamp(body).markdown);

t.test('its own comment is found past the first page', async (t) => {
  const github = await startGitHub(t, NEW);
  for (let count = 0; count < 230; count++) github.addComment('someone', 'LGTM');
  await post(github, 'first', { state: 'failure' });
  await post(github, 'second');
  t.same(textsOf(github).slice(229), ['LGTM', 'second']);
  t.match(github.statuses, [{ state: 'failure' }, { sha: NEW, state: 'success', context: 'tfvcr' }]);
});

for (const token of ['workflow-token', 'user-token']) {
  t.test(`comments that copy or quote the stamp are left alone (${token})`, async (t) => {
    const github = await startGitHub(t, NEW);
    const copy = stamped('copy', { commit: NEW });
    github.addComment('someone', copy);
    github.addComment('other-app[bot]', copy);
    github.addComment(BOT, `Another workflow quotes:\n${copy}`);
    github.addComment('maintainer', `> ${copy}`);
    const before = structuredClone(github.comments);
    await post(github, 'first', { token });
    await post(github, 'second', { token });
    t.same(github.comments.slice(0, 4), before);
    t.same(textsOf(github).slice(4), ['second']);
  });
}

t.test("an app's token is told how to find its comment again", async (t) => {
  const github = await startGitHub(t, NEW);
  t.match(await post(github, 'first', { token: 'app-token' }), "--login 'acme-ci[bot]'");
  await post(github, 'second', { token: 'app-token', login: 'acme-ci[bot]' });
  t.same(textsOf(github), ['second']);
});

t.test("an older commit's run sets its own status, and leaves the newer comment", async (t) => {
  const github = await startGitHub(t, NEW);
  await post(github, 'new', { state: 'failure' });
  t.match(await post(github, 'old', { commit: OLD }), 'Left the comment as it is');
  t.same(textsOf(github), ['new']);
  t.match(github.statuses, [
    { sha: NEW, state: 'failure' },
    { sha: OLD, state: 'success' },
  ]);

  github.head = OLD;
  await post(github, 'after a forced push back');
  t.same(textsOf(github), ['after a forced push back']);
});

t.test('two comments from two first runs become one', async (t) => {
  const github = await startGitHub(t, NEW);
  for (const text of ['one', 'two']) github.addComment(BOT, stamped(text, { commit: OLD }));
  await post(github, 'three');
  t.same(textsOf(github), ['three']);
});

t.test('a long report is shortened, and says so', async (t) => {
  const github = await startGitHub(t, NEW);
  await post(github, `${'- a test with a näme\n'.repeat(4000)}\nThe end.`);
  t.match(textsOf(github)[0], /^_Shortened.*\n\n(- a test with a näme\n)+- … and \d+ more\n\nThe end\.$/);
});

t.test('a rate limit is waited out, but not for ever', async (t) => {
  const github = await startGitHub(t, NEW);
  const limited = (status, seconds) => [status, { message: 'secondary rate limit' }, { 'retry-after': seconds }];
  github.interruptions.push(limited(403, 0), limited(429, 0));
  t.match(await post(github, 'first'), /waiting 0 s.*waiting 0 s.*Added the comment/s);

  github.interruptions.push(...Array(6).fill(limited(429, 0)));
  await t.rejects(post(github, 'second'), { name: 'UsageError', message: /has not lifted/ });
  github.interruptions.push(limited(429, 86_400));
  await t.rejects(post(github, 'second'), { message: /86400 s/ });
});

t.test('the wait is the one that GitHub asks for', async (t) => {
  const wait = (status, message, headers, retries = 0) =>
    secondsToWait({ status, message, response: { headers } }, retries);
  const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1090', date: new Date(1_000_000).toUTCString() };
  t.equal(wait(403, 'API rate limit exceeded', spent), 90);
  t.equal(wait(403, 'secondary rate limit', { 'retry-after': '17' }), 17);
  t.equal(wait(403, 'secondary rate limit', {}), 60);
  t.equal(wait(429, '', {}, 2), 240);
  t.equal(wait(403, 'Resource not accessible by integration', { ...spent, 'x-ratelimit-remaining': '9' }), undefined);
});

t.test('refusals are explained', async (t) => {
  const github = await startGitHub(t, NEW);
  await t.rejects(post(github, 'x', { token: 'fork-token' }), { message: /403.*from a fork.*workflow_run/s });
  await t.rejects(post(github, 'x', { token: 'stale' }), { message: /401.*expired/s });
  await t.rejects(post(github, 'x', { pr: 8 }), { message: /404.*number of the pull request/s });
  t.same([github.comments, github.statuses], [[], []]);
});
