import t from 'tap';
import { google } from '../../../dist/clouds/google/google.js';
import { withCredentials } from '../../../dist/commands/sweep/credentials.js';
import { sweepProject } from '../../../dist/commands/sweep/sweep.js';
import { createEmulator } from '../../../dist/emulator/emulator.js';
import { errorResponse, jsonResponse } from '../../../dist/model/exchange.js';

const GKE = 'https://container.googleapis.com/v1/projects/acme/locations/us-central1-a';
const COMPUTE = 'https://compute.googleapis.com/compute/v1/projects/acme';
const STORAGE = 'https://storage.googleapis.com/storage/v1';
const IAM = 'https://iam.googleapis.com/v1/projects/acme';
const HOUR = 3_600_000;

/** A project with a test's resources of every kind, beside some that are no test's. */
async function setUp() {
  const emulator = createEmulator({ operationPolls: 3 });
  const call = (method, url, json) =>
    emulator({ method, url, headers: {}, body: Buffer.from(JSON.stringify(json) ?? '') });
  async function create(url, json) {
    const { status, body } = await call('POST', url, json);
    if (status !== 200) throw new Error(body.toString());
    for (let it = JSON.parse(body); it.status && it.status !== 'DONE'; )
      it = JSON.parse((await call('GET', it.selfLink)).body);
  }
  await create(`${COMPUTE}/global/networks`, { name: 'tf-test-net', autoCreateSubnetworks: false });
  await create(`${COMPUTE}/global/networks`, { name: 'prod-tf-test-net', autoCreateSubnetworks: false });
  const network = `${COMPUTE}/global/networks/tf-test-net`;
  await create(`${COMPUTE}/regions/us-central1/subnetworks`, {
    name: 'tf-test-sub',
    network,
    ipCidrRange: '10.0.0.0/20',
  });
  const cluster = { name: 'tf-test-c', initialNodeCount: 1, network: 'tf-test-net', subnetwork: 'tf-test-sub' };
  await create(`${GKE}/clusters`, { cluster });
  await create(`${GKE}/clusters`, { cluster: { name: 'shared', initialNodeCount: 1 } });
  for (const [parent, name] of [
    ['shared', 'tf-test-a'],
    ['shared', 'tf-test-b'],
    ['tf-test-c', 'tf-test-inner'],
  ]) {
    await create(`${GKE}/clusters/${parent}/nodePools`, { nodePool: { name, initialNodeCount: 1 } });
  }
  for (const accountId of ['tf-test-sa', 'deployer']) await create(`${IAM}/serviceAccounts`, { accountId });

  const deletes = [];
  /** `interfere` may answer in the emulator's place. */
  const sweep = (options, interfere = () => {}) =>
    sweepProject({
      cloud: google,
      project: 'acme',
      olderThanMs: 0,
      deletes: true,
      timeoutMs: HOUR,
      progress() {},
      pause: () => new Promise(setImmediate),
      async send(request) {
        if (request.method === 'DELETE') deletes.push(request.url.split('/').at(-1).split('@')[0]);
        return interfere(request) ?? emulator(request);
      },
      ...options,
    });
  return { call, sweep, deletes };
}

const ALL = ['tf-test-a', 'tf-test-b', 'tf-test-c', 'tf-test-sub', 'tf-test-net', 'tf-test-sa'];
const named = ({ resources }, wanted) => resources.filter(({ status }) => status === wanted).map(({ name }) => name);

t.test('it lists without a write, and deletes in order only what tests made', async (t) => {
  const { call, sweep, deletes } = await setUp();
  t.same(named(await sweep({ deletes: false }), 'stale'), ALL);
  t.same(deletes, []);
  t.same(named(await sweep(), 'deleted'), ALL);
  t.same([...new Set(deletes)], ALL);
  t.same(await sweep(), { project: 'acme', resources: [], unlisted: [] });
  t.same(
    JSON.parse((await call('GET', `${GKE}/clusters/shared`)).body).nodePools.map(({ name }) => name),
    ['default-pool'],
  );
});

