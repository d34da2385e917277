import { join } from 'node:path';
import t from 'tap';
import { OWN_ERROR_HEADER } from '../../dist/model/exchange.js';
import { openUpstream } from '../../dist/session/upstream.js';
import { makeFolder } from '../support/cli.js';
import { API, goVcrText } from '../support/go-vcr.js';
import { CLUSTERS, OPERATIONS, request } from '../support/traffic.js';

const POOLS = `${API}/pools`;
const TEST = { service: 'any', name: 'any' };

t.capture(console, 'error');

const get = (url, answer, status = 200) => ['GET', url, undefined, status, answer];
const write = (method, url, body, answer = body, status = 200) => [method, url, body, status, answer];

const upstreamOf = (t, interactions) =>
  openUpstream(`go-vcr:${join(makeFolder(t, { 'a.yaml': goVcrText(interactions) }), 'a.yaml')}`, {});

/** A function that sends a request, and gives the JSON of a success or the status of anything else. It throws tfvcr's own errors. */
async function cloudOf(t, interactions) {
  const send = (await upstreamOf(t, interactions)).open(TEST);
  return async (method, url, body) => {
    const response = await send(request(method, url, body));
    if (response.headers[OWN_ERROR_HEADER]) throw new Error(JSON.parse(response.body).error.message);
    return response.status === 200 ? JSON.parse(response.body.toString() || '{}') : response.status;
  };
}

t.test('a random name and the account go into later paths and answers', async (t) => {
  const pool = (name, project) => ({ name, project_id: project, link: `pools/${name}`, other: 'tf-pool-calm-owls' });
  const recorded = pool('tf-pool-calm-owl', 'theirs');
  const send = await cloudOf(t, [
    write('POST', POOLS, { name: recorded.name, project_id: 'theirs' }, recorded),
    get(`${POOLS}/tf-pool-calm-owl`, recorded),
    get(`${POOLS}?name=tf-pool-calm-owl&organization_id=theirs`, [recorded]),
  ]);
  const mine = pool('tf-pool-bold-fox', 'mine');
  t.same(await send('POST', POOLS, { name: mine.name, project_id: 'mine' }), mine);
  t.same(await send('GET', `${POOLS}/tf-pool-bold-fox`), mine);
  t.same(await send('GET', `${POOLS}?name=tf-pool-bold-fox`), [mine]);
  await t.rejects(send('GET', `${POOLS}/tf-pool-shy-yak`), /has no answer to GET \/v1\/pools\/tf-pool-shy-yak/);
});

t.test('a random suffix is replaced in the names that the cloud makes from it', async (t) => {
  const send = await cloudOf(t, [write('POST', POOLS, { name: 'np-k3j9x0aa' }, { group: 'vm-k3j9x0aa-1' })]);
  t.same(await send('POST', POOLS, { name: 'np-77bqzm2c' }), { group: 'vm-77bqzm2c-1' });
});

t.test('a name that was only looked for is not tied to one of the file', async (t) => {
  const send = await cloudOf(t, [
    get(`${POOLS}/np-aaaa1111`, {}, 404),
    get(`${POOLS}/np-bbbb2222`, {}, 404),
    write('POST', POOLS, { name: 'np-aaaa1111', size: 1 }),
    write('POST', POOLS, { name: 'np-bbbb2222', size: 2 }),
  ]);
  t.equal(await send('GET', `${POOLS}/np-dddd4444`), 404);
  t.same(await send('POST', POOLS, { name: 'np-dddd4444', size: 2 }), { name: 'np-dddd4444', size: 2 });
});

t.test('what may differ in a body, and what may not', async (t) => {
  const recorded = { type: 'e2-standard-4', disk: 'pd-standard', size: 1, tags: ['a', 'b'], unset: null };
  Object.assign(recorded, { name: 'pool-1', password: 'old', expires_at: '2024-01-01T00:00:00Z' });
  const sendWith = async (change) => {
    const send = await cloudOf(t, [write('POST', POOLS, recorded)]);
    return send('POST', POOLS, { ...recorded, ...change });
  };
  for (const change of [{ tags: ['b', 'a'] }, { unset: undefined }, { newer: 'field' }, { password: 'new' }]) {
    t.same(await sendWith(change), recorded);
  }
  t.match(await sendWith({ expires_at: '2027-05-05T10:00:00.5Z' }), { expires_at: '2027-05-05T10:00:00.5Z' });
  await t.rejects(sendWith({ type: 'e2-standard-8' }), {
    isTransient: false,
    message:
      /a\.yaml has no answer to POST \/v1\/pools\. The closest is interaction 0, .*\n {2}body.type: the file has "e2-standard-4", the request "e2-standard-8"$/,
  });
  for (const change of [
    { disk: 'pd-balanced' },
    { name: 'pool-2' },
    { size: 2 },
    { size: undefined },
    { tags: ['a'] },
  ]) {
    await t.rejects(sendWith(change), new RegExp(`body.${Object.keys(change)}: the file has`));
  }
});

t.test('an id that the cloud made stands for no other', async (t) => {
  const send = await cloudOf(t, [write('POST', POOLS, {}, { id: '11112222' }), get(`${POOLS}/11112222`, {})]);
  await send('POST', POOLS, {});
  await t.rejects(send('GET', `${POOLS}/33334444`), /path: the file has "11112222", the request "33334444"/);
  await t.rejects(send('GET', `${POOLS}/11112222?view=full`), /\?view: the file has nothing/);
  await t.rejects(send('POST', POOLS, {}), /sent more often than it was recorded/);
  await t.rejects(send('GET', `${API}/disks/big`), /No request in it is like this one/);
  await t.rejects(send('PUT', POOLS, {}), /No request in it is like this one/);
});

