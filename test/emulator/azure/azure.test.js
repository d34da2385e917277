import t from 'tap';
import { createEmulator } from '../../../dist/emulator/emulator.js';
import { claimsOf } from '../../../dist/text/jwt.js';
import { armClient, CLUSTER_BODY, clusterPath, GROUP } from '../../support/azure.js';

const CLUSTER = clusterPath('one');
const AUTO_UPGRADE = `${CLUSTER}/maintenanceConfigurations/aksManagedAutoUpgradeSchedule`;
const WINDOW = {
  schedule: { weekly: { intervalWeeks: 3, dayOfWeek: 'Friday' } },
  durationHours: 8,
  utcOffset: '+05:30',
  startDate: '2123-01-01',
  startTime: '00:00',
};

const windowBody = (changes) => ({ properties: { maintenanceWindow: { ...WINDOW, ...changes } } });
const clusterBody = (changes) => ({ ...CLUSTER_BODY, properties: { ...CLUSTER_BODY.properties, ...changes } });
const errorOf = ({ status, json }) => `${status} ${json.error?.code}`;

async function withCluster(options) {
  const client = armClient(createEmulator(options));
  await client.makeCluster('one');
  return client;
}

t.test('a cluster is made and deleted at the poll that the options name', async (t) => {
  const { call } = armClient(createEmulator({ operationPolls: 3 }));
  t.equal(errorOf(await call('PUT', CLUSTER, CLUSTER_BODY)), '404 ResourceGroupNotFound');
  t.equal((await call('PUT', GROUP, { location: 'West US 2' })).json.location, 'westus2');
  t.equal(errorOf(await call('GET', CLUSTER)), '404 ResourceNotFound');

  const created = await call('PUT', CLUSTER, CLUSTER_BODY);
  t.has(created, { status: 201, json: { properties: { provisioningState: 'Creating' } } });
  t.equal(errorOf(await call('PUT', CLUSTER, CLUSTER_BODY)), '409 OperationNotAllowed');
  for (const status of ['InProgress', 'InProgress', 'Succeeded', 'Succeeded']) {
    t.equal((await call('GET', created.headers['azure-asyncoperation'])).json.status, status);
  }
  t.equal((await call('GET', CLUSTER.toUpperCase())).json.properties.provisioningState, 'Succeeded');

  const deleted = await call('DELETE', CLUSTER);
  t.equal(deleted.status, 202);
  t.equal((await call('GET', deleted.headers.location)).status, 202);
  t.equal((await call('GET', CLUSTER)).json.properties.provisioningState, 'Deleting');
  t.equal((await call('GET', CLUSTER)).status, 404);
  t.equal((await call('DELETE', CLUSTER)).status, 204);
});

t.test('a deletion cancels a creation that nobody waits for', async (t) => {
  const { call, wait } = await withCluster({ operationPolls: 2 });
  const created = await call('PUT', clusterPath('two'), CLUSTER_BODY);
  await wait(await call('DELETE', clusterPath('two')));
  t.equal((await call('GET', created.headers['azure-asyncoperation'])).json.status, 'Canceled');
  t.equal((await call('GET', clusterPath('two'))).status, 404);
});

t.test('a cluster gets defaults, keeps what was generated, and never shows a password', async (t) => {
  const { call, wait } = await withCluster();
  const before = (await call('GET', CLUSTER)).json;
  t.hasStrict(before.properties, {
    nodeResourceGroup: 'MC_tf-test-group_one_westus2',
    networkProfile: { networkPlugin: 'kubenet', podCidrs: ['10.244.0.0/16'], dnsServiceIP: '10.0.0.10' },
    agentPoolProfiles: [{ name: 'system', count: 3, osDiskSizeGB: 128, maxPods: 110, osSKU: 'Ubuntu' }],
  });
  const changes = {
    kubernetesVersion: '1.34',
    windowsProfile: { adminUsername: 'admin', adminPassword: 'hunter2' },
    servicePrincipalProfile: { clientId: 'client', secret: 'hunter2' },
  };
  await wait(await call('PUT', CLUSTER, { ...clusterBody(changes), tags: { team: 'a' } }));
  const after = await call('GET', CLUSTER);
  const { fqdn, identityProfile, agentPoolProfiles } = before.properties;
  t.hasStrict(after.json, {
    tags: { team: 'a' },
    identity: before.identity,
    properties: { fqdn, identityProfile, agentPoolProfiles, currentKubernetesVersion: '1.34.0' },
  });
  t.notMatch(after.body.toString(), 'hunter2');
});

