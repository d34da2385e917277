import { join } from 'node:path';
import t from 'tap';
import { azure } from '../../../dist/clouds/azure/azure.js';
import { createEmulator } from '../../../dist/emulator/emulator.js';
import { jsonResponse } from '../../../dist/model/exchange.js';
import { createScrubber } from '../../../dist/session/session.js';
import { claimsOf, encodeJwt } from '../../../dist/text/jwt.js';
import { armClient, armRequest, clusterPath, GROUP, SUBSCRIPTION } from '../../support/azure.js';
import { makeFolder } from '../../support/cli.js';

const CLUSTER = clusterPath('tf-test-a');
const OPERATION = '/providers/Microsoft.ContainerService/locations/westus2/operations/1';
const TENANT = 'b3f1c9d0-52aa-4e17-9c3d-0f6a8e21d7b4';
const { traffic } = azure;

/** The answer as a cassette would hold it. */
function scrubbed(scrubber, request, json, headers) {
  const response = jsonResponse(200, json, headers);
  scrubber.learnRequest(request);
  scrubber.learnExchange({ request, response });
  const stored = scrubber.scrubResponse(response);
  return { headers: stored.headers, json: JSON.parse(stored.body) };
}

t.test('listing credentials is a read of the cluster, and any other action a write to it', async (t) => {
  const [list, stop] = ['listClusterUserCredential', 'stop'].map((it) => armRequest('POST', `${CLUSTER}/${it}`));
  t.strictSame([list, stop].map(traffic.isRead), [true, false]);
  t.equal(new Set([list, stop, armRequest('PUT', CLUSTER.toLowerCase())].map(traffic.resourceOf)).size, 1);
});

t.test('what makes the provider ask again is transient', async (t) => {
  for (const [path, status, body, expected] of [
    [OPERATION, 200, { status: 'InProgress' }, true],
    [OPERATION, 202, {}, true],
    [OPERATION, 404, {}, true],
    [OPERATION, 200, { status: 'Failed' }, false],
    [CLUSTER, 200, { properties: { provisioningState: 'Deleting' } }, true],
    [CLUSTER, 200, { properties: { provisioningState: 'Succeeded' } }, false],
    [CLUSTER, 429, {}, true],
    [CLUSTER, 404, {}, false],
  ]) {
    const exchange = { request: armRequest('GET', path), response: jsonResponse(status, body) };
    t.equal(traffic.isTransient(exchange), expected, `${status} ${JSON.stringify(body)}`);
  }
});

t.test('a write is owned by its subscription, or else by its scope', async (t) => {
  const ownersOf = (...args) => azure.ownership.targetsOf(armRequest(...args)).map(({ owner }) => owner);
  const group = '/providers/Microsoft.Management/managementGroups/root';
  t.strictSame(ownersOf('PUT', CLUSTER, {}, SUBSCRIPTION.toUpperCase()), [SUBSCRIPTION]);
  t.strictSame(ownersOf('PUT', `https://management.azure.com${group}/subscriptions/${SUBSCRIPTION}`), [group]);
  const move = { targetResourceGroup: '/subscriptions/other/resourceGroups/g' };
  t.strictSame(ownersOf('POST', `${GROUP}/moveResources`, move), [SUBSCRIPTION, 'other']);
  t.strictSame(ownersOf('POST', 'https://example.com/api/v1/namespaces'), []);
});

t.test("every kind of credential reaches the provider, and none does where it isn't needed", async (t) => {
  const home = makeFolder(t, { secret: 'from-a-file\r\n' });
  const signedIn = makeFolder(t, { '.azure/azureProfile.json': '{}' });
  for (const [user, expected = user] of [
    [{ ARM_CLIENT_SECRET: 'secret' }],
    [{ ARM_CLIENT_CERTIFICATE_PATH: '~/a.pfx' }, { ARM_CLIENT_CERTIFICATE_PATH: join(home, 'a.pfx') }],
    [{ ARM_USE_OIDC: 'true', ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'token' }],
    [{ ARM_USE_MSI: 'True' }],
    [{ HOME: signedIn }, { AZURE_CONFIG_DIR: join(signedIn, '.azure') }],
  ]) {
    const variables = azure.environment(azure.placeholder, { HOME: home, ...user });
    t.hasStrict(variables, expected);
    t.notOk(variables.GO_AZURE_SDK_SKIP_POLLING_DELAY);
    t.ok(azure.hasCredentials({ HOME: home, ...user }));
  }
  t.notOk(azure.hasCredentials({ HOME: home, ARM_USE_MSI: 'false', ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'token' }));
  t.strictSame(azure.secrets.inEnvironment({ HOME: home, ARM_CLIENT_SECRET_FILE_PATH: '~/secret' }), [
    { value: 'from-a-file' },
  ]);
});

