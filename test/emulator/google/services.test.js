import t from 'tap';
import { CLUSTER, googleClient } from '../../support/google-emulator.js';

const COMPUTE = '/compute/v1/projects/acme';
const NETWORKS = `${COMPUTE}/global/networks`;
const SUBNETWORKS = `${COMPUTE}/regions/us-central1/subnetworks`;
const PROJECT = '/v1/projects/acme';

t.test('a call that is not modelled says so, with a status that is neither retried nor taken for gone', async (t) => {
  const { send } = googleClient();
  for (const [method, path] of [
    ['GET', '/sql/v1beta4/projects/acme/instances'],
    ['POST', `/v1/${CLUSTER}:startIpRotation`],
    ['GET', '/%'],
  ]) {
    t.match(await send(method, path), { status: 400, message: `does not model ${method} ${path}` });
  }
});

t.test('a network is in use while it has a subnetwork, and that while it has a cluster', async (t) => {
  const { send, accepted, read, write, createCluster } = googleClient();
  const secondaryIpRanges = [{ rangeName: 'pods', ipCidrRange: '10.4.0.0/16' }];
  const subnetwork = {
    name: 'sub',
    network: 'projects/acme/global/networks/net',
    ipCidrRange: '10.0.0.0/24',
    secondaryIpRanges,
  };
  t.equal((await send('POST', SUBNETWORKS, subnetwork)).status, 404);
  const operation = await accepted('POST', NETWORKS, { name: 'net' });
  t.equal((await read(new URL(operation.selfLink).pathname)).status, 'DONE');
  t.equal((await send('POST', NETWORKS, { name: 'net' })).status, 409);
  await accepted('POST', SUBNETWORKS, subnetwork);
  t.match((await read(`${COMPUTE}/aggregated/subnetworks`)).items, {
    'regions/us-central1': { subnetworks: [{ name: 'sub', gatewayAddress: '10.0.0.1', creationTimestamp: /^20/ }] },
  });

  const onRange = (name) => ({
    network: 'net',
    subnetwork: 'sub',
    ipAllocationPolicy: { clusterSecondaryRangeName: name },
  });
  await t.rejects(createCluster(onRange('typo')), /Secondary range "typo" does not exist/);
  t.equal((await createCluster(onRange('pods'))).clusterIpv4Cidr, '10.4.0.0/16');

  t.match(await send('DELETE', `${SUBNETWORKS}/sub`), { status: 400, message: /already being used by .*clusters\/c/ });
  await write('DELETE', CLUSTER);
  t.match(await send('DELETE', `${NETWORKS}/net`), {
    status: 400,
    message: /already being used by .*subnetworks\/sub/,
  });
  await accepted('DELETE', `${SUBNETWORKS}/sub`);
  await accepted('DELETE', `${NETWORKS}/net`);
  t.equal((await send('GET', `${NETWORKS}/net`)).status, 404);
});

t.test('a router or a firewall rule is listed, and keeps its network from being deleted', async (t) => {
  const { send, accepted, read } = googleClient();
  const network = 'projects/acme/global/networks/net';
  const routers = `${COMPUTE}/regions/us-central1/routers`;
  await accepted('POST', NETWORKS, { name: 'net' });
  for (const collection of [routers, `${COMPUTE}/global/firewalls`]) {
    await accepted('POST', collection, { name: 'x', network });
    await accepted('PATCH', `${collection}/x`, { description: 'New', network });
    t.match((await read(collection)).items, [{ name: 'x', description: 'New' }]);
    const { status, body } = await send('DELETE', `${NETWORKS}/net`);
    t.strictSame([status, body.error.errors[0].reason], [400, 'resourceInUseByAnotherResource']);
    await accepted('DELETE', `${collection}/x`);
  }
  await accepted('POST', routers, { name: 'nat', network });
  t.match((await read(`${COMPUTE}/aggregated/routers`)).items, {
    'regions/us-central1': { routers: [{ name: 'nat' }] },
  });
});

