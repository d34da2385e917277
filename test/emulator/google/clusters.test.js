import t from 'tap';
import { gkeApi } from '../../../dist/emulator/google/gke/api.js';
import { CLUSTER, clientWithCluster, googleClient, POOL, ZONE } from '../../support/google-emulator.js';

const REGION = 'projects/acme/locations/us-central1';

t.test('a cluster is absent, then made with defaults, then gone', async (t) => {
  const { send, write, createCluster } = googleClient();
  t.match(await send('GET', CLUSTER), { status: 404, message: 'projects/acme/zones/us-central1-a/clusters/c' });
  t.hasStrict(await createCluster(), {
    status: 'RUNNING',
    network: 'default',
    releaseChannel: { channel: 'REGULAR' },
    ipAllocationPolicy: { useIpAliases: true },
    nodePools: [{ name: 'default-pool', config: { machineType: 'e2-medium', bootDisk: { sizeGb: '100' } } }],
  });
  await t.rejects(createCluster(), /409 Already exists/);
  t.equal((await googleClient().send('GET', CLUSTER)).status, 404, 'another emulator does not have it');
  await write('DELETE', CLUSTER);
  t.equal((await send('GET', CLUSTER)).status, 404);
  t.equal((await send('DELETE', CLUSTER)).status, 404);
});