t.test('a refused request changes nothing', async (t) => {
  const { call } = await withCluster();
  const before = (await call('GET', CLUSTER)).json;
  for (const [body, error] of [
    ['{', '400 InvalidRequestContent'],
    [[], '400 InvalidParameter'],
    [{ ...CLUSTER_BODY, location: 'eastus' }, '409 InvalidResourceLocation'],
    [clusterBody({ dnsPrefix: '' }), '400 InvalidParameter'],
    [clusterBody({ agentPoolProfiles: [{ name: 'fine' }, { name: 'Not-Fine' }] }), '400 InvalidParameter'],
    [clusterBody({ agentPoolProfiles: [{ name: 'system', mode: 'User' }] }), '400 MustDefineAtLeastOneSystemPool'],
  ]) {
    t.equal(errorOf(await call('PUT', CLUSTER, body)), error);
  }
  t.strictSame((await call('GET', CLUSTER)).json, before);
});

t.test('pools show in their cluster, and the last system pool stays', async (t) => {
  const { call, wait } = await withCluster();
  const names = async () => (await call('GET', CLUSTER)).json.properties.agentPoolProfiles.map(({ name }) => name);
  await wait(await call('PUT', `${CLUSTER}/agentPools/extra`, { properties: { count: 2 } }));
  t.strictSame(await names(), ['system', 'extra']);
  t.equal(errorOf(await call('DELETE', `${CLUSTER}/agentPools/system`)), '400 MustDefineAtLeastOneSystemPool');
  await wait(await call('DELETE', `${CLUSTER}/agentPools/extra`));
  t.strictSame(await names(), ['system']);
});

t.test('lists keep to their subscription, and a group takes its clusters with it', async (t) => {
  const emulator = createEmulator();
  const { call, wait, makeCluster } = armClient(emulator);
  await makeCluster('one');
  await makeCluster('two', '/resourceGroups/other');
  t.equal((await call('GET', `${GROUP}/resources`)).json.value.length, 1);
  t.strictSame((await armClient(emulator, 'another').call('GET', '/resources')).json.value, []);
  await wait(await call('DELETE', GROUP));
  t.match((await call('GET', '/resources?$expand=createdTime')).json.value, [{ name: 'two', createdTime: /^\d{4}-/ }]);
  t.equal((await call('GET', '/providers/Microsoft.ContainerService/managedClusters')).json.value.length, 1);
});

t.test('a window is stored as sent, and an update without a start date starts it today', async (t) => {
  const { call } = await withCluster();
  const today = new Date().toISOString().slice(0, 10);
  t.equal((await call('GET', AUTO_UPGRADE)).status, 404);
  await call('PUT', AUTO_UPGRADE, windowBody({ notAllowedDates: [] }));
  t.strictSame((await call('GET', AUTO_UPGRADE)).json.properties.maintenanceWindow, WINDOW);

  const notAllowedDates = [{ start: '2022-12-23', end: '2023-01-05' }];
  const { json } = await call(
    'PUT',
    AUTO_UPGRADE,
    windowBody({ startDate: undefined, utcOffset: '', notAllowedDates }),
  );
  const { startDate, ...rest } = json.properties.maintenanceWindow;
  t.ok(startDate >= today && startDate < WINDOW.startDate, startDate);
  t.hasStrict(rest, { utcOffset: '+00:00', notAllowedDates });

  t.equal((await call('DELETE', AUTO_UPGRADE)).status, 200);
  t.strictSame((await call('GET', `${CLUSTER}/maintenanceConfigurations`)).json, { value: [] });
});