t.test('it takes the firewalls and routers that block a network, and the objects that block a bucket', async (t) => {
  const { call, sweep } = await setUp();
  const inNetwork = (name, network) => ({ name, network: `${COMPUTE}/global/networks/${network}` });
  await call('POST', `${COMPUTE}/global/firewalls`, inNetwork('gke-made-this', 'tf-test-net'));
  await call('POST', `${COMPUTE}/global/firewalls`, inNetwork('stays', 'prod-tf-test-net'));
  await call('POST', `${COMPUTE}/regions/us-central1/routers`, inNetwork('nat', 'tf-test-net'));
  for (const name of ['tf-test-bucket', 'backups']) {
    await call('POST', `${STORAGE}/b?project=acme`, { name });
    await call(
      'POST',
      `${STORAGE.replace('/storage/', '/upload/storage/')}/b/${name}/o?uploadType=media&name=a%2Fb`,
      {},
    );
  }
  t.same(named(await sweep(), 'deleted').sort(), [...ALL, 'gke-made-this', 'nat', 'tf-test-bucket'].sort());
  t.equal((await call('GET', `${COMPUTE}/global/firewalls/stays`)).status, 200);
  t.equal((await call('GET', `${STORAGE}/b/backups/o/a%2Fb`)).status, 200);
  t.equal((await call('GET', `${STORAGE}/b/tf-test-bucket`)).status, 404);
});

t.test('what is young or of unknown age stays', async (t) => {
  const { sweep, deletes } = await setUp();
  const result = await sweep({ olderThanMs: HOUR }, ({ url }) => {
    if (/instanceGroupManagers.*tf-test-a/.test(url))
      return jsonResponse(200, { creationTimestamp: '2020-01-01T00:00:00.000-07:00' });
    if (/instanceGroupManagers/.test(url)) return errorResponse(403, 'denied');
  });
  t.same(deletes, ['tf-test-a']);
  t.same(named(result, 'too-young'), ['tf-test-c', 'tf-test-sub', 'tf-test-net']);
  t.same(named(result, 'unknown-age'), ['tf-test-b', 'tf-test-sa']);
});

t.test('it gets through rate limits and outages', async (t) => {
  const { sweep } = await setUp();
  const tries = new Map();
  const result = await sweep({}, ({ method, url }) => {
    tries.set(method + url, (tries.get(method + url) ?? 0) + 1);
    const status = [429, 503][tries.get(method + url) - 1];
    return status && errorResponse(status, 'later');
  });
  t.same(named(result, 'deleted'), ALL);
});

t.test('it follows pages, and leaves the subnetworks of an auto mode network to the network', async (t) => {
  const { sweep } = await setUp();
  const subnetwork = { name: 'tf-test-auto', region: 'regions/us-east1', network: 'networks/tf-test-auto' };
  const result = await sweep({ deletes: false }, ({ url }) => {
    if (url.endsWith('/networks'))
      return jsonResponse(200, {
        items: [{ name: 'tf-test-auto', autoCreateSubnetworks: true }],
        nextPageToken: 'a+b',
      });
    if (url.endsWith('/networks?pageToken=a%2Bb')) return jsonResponse(200, { items: [{ name: 'tf-test-last' }] });
    if (url.endsWith('/subnetworks'))
      return jsonResponse(200, { items: { 'regions/us-east1': { subnetworks: [subnetwork] } } });
  });
  const networks = result.resources.filter(({ kind }) => kind.endsWith('network'));
  t.same(
    networks.map(({ kind, name }) => `${kind} ${name}`),
    ['network tf-test-auto', 'network tf-test-last'],
  );
});

