import t from 'tap';
import { gkeApi } from '../../../dist/emulator/google/gke/api.js';
import { CLUSTER, clientWithCluster, googleClient, ZONE } from '../../support/google-emulator.js';

t.test('a request that does not fit the API definition gets 400 with its place', async (t) => {
  const { send, read } = googleClient();
  const cases = [
    [{ nodeConfig: { colour: 'red' } }, `Unknown name "colour" at 'cluster.node_config': Cannot find field.`],
    [{ constructor: {} }, 'Unknown name "constructor"'],
    [{ initialNodeCount: 'many' }, `Invalid value at 'cluster.initial_node_count' (TYPE_INT32), "many"`],
    [{ initialNodeCount: 1.5 }, 'TYPE_INT32'],
    [{ initialNodeCount: 2 ** 31 }, 'TYPE_INT32'],
    [{ description: 7 }, 'TYPE_STRING'],
    [{ enableKubernetesAlpha: 'yes' }, 'TYPE_BOOL'],
    [{ releaseChannel: { channel: 'CANARY' } }, 'google.container.v1beta1.ReleaseChannel.Channel), "CANARY"'],
    [{ nodeConfig: [] }, `Invalid value at 'cluster.node_config'`],
    [{ locations: 'us-central1-a' }, `Invalid value at 'cluster.locations'`],
    [{ resourceLabels: { team: 1 } }, `Invalid value at 'cluster.resource_labels[0].value'`],
    [{ nodeConfig: { taints: [{}, { effect: 'NEVER' }] } }, `'cluster.node_config.taints[1].effect'`],
    [{ nodeConfig: { maxRunDuration: '10m' } }, `'cluster.node_config.max_run_duration'`],
    [
      { maintenancePolicy: { window: { maintenanceExclusions: { a: { startTime: '2030-13-01T00:00:00Z' } } } } },
      'start_time',
    ],
    [{ maintenancePolicy: { window: { dailyMaintenanceWindow: {}, recurringWindow: {} } } }, "Oneof field 'policy'"],
  ];
  for (const [fields, message] of cases) {
    const answer = await send('POST', `${ZONE}/clusters`, { cluster: { name: 'c', initialNodeCount: 1, ...fields } });
    t.match(answer, { status: 400, message, body: { error: { status: 'INVALID_ARGUMENT' } } });
  }
  for (const text of ['{"cluster":', '[]']) {
    t.match(await send('POST', `${ZONE}/clusters`, text), { status: 400, message: 'Invalid JSON payload' });
  }
  t.strictSame(await read(`${ZONE}/clusters`), {}, 'and nothing is made');
});

t.test('v1 neither takes nor shows a beta field', async (t) => {
  const nodeConfig = { hostMaintenancePolicy: { maintenanceInterval: 'PERIODIC' } };
  await t.rejects(
    googleClient({ version: 'v1' }).createCluster({ nodeConfig }),
    /Unknown name "hostMaintenancePolicy"/,
  );
  const { read } = await clientWithCluster({ nodeConfig });
  t.has((await read(CLUSTER)).nodeConfig, nodeConfig);
  const ga = await read(`/v1/${CLUSTER}`);
  t.equal(ga.nodeConfig.hostMaintenancePolicy, undefined);
  t.match(ga.selfLink, '/v1/projects/acme/zones/us-central1-a/clusters/c');
});

t.test('answers are canonical, with defaults left out unless the field has presence', async (t) => {
  const { createPool } = await clientWithCluster();
  const opportunisticMaintenanceStrategy = { minNodesPerPool: 0, nodeIdleTimeWindow: '1.5s' };
  const { config, management } = await createPool({
    management: { autoRepair: false, autoUpgrade: true },
    config: {
      machine_type: 'a2-highgpu-1g',
      diskSizeGb: '50',
      preemptible: false,
      tags: [],
      minCpuPlatform: null,
      kubeletConfig: { podPidsLimit: 2048, cpuCfsQuota: false },
      hostMaintenancePolicy: { maintenanceInterval: 2, opportunisticMaintenanceStrategy },
    },
  });
  t.strictSame(management, { autoUpgrade: true });
  t.hasStrict(config, {
    machineType: 'a2-highgpu-1g',
    diskSizeGb: 50,
    kubeletConfig: { podPidsLimit: '2048', cpuCfsQuota: false },
    hostMaintenancePolicy: {
      maintenanceInterval: 'PERIODIC',
      opportunisticMaintenanceStrategy: { minNodesPerPool: '0', nodeIdleTimeWindow: '1.500s' },
    },
  });
  t.strictSame(
    ['preemptible', 'tags', 'minCpuPlatform'].filter((key) => key in config),
    [],
  );
});

t.test('the table defines every type that a field names', async (t) => {
  const scalars = /^(string|bool|int32|int64|float|double|duration|timestamp|google\.protobuf\.Any)$/;
  for (const { messages, enums } of [gkeApi('v1'), gkeApi('v1beta1')]) {
    const types = Object.values(messages).flatMap((fields) => Object.values(fields).map(({ type }) => type));
    t.strictSame(
      types.filter((type) => !messages[type] && !enums[type] && !scalars.test(type)),
      [],
    );
  }
});
