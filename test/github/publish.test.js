import t from 'tap';
import { connectToGitHub, explainFailure } from '../../dist/github/client.js';
import { publish } from '../../dist/github/publish.js';
import { readStamp, stamped } from '../../dist/github/stamp.js';
import { BOT, startGitHub } from '../support/github.js';

const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];

/** Lets every write through at once, and makes the plugin's second last no time. */
const UNSPACED = { key: () => ({ schedule: async () => {} }) };
const NO_WAITING = { write: UNSPACED, notifications: UNSPACED, retryAfterBaseValue: 0 };

async function post(
  github,
  markdown,
  { commit = github.head, state = 'success', token, login = BOT, pr = 7, pageUrl } = {},
) {
  const said = [];
  const env = { ...github.env, ...(token && { GITHUB_TOKEN: token }) };
  const client = connectToGitHub(env, (line) => said.push(line), NO_WAITING);
  const done = await publish(client, { markdown, stamp: { commit, state }, pr, login, pageUrl }).catch((error) => {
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

t.test('the link to the page follows the opening lines, also where the last sections are cut', async (t) => {
  const github = await startGitHub(t, NEW);
  const sections = `## Section\n\n${'word '.repeat(400)}\n\n`.repeat(100);
  await post(github, `One  \nTwo  \nThree\n\n${sections}`, { pageUrl: 'https://github.test/page' });
  t.match(textsOf(github)[0], /\nOne {2}\nTwo {2}\nThree\n\n\[Open .*\]\(https:\/\/github.test\/page\)\n\n## Section/);
  t.match(textsOf(github)[0], /and \d+ more parts/);
});

const secondaryLimit = (status, seconds) => [
  status,
  { message: 'You have exceeded a secondary rate limit' },
  seconds && { 'retry-after': seconds },
];

t.test('a rate limit is waited out, but not for ever', async (t) => {
  const github = await startGitHub(t, NEW);
  github.interruptions.push(secondaryLimit(403, 3660), ...Array(4).fill(secondaryLimit(429, 2)));
  t.match(await post(github, 'first'), /waiting 3660 s(.*waiting 2 s){4}.*Added the comment/s);

  github.interruptions.push(...Array(6).fill(secondaryLimit(429, 2)));
  await t.rejects(post(github, 'second'), { name: 'UsageError', message: /has not lifted/ });
  github.interruptions.push(secondaryLimit(429, 3661));
  await t.rejects(post(github, 'second'), { name: 'UsageError', message: /Try again in 3661 s/ });
  t.same(textsOf(github), ['first']);
});

t.test('each request has five retries of its own', async (t) => {
  const github = await startGitHub(t, NEW);
  const fiveLimits = Array(5).fill(secondaryLimit(403, 1));
  github.interruptions.push(...fiveLimits, [200, { head: { sha: NEW } }], ...fiveLimits);
  t.match(await post(github, 'first'), /(waiting 1 s.*){10}Added the comment/s);
});

t.test('the wait is the one that GitHub asks for', async (t) => {
  const github = await startGitHub(t, NEW);
  const now = Date.now();
  t.capture(Date, 'now', () => now);
  const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(now / 1000) + 90 };
  github.interruptions.push([403, { message: 'API rate limit exceeded' }, spent]);
  github.interruptions.push(secondaryLimit(403, 17), secondaryLimit(403));
  t.match(await post(github, 'first'), /waiting 91 s.*waiting 17 s.*waiting 60 s/s, 'until a second after the reset');

  github.interruptions.push([403, { message: 'Resource not accessible' }, { ...spent, 'x-ratelimit-remaining': '9' }]);
  await t.rejects(post(github, 'second'), { message: /answered 403/ }, 'another 403 is not retried');
});

t.test('refusals are explained', async (t) => {
  const github = await startGitHub(t, NEW);
  await t.rejects(post(github, 'x', { token: 'fork-token' }), { message: /403.*from a fork.*workflow_run/s });
  await t.rejects(post(github, 'x', { token: 'stale' }), { message: /401.*expired/s });
  await t.rejects(post(github, 'x', { pr: 8 }), { message: /404.*number of the pull request/s });
  t.same([github.comments, github.statuses], [[], []]);
});