t.test("a project's number names it as well as its id", async (t) => {
  const { accepted, read, createCluster } = googleClient();
  await createCluster();
  const { projectNumber } = await read(PROJECT);
  t.equal((await read(`/v1/projects/${projectNumber}`)).projectId, 'acme');
  t.equal((await read(`/compute/v1/projects/${projectNumber}`)).name, 'acme');
  t.equal((await read(CLUSTER.replace('acme', projectNumber))).name, 'c');
  const key = (await accepted('POST', '/v3/tagKeys', { parent: `projects/${projectNumber}`, shortName: 'k' })).response;
  t.hasStrict(await read(`/v3/${key.name}`), { parent: `projects/${projectNumber}`, namespacedName: 'acme/k' });
});

t.test('every project has a number, zones and a default network', async (t) => {
  const { read } = googleClient();
  const { projectNumber } = await read(PROJECT);
  t.match(projectNumber, /^\d{12}$/);
  t.equal((await googleClient().read(PROJECT)).projectNumber, projectNumber);
  t.not((await read('/v1/projects/other')).projectNumber, projectNumber);
  const zones = (await read(`${COMPUTE}/zones`)).items.filter(({ region }) => region.endsWith('/us-central1'));
  t.strictSame(
    zones.map(({ name }) => name.at(-1)),
    ['a', 'b', 'c', 'f'],
  );
  t.match(await read(`${SUBNETWORKS}/default`), { ipCidrRange: '10.128.0.0/20', network: /networks\/default$/ });
});

t.test('service accounts', async (t) => {
  const { send, accepted, read } = googleClient();
  const request = { accountId: 'tf-test-nodes', serviceAccount: { displayName: 'Nodes' } };
  const account = await accepted('POST', `${PROJECT}/serviceAccounts`, request);
  t.equal((await send('POST', `${PROJECT}/serviceAccounts`, request)).status, 409);
  t.strictSame(await read(`${PROJECT}/serviceAccounts`), { accounts: [account] });
  const path = '/v1/projects/-/serviceAccounts/tf-test-nodes%40acme.iam.gserviceaccount.com';
  await accepted('PATCH', path, { serviceAccount: { description: 'New' }, updateMask: 'description' });
  t.hasStrict(await read(path), { displayName: 'Nodes', description: 'New' });
  await accepted('DELETE', path);
  t.equal((await send('GET', path)).status, 404);
});

t.test('an IAM policy is guarded by its etag', async (t) => {
  const { send, accepted } = googleClient();
  const bindings = [{ role: 'roles/viewer', members: ['user:a@example.com'] }];
  for (const [method, resource] of [
    ['POST', PROJECT],
    ['GET', `${PROJECT}/locations/us/keyRings/shared`],
  ]) {
    const { etag } = await accepted(method, `${resource}:getIamPolicy`);
    await accepted('POST', `${resource}:setIamPolicy`, { policy: { etag, bindings } });
    t.equal((await send('POST', `${resource}:setIamPolicy`, { policy: { etag } })).status, 409);
    t.strictSame((await accepted(method, `${resource}:getIamPolicy`)).bindings, bindings);
  }
});

t.test('secrets, topics, datasets and tags are kept until they are deleted', async (t) => {
  const { send, accepted, read } = googleClient();
  const secret = await accepted('POST', `${PROJECT}/secrets?secretId=ca`, {});
  const version = await accepted('POST', `/v1/${secret.name}:addVersion`, { payload: { data: 'YQ==' } });
  t.strictSame((await read(`/v1/${version.name}:access`)).payload, { data: 'YQ==' });
  await accepted('PUT', `${PROJECT}/topics/upgrades`, {});
  await accepted('POST', '/bigquery/v2/projects/acme/datasets', { datasetReference: { datasetId: 'usage' } });
  const key = (await accepted('POST', '/v3/tagKeys', { parent: 'projects/acme', shortName: 'env' })).response;
  const value = (await accepted('POST', '/v3/tagValues', { parent: key.name, shortName: 'ci' })).response;
  t.equal(value.namespacedName, 'acme/env/ci');
  for (const path of [
    `${PROJECT}/secrets/ca`,
    `${PROJECT}/topics/upgrades`,
    '/bigquery/v2/projects/acme/datasets/usage',
    `/v3/${value.name}`,
  ]) {
    await read(path);
    await accepted('DELETE', path);
    t.equal((await send('GET', path)).status, 404, path);
  }
});