t.test("the caller's ids become those of the token that a replay hands out", async (t) => {
  const claims = { tid: TENANT, appid: 'the-client-id', oid: 'the-object-id' };
  const authorization = `Bearer ${encodeJwt({ ...claims, upn: 'me@corp.example' }, 'signature')}`;
  const request = { ...armRequest('GET', CLUSTER), headers: { authorization } };
  const scrubber = createScrubber({}, {});
  const replayed = claimsOf(JSON.parse(azure.answerTokenRequest().body).access_token);
  t.strictSame(scrubbed(scrubber, request, claims).json, replayed);
  t.notMatch(scrubber.redact("The client 'me@corp.example' may not"), 'corp.example');
  t.equal(
    scrubbed(createScrubber({}, {}, [], { ownText: `tenant_id = "${TENANT}"` }), request, claims).json.tid,
    TENANT,
  );
});

t.test('a kubeconfig keeps its form and its server, and its parts are secret on their own', async (t) => {
  const { call, makeCluster } = armClient(createEmulator());
  await makeCluster('tf-test-a');
  const path = `${CLUSTER}/listClusterUserCredential`;
  const { json } = await call('POST', path);
  const scrubber = createScrubber({}, {});
  const stored = scrubbed(scrubber, armRequest('POST', path), json).json;
  const [real, standIn] = [json, stored].map(({ kubeconfigs }) => atob(kubeconfigs[0].value));
  t.match(standIn, /server: .*/.exec(real)[0]);
  for (const key of ['certificate-authority-data', 'client-certificate-data', 'client-key-data', 'token']) {
    const [secret, replacement] = [real, standIn].map((text) => new RegExp(`${key}: (.+)`).exec(text)[1]);
    t.not(replacement, secret);
    t.equal(scrubber.redact(`got "${secret}"`), `got "${replacement}"`);
  }
  t.strictSame(scrubbed(createScrubber({}, {}), armRequest('POST', path), stored).json, stored);
});

t.test('nothing unforeseen in a kubeconfig is kept', async (t) => {
  const text = `users:\n- name: me\n  user:\n    exec:\n      args:\n      - --tenant-id\n      - ${TENANT}\n`;
  const { json } = scrubbed(createScrubber({}, {}), armRequest('GET', CLUSTER), {
    kubeconfigs: [{ value: btoa(text) }],
  });
  t.match(atob(json.kubeconfigs[0].value), /- name: me\n {2}user:\n {4}exec:\n {6}command: kubelogin\n$/);
});

t.test('a signed poll URL loses its signature, and `secret` is one only at the top', async (t) => {
  const poll = 'https://management.azure.com/operations/1?api-version=2016-03-30&t=638&c=MIIH-cert&s=Si_g&h=Hash';
  const scrubber = createScrubber({}, {});
  const body = { secret: 'short', volume: { secret: 'a-name' } };
  const { headers, json } = scrubbed(scrubber, armRequest('PUT', CLUSTER), body, { 'azure-asyncoperation': poll });
  t.notMatch(headers['azure-asyncoperation'], /MIIH|Si_g|Hash/);
  t.equal(scrubber.scrubRequest(armRequest('GET', poll)).url, headers['azure-asyncoperation']);
  t.strictSame(json, { secret: 'tfvcr-redacted-secret', volume: { secret: 'a-name' } });
});

t.test('who made a resource is left out, unless it is a plain word', async (t) => {
  const type = 'Microsoft.ContainerService/managedClusters';
  const body = { type, systemData: { createdBy: 'Microsoft', lastModifiedBy: 'me@corp.example' } };
  t.strictSame(scrubbed(createScrubber({}, {}), armRequest('GET', CLUSTER), body).json, {
    type,
    systemData: { createdBy: 'Microsoft', lastModifiedBy: 'tfvcr-caller@example.com' },
  });
});

t.test('a group is swept only with what it holds, on every page of the list', async (t) => {
  const item = (name, createdTime, more) => ({
    id: `/subscriptions/s/resourceGroups/${name}`,
    name,
    createdTime,
    ...more,
  });
  const [old, young] = ['2020-01-01T00:00:00.000Z', '2021-01-01T00:00:00.000Z'];
  const pages = {
    resourcegroups: {
      value: [item('tf-test-shared', old), item('tf-test-nodes', old, { managedBy: 'a cluster' })],
      nextLink: 'https://management.azure.com/next',
    },
    next: { value: [item('tf-test-reused', old), item('tf-test-ageless', old)] },
    'tf-test-shared': { value: [item('production', old)] },
    'tf-test-reused': { value: [item('tf-test-a', young)] },
    'tf-test-ageless': { value: [item('tf-test-b')] },
  };
  const read = async (url) => pages[/([\w-]+?)(\/resources)?$/.exec(new URL(url).pathname)[1]];
  const found = {};
  for await (const { name, createdAt } of azure.sweep.kinds.at(-1).list('s', read)) found[name] = createdAt;
  t.strictSame(found, { 'tf-test-reused': young, 'tf-test-ageless': undefined });
});

t.test('a deletion that fails says why', async (t) => {
  const response = jsonResponse(200, { status: 'Failed', error: { message: 'locked' } });
  t.strictSame(azure.sweep.deletionIn({ request: armRequest('GET', OPERATION), response }), {
    state: 'failed',
    message: 'locked',
  });
});
