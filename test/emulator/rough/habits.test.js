// Each habit alone around the tame emulator, with loaded dice and a clock that the test sets.
import t from 'tap';
import { createEmulator } from '../../../dist/emulator/emulator.js';
import { chanceFaults } from '../../../dist/emulator/rough/chance-faults.js';
import { expiringTokens } from '../../../dist/emulator/rough/expiring-tokens.js';
import { forbiddenTags } from '../../../dist/emulator/rough/forbidden-tags.js';
import { lateAccounts } from '../../../dist/emulator/rough/late-accounts.js';
import { lingeringAccounts } from '../../../dist/emulator/rough/lingering-accounts.js';
import { reconciling } from '../../../dist/emulator/rough/reconciling.js';
import { slowOperations } from '../../../dist/emulator/rough/slow-operations.js';
import { armClient, CLUSTER_BODY, clusterPath, GROUP } from '../../support/azure.js';
import { CLUSTER, googleClient, ZONE } from '../../support/google-emulator.js';

const ACCOUNTS = '/v1/projects/acme/serviceAccounts';
const ACCOUNT = `${ACCOUNTS}/tf-test%40acme.iam.gserviceaccount.com`;
const NETWORKS = '/compute/v1/projects/acme/global/networks';

/** By default the dice say yes, and give the highest number. */
function cloudWith(habit, loaded = {}) {
  const time = { now: 0 };
  const dice = { chance: () => true, between: (_, most) => most, ...loaded };
  const tame = createEmulator();
  const handler = habit(tame, dice, () => time.now);
  return { ...googleClient({ handler }), arm: armClient(handler), tame: googleClient({ handler: tame }), time };
}

async function repeat(times, action) {
  const results = [];
  while (results.length < times) results.push(await action());
  return results;
}

const inTurn = (...answers) => ({ chance: () => answers.shift() ?? false });

t.test('a cluster reconciles for a few reads, some reads after each write', async (t) => {
  const { read, write, createCluster } = cloudWith(reconciling, { between: (least) => least });
  const status = async () => (await read(CLUSTER)).status;
  t.equal((await createCluster()).status, 'RUNNING');
  t.strictSame(await repeat(4, status), ['RECONCILING', 'RECONCILING', 'RUNNING', 'RUNNING']);
  await write('POST', `${CLUSTER}/nodePools`, { nodePool: { name: 'np', initialNodeCount: 1 } });
  t.strictSame(await repeat(4, status), ['RUNNING', 'RECONCILING', 'RECONCILING', 'RUNNING']);
});

t.test('a deleted service account can be read for some seconds', async (t) => {
  const { send, accepted, read, time } = cloudWith(lingeringAccounts);
  const account = await accepted('POST', ACCOUNTS, { accountId: 'tf-test' });
  await accepted('DELETE', ACCOUNT);
  time.now = 7999;
  t.strictSame(await read(`/v1/projects/-/serviceAccounts/${account.email}`), account);
  t.equal((await send('DELETE', ACCOUNT)).status, 404);
  time.now = 8000;
  t.equal((await send('GET', ACCOUNT)).status, 404);
});

t.test('a new account with the name of a lingering one is read as itself', async (t) => {
  const { accepted, read } = cloudWith(lingeringAccounts);
  await accepted('POST', ACCOUNTS, { accountId: 'tf-test' });
  await accepted('DELETE', ACCOUNT);
  await accepted('POST', ACCOUNTS, { accountId: 'tf-test', serviceAccount: { displayName: 'Second' } });
  t.equal((await read(ACCOUNT)).displayName, 'Second');
});

t.test('only the first reads of a new service account miss it, and only at once', async (t) => {
  for (const [delay, statuses] of [
    [0, [404, 404, 200]],
    [3000, [200, 200, 200]],
  ]) {
    const { send, accepted, time } = cloudWith(lateAccounts);
    await accepted('POST', ACCOUNTS, { accountId: 'tf-test' });
    time.now = delay;
    t.strictSame(await repeat(3, async () => (await send('GET', ACCOUNT)).status), statuses);
  }
});

t.test('a deleted tag key or value answers 403', async (t) => {
  const { send, accepted, read } = cloudWith(forbiddenTags);
  const key = (await accepted('POST', '/v3/tagKeys', { parent: 'projects/acme', shortName: 'env' })).response;
  const value = (await accepted('POST', '/v3/tagValues', { parent: key.name, shortName: 'ci' })).response;
  for (const { name, parent } of [value, key]) {
    t.equal((await read(`/v3/${name}`)).parent, parent);
    await accepted('DELETE', `/v3/${name}`);
    t.match((await send('GET', `/v3/${name}`)).body.error, {
      code: 403,
      status: 'PERMISSION_DENIED',
      message: `'${name}' (or it may not exist)`,
    });
  }
  t.equal((await send('GET', ACCOUNT)).status, 404);
});