t.test('the default configuration drops empty lists and fractions of seconds', async (t) => {
  const { call } = await withCluster();
  const notAllowedTime = [{ start: '2021-11-26T03:00:00.000Z', end: '2021-11-30T12:00:00.000Z' }];
  const body = { properties: { timeInWeek: [], notAllowedTime } };
  t.strictSame((await call('PUT', `${CLUSTER}/maintenanceConfigurations/default`, body)).json.properties, {
    notAllowedTime: [{ start: '2021-11-26T03:00:00Z', end: '2021-11-30T12:00:00Z' }],
  });
  t.equal((await call('PUT', `${CLUSTER}/maintenanceConfigurations/mine`, body)).status, 400);
  t.equal((await call('PUT', AUTO_UPGRADE, body)).status, 400);
});

t.test('a window outside the limits is refused by the name of its field', async (t) => {
  const { call } = await withCluster();
  for (const [field, changes] of [
    ['schedule', { schedule: {} }],
    ['schedule', { schedule: { ...WINDOW.schedule, daily: { intervalDays: 1 } } }],
    ['intervalDays', { schedule: { daily: { intervalDays: 8 } } }],
    ['intervalWeeks', { schedule: { weekly: { intervalWeeks: 5, dayOfWeek: 'Friday' } } }],
    ['dayOfWeek', { schedule: { weekly: { intervalWeeks: 1, dayOfWeek: '' } } }],
    ['dayOfMonth', { schedule: { absoluteMonthly: { intervalMonths: 1, dayOfMonth: 0 } } }],
    ['weekIndex', { schedule: { relativeMonthly: { intervalMonths: 1, dayOfWeek: 'Monday', weekIndex: '' } } }],
    ['durationHours', { durationHours: 3 }],
    ['utcOffset', { utcOffset: '05:30' }],
    ['startTime', { startTime: '24:00' }],
    ['startDate', { startDate: '2020-01-01' }],
    ['startDate', { startDate: '2123-02-30' }],
    ['notAllowedDates.0', { notAllowedDates: [{ start: '2123-02-02', end: '2123-02-01' }] }],
  ]) {
    const refused = await call('PUT', AUTO_UPGRADE, windowBody(changes));
    t.match(refused, { status: 400, json: { error: { code: 'InvalidParameter', message: `${field}' is invalid` } } });
  }
  t.equal((await call('GET', AUTO_UPGRADE)).status, 404);
});

t.test('each cluster has a kubeconfig of its own, the same at every read', async (t) => {
  const { call, makeCluster } = await withCluster();
  await makeCluster('two');
  const tokenOf = async (path) => {
    const [{ value }] = (await call('POST', `${path}/listClusterUserCredential`)).json.kubeconfigs;
    return /token: (\w+)/.exec(atob(value))[1];
  };
  t.equal(await tokenOf(CLUSTER), await tokenOf(CLUSTER));
  t.not(await tokenOf(CLUSTER), await tokenOf(clusterPath('two')));
});

t.test('a token names its tenant and client, and needs a credential', async (t) => {
  const { call } = armClient(createEmulator());
  const url = 'https://login.microsoftonline.com/my-tenant/oauth2/v2.0/token';
  const { json } = await call('POST', url, 'client_id=me&client_secret=s');
  t.match(claimsOf(json.access_token), { tid: 'my-tenant', appid: 'me', oid: /^[-0-9a-f]{36}$/ });
  t.equal((await call('POST', url, 'client_id=me')).status, 401);
});

t.test('a call that is not modelled says so, and is neither retried nor taken for gone', async (t) => {
  const { call } = await withCluster();
  for (const [method, path] of [
    ['GET', `${GROUP}/providers/Microsoft.Network/virtualNetworks/net`],
    ['PATCH', CLUSTER],
    ['GET', '/resources?$filter=x'],
  ]) {
    t.match(await call(method, path), { status: 400, json: { error: { message: 'does not model' } } });
  }
});

t.test("the look-ups that each of azurerm's acceptance tests starts with are answered", async (t) => {
  const emulator = createEmulator();
  const url = 'https://management.azure.com//metadata/endpoints?api-version=2018-01-01';
  const endpoints = await emulator({ method: 'GET', url, headers: {}, body: Buffer.alloc(0) });
  t.same([endpoints.status, JSON.parse(endpoints.body)], [200, { cloudEndpoint: {} }]);
  const { json } = await armClient(emulator).call('GET', GROUP.replace(/resourceGroups.*/, 'providers'));
  t.match(json.value[0], { namespace: 'Microsoft.ContainerService', registrationState: 'Registered' });
});