t.test('a read gets the settled answer after the writes so far, however often it comes', async (t) => {
  const send = await cloudOf(t, [
    write('POST', POOLS, {}, { id: 'a' }),
    get(`${POOLS}/a`, { status: 'creating', size: 1 }),
    write('POST', `${POOLS}/a/rules`, {}),
    get(`${POOLS}/a`, { status: 'ready', size: 1 }),
    write('PATCH', `${POOLS}/a`, { size: 2 }, {}, 503),
    write('PATCH', `${POOLS}/a`, { size: 2 }),
    get(`${POOLS}/a`, { status: 'scaling', size: 2 }),
    write('PATCH', `${POOLS}/a`, { size: 3 }),
    get(`${POOLS}/a`, { status: 'ready', size: 3 }),
  ]);
  await send('POST', POOLS, {});
  for (let reads = 0; reads < 3; reads++) t.same(await send('GET', `${POOLS}/a`), { status: 'ready', size: 1 });
  await send('POST', `${POOLS}/a/rules`, {});
  t.same(await send('PATCH', `${POOLS}/a`, { size: 2 }), { size: 2 }, 'the 503 is left out');
  t.same(await send('GET', `${POOLS}/a`), { status: 'scaling', size: 2 }, 'the next update is not shown early');
});

t.test("an operation of Google's is done at its first poll, and tokens need no recording", async (t) => {
  const send = await cloudOf(t, [
    write('POST', CLUSTERS.replace('tfvcr-project', 'their-ci'), {}, { name: 'op', link: 'projects/their-ci' }),
    get(`${OPERATIONS}/op`, { status: 'RUNNING' }),
    write('DELETE', `${POOLS}/other`),
    get(`${OPERATIONS}/op`, { status: 'DONE' }),
  ]);
  t.match(await send('POST', 'https://oauth2.googleapis.com/token'), { access_token: String });
  t.match(await send('POST', CLUSTERS.replace('tfvcr-project', 'mine'), {}), { link: 'projects/mine' });
  t.same(await send('GET', `${OPERATIONS}/op`), { status: 'DONE' });
});

t.test('parallel writes play in any order, and each resource shows only its own', async (t) => {
  const send = await cloudOf(t, [
    get(`${POOLS}/a`, { size: 1 }),
    get(`${POOLS}/b`, { size: 1 }),
    write('PATCH', `${POOLS}/a`, { size: 2 }),
    get(`${POOLS}/a`, { size: 2 }),
    write('PATCH', `${POOLS}/b`, { size: 2 }),
    get(`${POOLS}/b`, { size: 2 }),
  ]);
  await send('PATCH', `${POOLS}/b`, { size: 2 });
  t.same([await send('GET', `${POOLS}/a`), await send('GET', `${POOLS}/b`)], [{ size: 1 }, { size: 2 }]);
});

t.test('a resource is gone from its delete until it is made again, whatever was recorded', async (t) => {
  const send = await cloudOf(t, [
    write('POST', POOLS, { name: 'np-aaaa1111' }),
    get(`${POOLS}/np-aaaa1111`, { life: 1 }),
    write('DELETE', `${POOLS}/np-aaaa1111`),
    write('POST', POOLS, { name: 'np-aaaa1111' }),
    get(`${POOLS}/np-aaaa1111`, { life: 2 }),
    write('DELETE', `${POOLS}/np-aaaa1111`),
    get(`${POOLS}/np-aaaa1111`, { status: 'deleting' }),
  ]);
  const pool = `${POOLS}/np-bbbb2222`;
  for (const life of [1, 2]) {
    await send('POST', POOLS, { name: 'np-bbbb2222' });
    t.same(await send('GET', pool), { life });
    await send('DELETE', pool);
    t.same([await send('GET', pool), await send('GET', `${pool}/nodes`)], [404, 404]);
  }
});

t.test('a delete of one setting leaves its resource', async (t) => {
  const send = await cloudOf(t, [get(`${POOLS}/a`, { size: 1 }), write('DELETE', `${POOLS}/a?website`)]);
  await send('DELETE', `${POOLS}/a?website`);
  t.same(await send('GET', `${POOLS}/a`), { size: 1 });
});

t.test('a read without an answer gets an error that is not retried, and one warning', async (t) => {
  const warnings = t.capture(console, 'error');
  const send = (await upstreamOf(t, [])).open(TEST);
  for (let reads = 0; reads < 2; reads++) {
    t.match(await send(request('GET', POOLS)), { status: 400, headers: { [OWN_ERROR_HEADER]: 'true' } });
  }
  const lines = warnings.args().flat();
  t.equal(lines.length, 1);
  t.match(lines[0], /a\.yaml has no answer to GET \/v1\/pools/);
});

t.test('each test starts at the beginning of the file', async (t) => {
  const upstream = await upstreamOf(t, [write('POST', POOLS, {})]);
  for (const send of [upstream.open(TEST), upstream.open(TEST)]) {
    t.match(await send(request('POST', POOLS, {})), { status: 200 });
  }
});