t.test('a token that the emulator issued expires, and no other does', async (t) => {
  const { send, accepted, time } = cloudWith(expiringTokens);
  const statusWith = async (token) => (await send('GET', ACCOUNTS, '', { authorization: `Bearer ${token}` })).status;
  for (const path of ['/token', '/v1/token']) {
    const { access_token, expires_in } = await accepted('POST', path, 'grant_type=any');
    time.now += expires_in * 1000 - 1;
    t.equal(await statusWith(access_token), 200);
    time.now += 1;
    t.equal(await statusWith(access_token), 401);
  }
  t.equal(await statusWith('made-up'), 200);
});

t.test('an operation of GKE, Compute or AKS takes several polls', async (t) => {
  const { accepted, read, arm } = cloudWith(slowOperations);
  for (const [path, body] of [
    [`${ZONE}/clusters`, { cluster: { name: 'c', initialNodeCount: 1 } }],
    [NETWORKS, { name: 'net' }],
  ]) {
    const { status, selfLink } = await accepted('POST', path, body);
    const polls = await repeat(4, async () => (await read(new URL(selfLink).pathname)).status);
    t.strictSame([status, ...polls], ['RUNNING', 'RUNNING', 'RUNNING', 'RUNNING', 'DONE']);
  }
  await arm.call('PUT', GROUP, { location: 'westus2' });
  const { headers } = await arm.call('PUT', clusterPath('c'), CLUSTER_BODY);
  const polls = await repeat(4, async () => (await arm.call('GET', headers['azure-asyncoperation'])).json.status);
  t.strictSame(polls, ['InProgress', 'InProgress', 'InProgress', 'Succeeded']);
});

t.test('a refused request is not done, and its third attempt is', async (t) => {
  const { send, tame } = cloudWith(chanceFaults, { between: (least) => least });
  for (const { body } of await repeat(2, () => send('POST', NETWORKS, { name: 'net' }))) {
    t.match(body.error, { code: 429, status: 'RESOURCE_EXHAUSTED', details: [{ reason: 'RATE_LIMIT_EXCEEDED' }] });
  }
  t.equal((await tame.send('GET', `${NETWORKS}/net`)).status, 404);
  t.equal((await send('POST', NETWORKS, { name: 'net' })).status, 200);
});

t.test('Azure refuses in its own words, but never a request for a token', async (t) => {
  const { arm } = cloudWith(chanceFaults);
  t.match(await arm.call('GET', GROUP), {
    status: 503,
    headers: { 'retry-after': '1' },
    json: { error: { code: 'ServiceUnavailable' } },
  });
  const form = 'client_id=a&client_secret=b';
  t.equal((await arm.call('POST', 'https://login.microsoftonline.com/t/oauth2/v2.0/token', form)).status, 200);
});

t.test('an answer is lost only where the request can be sent again', async (t) => {
  const notRefusedButLost = () => inTurn(false, true);
  t.equal((await cloudWith(chanceFaults, notRefusedButLost()).send('POST', NETWORKS, { name: 'net' })).status, 200);

  const gke = cloudWith(chanceFaults, notRefusedButLost());
  await gke.tame.createCluster();
  t.equal((await gke.send('DELETE', CLUSTER)).status, 200);

  const { send, tame } = cloudWith(chanceFaults, notRefusedButLost());
  await tame.accepted('POST', NETWORKS, { name: 'net' });
  t.strictSame(await repeat(2, async () => (await send('DELETE', `${NETWORKS}/net`)).status), [503, 404]);
});

t.test('the seed decides the faults, which strike a few requests in a hundred', async (t) => {
  function statusesWith(rough) {
    const { send } = googleClient({ rough });
    return repeat(2000, async () => (await send('GET', ACCOUNTS)).status);
  }
  const statuses = await statusesWith('1');
  t.equal(String(await statusesWith('1')), String(statuses));
  t.not(String(await statusesWith('another')), String(statuses));
  t.strictSame([...new Set(statuses)].sort(), [200, 429, 500, 502, 503]);
  const share = statuses.filter((status) => status !== 200).length / statuses.length;
  t.ok(share > 0.03 && share < 0.06, `${share} of the requests fail`);
  t.strictSame([...new Set(await statusesWith(undefined))], [200]);
});