t.test('a secret version is named by project number, and gives its data only while it is enabled', async (t) => {
  const { send, accepted, read } = googleClient();
  const { projectNumber } = await read(PROJECT);
  await accepted('POST', `${PROJECT}/secrets?secretId=ca`, {});
  const { name } = await accepted('POST', `${PROJECT}/secrets/ca:addVersion`, { payload: { data: 'YQ==' } });
  t.equal(name, `projects/${projectNumber}/secrets/ca/versions/1`);
  for (const [verb, status] of [
    ['disable', 400],
    ['enable', 200],
    ['destroy', 400],
  ]) {
    await accepted('POST', `/v1/${name}:${verb}`);
    t.equal((await send('GET', `${PROJECT}/secrets/ca/versions/latest:access`)).status, status, verb);
  }
  t.match(await send('POST', `/v1/${name}:enable`), { status: 400, message: 'DESTROYED' });
});

t.test('enabled services are listed', async (t) => {
  const { accepted, read } = googleClient();
  await accepted('POST', `${PROJECT}/services:batchEnable`, { serviceIds: ['a.googleapis.com', 'b.googleapis.com'] });
  await accepted('POST', `${PROJECT}/services/a.googleapis.com:disable`, {});
  t.strictSame(
    (await read(`${PROJECT}/services`)).services.map(({ config }) => config.name),
    ['b.googleapis.com'],
  );
});

t.test('what tests share is missing until it is made: a key, a tag and a storage pool', async (t) => {
  const { send, accepted, read } = googleClient();
  const ring = `${PROJECT}/locations/us/keyRings/shared`;
  t.equal((await send('GET', ring)).status, 404);
  t.equal((await send('POST', `${ring}/cryptoKeys?cryptoKeyId=key`, {})).status, 404);
  await accepted('POST', `${PROJECT}/locations/us/keyRings?keyRingId=shared`, {});
  await accepted('POST', `${ring}/cryptoKeys?cryptoKeyId=key`, { purpose: 'ENCRYPT_DECRYPT', rotationPeriod: '1s' });
  const patched = await accepted('PATCH', `${ring}/cryptoKeys/key?updateMask=rotationPeriod`, { purpose: 'MAC' });
  t.same([patched.rotationPeriod, patched.purpose], [undefined, 'ENCRYPT_DECRYPT']);
  t.match(await read(`${ring}/cryptoKeys/key`), { primary: { state: 'ENABLED' } });
  await accepted('POST', `${ring}/cryptoKeys/key/cryptoKeyVersions/1:destroy`, {});
  t.match(await read(`${ring}/cryptoKeys/key/cryptoKeyVersions`), {
    cryptoKeyVersions: [{ state: 'DESTROY_SCHEDULED' }],
  });

  const tag = '/v3/tagKeys/namespaced?name=acme/shared';
  t.equal((await send('GET', tag)).status, 403);
  await accepted('POST', '/v3/tagKeys/', { parent: 'projects/acme', shortName: 'shared' });
  t.match(await read(tag), { name: /^tagKeys\/\d+$/, shortName: 'shared' });

  const pools = `${COMPUTE}/zones/us-central1-a/storagePools`;
  await accepted('POST', pools, { name: 'shared', poolProvisionedCapacityGb: 10240 });
  t.equal((await read(`${pools}/shared`)).poolProvisionedCapacityGb, '10240');
});