t.test('two emulators answer alike but for times', async (t) => {
  const timeless = async () => JSON.stringify(await googleClient().createCluster()).replaceAll(/Time":"[^"]+/g, '');
  t.equal(await timeless(), await timeless());
});

t.test('a regional cluster has nodes in three zones, and `-` lists every location of one project', async (t) => {
  const { read, createCluster } = await clientWithCluster();
  t.match(await createCluster({ name: 'r' }, REGION), { currentNodeCount: 3, selfLink: `${REGION}/clusters/r` });
  await createCluster({ name: 'other' }, 'projects/other/locations/us-central1');
  const names = async (location) => (await read(`${location}/clusters`)).clusters.map(({ name }) => name);
  t.strictSame(await names('projects/acme/locations/-'), ['c', 'r']);
  t.strictSame(await names(REGION), ['r']);
});

t.test('what GKE refuses in a new cluster', async (t) => {
  const { createCluster } = googleClient();
  await t.rejects(createCluster({ name: 'Upper' }), /400 Invalid value for field "cluster.name"/);
  await t.rejects(createCluster({ initialNodeCount: 0 }), /must be greater than zero/);
  await t.rejects(createCluster({ nodePools: [{ name: 'np' }] }), /invalid to specify both/);
  await t.rejects(createCluster({ autopilot: { enabled: true } }), /must be regional/);
  await t.rejects(createCluster({ locations: ['europe-west1-b'] }), /not a valid zone/);
  await t.rejects(createCluster({ initialClusterVersion: '1.10.9-gke.5' }), /unsupported/);
  await t.rejects(createCluster({}, 'projects/acme/locations/wonderland'), /403 Permission denied on 'locations/);
});

t.test('versions and their aliases agree with the server config', async (t) => {
  const { read, createCluster, updateCluster } = googleClient();
  const { defaultClusterVersion, validMasterVersions, channels } = await read(`${ZONE}/serverConfig`);
  t.equal((await createCluster()).currentMasterVersion, defaultClusterVersion);
  t.hasStrict(await updateCluster({ desiredMasterVersion: 'latest' }), {
    currentMasterVersion: validMasterVersions[0],
    currentNodeVersion: defaultClusterVersion,
  });
  t.equal((await updateCluster({ desiredNodeVersion: '-' })).currentNodeVersion, validMasterVersions[0]);
  t.match(await createCluster({ name: 'minor', initialClusterVersion: '1.34' }), {
    currentMasterVersion: /^1\.34\.\d+-gke/,
    releaseChannel: { channel: 'STABLE' },
  });
  for (const { channel, defaultVersion } of channels) {
    const cluster = await createCluster({ name: channel.toLowerCase(), releaseChannel: { channel } });
    t.equal(cluster.currentMasterVersion, defaultVersion);
  }
});

t.test('an update with nothing in it gets 400', async (t) => {
  const { send, createPool } = await clientWithCluster();
  await createPool();
  const refusal = { status: 400, message: 'Must specify a field to update' };
  for (const update of [undefined, {}, { desiredNodePoolId: 'np' }, { desiredLocations: [], desiredImageType: '' }]) {
    t.match(await send('PUT', CLUSTER, { update }), refusal);
  }
  t.match(await send('PUT', POOL, { name: 'np', nodePoolId: 'np' }), { status: 400, message: 'At least one of [' });
});

t.test('every field of an update request in the API definition is modelled', async (t) => {
  const { messages, enums } = gkeApi('v1beta1');
  const sample = ({ type, shape }) => {
    const scalar = { string: 'x', bool: true, duration: '1s' }[type] ?? 1;
    const value = messages[type] ? {} : enums[type] ? Object.keys(enums[type]).at(-1) : scalar;
    return shape === 'list' ? [value] : value;
  };
  const unmodelled = [];
  for (const [message, path, wrap] of [
    ['ClusterUpdate', CLUSTER, (update) => ({ update })],
    ['UpdateNodePoolRequest', `${CLUSTER}/nodePools/default-pool`, (request) => request],
  ]) {
    for (const [name, field] of Object.entries(messages[message])) {
      const { send } = await clientWithCluster();
      const answer = await send('PUT', path, wrap({ [name]: sample(field) }));
      if (/does not model|Invalid value at/.test(answer.message)) unmodelled.push(name);
    }
  }
  t.strictSame(unmodelled, []);
});

t.test('updates land where a read shows them', async (t) => {
  const { updateCluster } = await clientWithCluster();
  const podRanges = (...podRangeNames) => ({ podRangeNames });
  const cases = [
    [{ desiredVerticalPodAutoscaling: { enabled: true } }, { verticalPodAutoscaling: { enabled: true } }],
    [{ desiredEnableMultiNetworking: true }, { networkConfig: { enableMultiNetworking: true } }],
    [{ desiredStackType: 'IPV4_IPV6' }, { ipAllocationPolicy: { stackType: 'IPV4_IPV6' } }],
    [
      { desiredGcfsConfig: { enabled: true } },
      { nodePoolDefaults: { nodeConfigDefaults: { gcfsConfig: { enabled: true } } } },
    ],
    [
      { desiredAddonsConfig: { httpLoadBalancing: { disabled: true } } },
      { addonsConfig: { httpLoadBalancing: { disabled: true } } },
    ],
    [
      { desiredAddonsConfig: { kalmConfig: { enabled: true } } },
      { addonsConfig: { httpLoadBalancing: { disabled: true } } },
    ],
    [{ desiredLocations: ['us-central1-a', 'us-central1-b'] }, { currentNodeCount: 2 }],
    [{ desiredLoggingConfig: { componentConfig: {} } }, { loggingService: 'none' }],
    [
      { desiredMasterAuthorizedNetworksConfig: { enabled: true } },
      { masterAuthorizedNetworksConfig: { enabled: true } },
    ],
    [
      { desiredEnablePrivateEndpoint: true },
      { endpoint: '10.128.0.2', privateClusterConfig: { enablePrivateEndpoint: true } },
    ],
    [
      { additionalPodRangesConfig: podRanges('a', 'b') },
      { ipAllocationPolicy: { additionalPodRangesConfig: podRanges('a', 'b') } },
    ],
    [
      { removedAdditionalPodRangesConfig: podRanges('a') },
      { ipAllocationPolicy: { additionalPodRangesConfig: podRanges('b') } },
    ],
  ];
  for (const [update, shown] of cases) t.hasStrict(await updateCluster(update), shown, Object.keys(update)[0]);
});

t.test('an empty usage export is removed, and autoprovisioned nodes may always write metrics', async (t) => {
  const { updateCluster } = await clientWithCluster({
    resourceUsageExportConfig: { bigqueryDestination: { datasetId: 'd' } },
  });
  t.equal((await updateCluster({ desiredResourceUsageExportConfig: {} })).resourceUsageExportConfig, undefined);
  const desiredClusterAutoscaling = { autoprovisioningNodePoolDefaults: { oauthScopes: ['pubsub'] } };
  const { autoscaling } = await updateCluster({ desiredClusterAutoscaling });
  t.match(autoscaling.autoprovisioningNodePoolDefaults.oauthScopes, ['pubsub', /monitoring\.write$/]);
});

t.test('labels and maintenance windows are replaced whole, and a stale fingerprint is refused', async (t) => {
  const exclusion = { startTime: '2030-01-01T01:00:00+01:00', endTime: '2030-01-02T00:00:00Z' };
  const window = { dailyMaintenanceWindow: { startTime: '03:00' } };
  const { send, read, write, createCluster } = googleClient();
  const { labelFingerprint, maintenancePolicy } = await createCluster({
    resourceLabels: { a: '1' },
    maintenancePolicy: { window: { ...window, maintenanceExclusions: { freeze: exclusion } } },
  });
  t.equal(maintenancePolicy.window.maintenanceExclusions.freeze.startTime, '2030-01-01T00:00:00Z');
  const writes = {
    setResourceLabels: { labelFingerprint, resourceLabels: { b: '2' } },
    setMaintenancePolicy: { maintenancePolicy: { window, resourceVersion: maintenancePolicy.resourceVersion } },
  };
  for (const [verb, request] of Object.entries(writes)) {
    await write('POST', `${CLUSTER}:${verb}`, request);
    t.equal((await send('POST', `${CLUSTER}:${verb}`, request)).status, 409);
  }
  const after = await read(CLUSTER);
  t.strictSame(after.resourceLabels, { b: '2' });
  t.strictSame(after.maintenancePolicy.window, {
    dailyMaintenanceWindow: { startTime: '03:00', duration: 'PT4H0M0S' },
  });
});

t.test('an operation holds its cluster until the poll at which it is done', async (t) => {
  const { send, accepted, read } = googleClient({ operationPolls: 3 });
  const { name } = await accepted('POST', `${ZONE}/clusters`, { cluster: { name: 'c', initialNodeCount: 1 } });
  t.equal((await read(CLUSTER)).status, 'PROVISIONING');
  t.match(await send('DELETE', CLUSTER), {
    status: 400,
    body: { error: { message: `incompatible operation ${name}`, errors: [{ reason: 'failedPrecondition' }] } },
  });
  for (const status of ['RUNNING', 'RUNNING', 'DONE', 'DONE'])
    t.equal((await read(`${ZONE}/operations/${name}`)).status, status);
  t.equal((await read(CLUSTER)).status, 'RUNNING');
  await accepted('DELETE', CLUSTER);
  t.equal((await read(CLUSTER)).status, 'STOPPING');
  t.equal((await send('GET', `${ZONE}/operations/operation-0`)).status, 404);
});

t.test('an operation that nobody polls does not hold its cluster for ever', async (t) => {
  const { send, accepted } = googleClient();
  await accepted('POST', `${ZONE}/clusters`, { cluster: { name: 'c', initialNodeCount: 1 } });
  t.equal((await send('DELETE', CLUSTER)).status, 400);
  t.equal((await send('DELETE', CLUSTER)).status, 200);
  t.equal((await send('GET', CLUSTER)).status, 404);
});

t.test('a long operation ends once its poller has gone away', async (t) => {
  const { accepted, read } = googleClient({ operationPolls: 1000 });
  await accepted('POST', `${ZONE}/clusters`, { cluster: { name: 'c', initialNodeCount: 1 } });
  t.equal((await read(CLUSTER)).status, 'PROVISIONING');
  const later = Date.now() + 13_000;
  t.capture(Date, 'now', () => later);
  t.equal((await read(CLUSTER)).status, 'RUNNING');
});