const BAD_LISTS = [
  [errorResponse(403, 'permission denied'), /403 permission denied/],
  [errorResponse(503, 'down'), /503 down/],
  [{ status: 200, headers: {}, body: Buffer.from('<html>Sign in') }, /not a JSON object/],
  [jsonResponse(200, { missingZones: ['us-east1-b'] }), /lacks us-east1-b/],
  [jsonResponse(200, { nextPageToken: 'again' }), /pages of the list repeat/],
];
t.test('a list that fails is never an empty one', async (t) => {
  const { sweep } = await setUp();
  for (const [answer, error] of BAD_LISTS) {
    const result = await sweep({ deletes: false }, ({ url }) => (url.includes('/-/clusters') ? answer : undefined));
    t.match(result.unlisted, [
      { kind: 'node pool', error },
      { kind: 'cluster', error },
    ]);
    t.same(named(result, 'stale'), ALL.slice(3));
  }
});

const isAccountDelete = ({ method, url }) => method === 'DELETE' && url.includes('tf-test-sa');
const isSubnetworkPoll = ({ url }) => url === `${COMPUTE}/regions/us-central1/operations/op`;
const BAD_DELETIONS = [
  [isAccountDelete, errorResponse(403, 'denied'), /^403 denied/],
  [isAccountDelete, jsonResponse(200, {}), /still there/],
  [({ method, url }) => method === 'GET' && url.includes('tf-test-sa'), errorResponse(403, 'no'), /could not confirm/],
  [isSubnetworkPoll, jsonResponse(200, { status: 'DONE', error: { errors: [{ message: 'in use' }] } }), /^in use/],
  [isSubnetworkPoll, jsonResponse(200, { name: 'op', status: 'RUNNING' }), /time limit/, 300],
  [isAccountDelete, errorResponse(400, 'incompatible operation'), /incompatible operation/, 300],
];
t.test('a deletion that fails is reported, and the others go on', async (t) => {
  for (const [applies, answer, error, timeoutMs = HOUR] of BAD_DELETIONS) {
    const { sweep } = await setUp();
    const { resources } = await sweep({ timeoutMs }, (request) => {
      const beginsOperation = applies === isSubnetworkPoll && request.url.endsWith('/tf-test-sub');
      if (beginsOperation) return jsonResponse(200, { name: 'op', status: 'PENDING' });
      return applies(request) ? answer : undefined;
    });
    const failed = resources.find(({ status }) => status !== 'deleted');
    t.match(failed, { status: 'failed', error }, String(error));
    t.equal(resources.at(applies === isSubnetworkPoll ? -1 : -2).status, 'deleted');
  }
});

t.test('a busy cluster is waited for, and a network in use is not', async (t) => {
  const { sweep } = await setUp();
  let refusals = 0;
  const { resources } = await sweep({}, ({ method, url }) => {
    if (method !== 'DELETE') return undefined;
    if (url.endsWith('/tf-test-c') && refusals++ < 50) return errorResponse(400, 'running incompatible operation');
    return url.endsWith('/tf-test-sub') ? errorResponse(403, 'denied') : undefined;
  });
  t.match(resources.slice(2, 5), [{ status: 'deleted' }, { error: /denied/ }, { error: /already being used/ }]);
});

t.test('credentials go to no host but those of the cloud', async (t) => {
  const kinds = [
    {
      name: 'thing',
      list: async function* (_, read) {
        yield await read('https://example.test/next');
      },
    },
  ];
  const { sweep } = await setUp();
  const result = await sweep({ cloud: { ...google, sweep: { ...google.sweep, kinds } }, send: t.fail });
  t.match(result.unlisted, [{ error: /must not be sent credentials/ }]);
});

t.test('a token that expires is borrowed again, and one that never worked is not', async (t) => {
  let [loans, valid] = [0, 1];
  const send = await withCredentials(
    async ({ headers }) => ({ status: headers.token === valid ? 200 : 401 }),
    async () => ({ token: ++loans }),
  );
  await send({});
  valid = 2;
  t.same(await Promise.all([send({}), send({})]), [{ status: 200 }, { status: 200 }]);
  t.equal(loans, 2);
  valid = 0;
  t.same(await send({}), { status: 401 });
  t.equal(loans, 3);
});
