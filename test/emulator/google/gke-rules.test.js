// What GKE fills in, keeps and refuses, as the fixes of the provider and the GKE module show it.
import t from 'tap';
import { CLUSTER, clientWithCluster, googleClient, POOL } from '../../support/google-emulator.js';

const REGION = 'projects/acme/locations/us-central1';
const LIMITS = ['cpu', 'memory'].map((resourceType) => ({ resourceType, maximum: '8' }));

const createAutopilot = (client, fields) => client.createCluster({ autopilot: { enabled: true }, ...fields }, REGION);
const updateAutopilot = (client, update) => client.write('PUT', `${REGION}/clusters/c`, { update });
const endpoints = (dnsEndpointConfig, ipEndpointsConfig) => ({ dnsEndpointConfig, ipEndpointsConfig });

t.test('an update of the endpoints keeps what it leaves out, but replaces the authorized networks', async (t) => {
  const networks = { enabled: true, cidrBlocks: [{ cidrBlock: '10.0.0.0/8' }] };
  const { updateCluster } = await clientWithCluster({
    controlPlaneEndpointsConfig: endpoints(
      { allowExternalTraffic: true },
      { globalAccess: true, authorizedNetworksConfig: networks },
    ),
  });
  const update = async (...parts) =>
    (await updateCluster({ desiredControlPlaneEndpointsConfig: endpoints(...parts) })).controlPlaneEndpointsConfig;

  const kept = await update({ enableK8sCertsViaDns: true }, { authorizedNetworksConfig: {} });
  t.hasStrict(kept, endpoints({ allowExternalTraffic: true, enableK8sCertsViaDns: true }, { globalAccess: true }));
  t.strictSame(kept.ipEndpointsConfig.authorizedNetworksConfig, { gcpPublicCidrsAccessEnabled: true });
  t.equal((await update({ allowExternalTraffic: false })).dnsEndpointConfig.allowExternalTraffic, false);
  t.strictSame((await update({}, { enabled: false })).ipEndpointsConfig, {
    enabled: false,
    enablePublicEndpoint: false,
    authorizedNetworksConfig: {},
  });
});

t.test('a private cluster', async (t) => {
  const { createCluster, updateCluster } = googleClient();
  const block = { masterIpv4CidrBlock: '172.16.0.0/28' };
  const subnetwork = { privateEndpointSubnetwork: 'projects/acme/regions/us-central1/subnetworks/s' };
  for (const both of [
    { privateClusterConfig: { ...block, ...subnetwork } },
    { privateClusterConfig: block, controlPlaneEndpointsConfig: endpoints({}, subnetwork) },
  ]) {
    await t.rejects(createCluster(both), /400 When masterIpv4Cidr is set, privateEndpointSubnetwork must be unset/);
  }

  const privateClusterConfig = { ...block, enablePrivateEndpoint: true };
  await t.rejects(createCluster({ privateClusterConfig }), /400 Master authorized networks must be enabled/);
  const cluster = await createCluster({ privateClusterConfig, masterAuthorizedNetworksConfig: { enabled: true } });
  const ip = cluster.controlPlaneEndpointsConfig.ipEndpointsConfig;
  t.match(ip.privateEndpointSubnetwork, /^projects\/acme\/regions\/us-central1\/subnetworks\/gke-c-\w{8}-pe-subnet$/);
  t.strictSame(ip.authorizedNetworksConfig, { enabled: true, privateEndpointEnforcementEnabled: true });
  t.equal(ip.publicEndpoint, undefined);
  t.ok(cluster.privateClusterConfig.publicEndpoint);
  await t.rejects(updateCluster({ desiredMasterAuthorizedNetworksConfig: {} }), /must be enabled/);
});

t.test('what Autopilot fills in', async (t) => {
  const cluster = await createAutopilot(googleClient(), {
    autoscaling: { autoprovisioningNodePoolDefaults: { serviceAccount: 'nodes@acme.example' } },
    networkConfig: { dnsConfig: { additiveVpcScopeDnsDomain: 'gke.example' } },
  });
  t.hasStrict(cluster, {
    addonsConfig: { statefulHaConfig: { enabled: true } },
    autoscaling: { resourceLimits: [{ resourceType: 'cpu', maximum: '1000000000' }] },
    networkConfig: { dnsConfig: { additiveVpcScopeDnsDomain: 'gke.example', clusterDns: 'CLOUD_DNS' } },
    nodePools: [
      {
        autoscaling: { autoprovisioned: true },
        config: { serviceAccount: 'nodes@acme.example', shieldedInstanceConfig: { enableSecureBoot: true } },
        podIpv4CidrSize: 26,
      },
    ],
  });
});

t.test('what Autopilot refuses', async (t) => {
  const client = googleClient();
  const port = { insecureKubeletReadonlyPortEnabled: false };
  const kubelet = (nodeKubeletConfig) => ({ nodePoolDefaults: { nodeConfigDefaults: { nodeKubeletConfig } } });
  const addonsConfig = { gcePersistentDiskCsiDriverConfig: {} };
  await t.rejects(createAutopilot(client, kubelet(port)), /400 Setting .*node_kubelet_config is not allowed/);
  await t.rejects(createAutopilot(client, { addonsConfig }), /400 Addons {"gce-persistent-disk-csi-driver"} are/);
  await t.rejects(createAutopilot(client, { verticalPodAutoscaling: {} }), /400 Vertical pod autoscaling/);

  const { autoscaling } = await createAutopilot(client, kubelet({}));
  await t.rejects(updateAutopilot(client, { desiredNodeKubeletConfig: port }), /node_kubelet_config is not allowed/);
  await t.rejects(updateAutopilot(client, { desiredAddonsConfig: { dnsCacheConfig: {} } }), /{"dns-cache"}/);
  await t.rejects(updateAutopilot(client, { desiredClusterAutoscaling: autoscaling }), /400 Overriding Autopilot/);
  const defaultComputeClassConfig = { enabled: true };
  await t.resolves(updateAutopilot(client, { desiredClusterAutoscaling: { defaultComputeClassConfig } }));
});

t.test('autoprovisioning needs limits, and keeps the defaults that an update leaves out', async (t) => {
  const { updateCluster } = await clientWithCluster();
  const update = async (fields) => {
    const desiredClusterAutoscaling = { enableNodeAutoprovisioning: true, resourceLimits: LIMITS, ...fields };
    return (await updateCluster({ desiredClusterAutoscaling })).autoscaling.autoprovisioningNodePoolDefaults;
  };
  const withDefaults = (autoprovisioningNodePoolDefaults) => update({ autoprovisioningNodePoolDefaults });
  await t.rejects(update({ resourceLimits: [] }), /400 Resource limits for cpu, memory must be specified/);
  await t.rejects(update({ resourceLimits: [...LIMITS, { resourceType: 'nvidia-l4' }] }), /must have a maximum/);

  const upgradeSettings = { strategy: 'BLUE_GREEN', blueGreenSettings: { nodePoolSoakDuration: '60s' } };
  await withDefaults({ diskSizeGb: 50, upgradeSettings });
  t.hasStrict(await update({}), { diskSizeGb: 50, upgradeSettings });
  t.hasStrict(await withDefaults({ diskSizeGb: 60 }), { diskSizeGb: 60, upgradeSettings });
  t.hasStrict(await withDefaults({ upgradeSettings: { strategy: 'BLUE_GREEN' } }), { upgradeSettings });
  t.strictSame((await withDefaults({ upgradeSettings: { strategy: 'SURGE' } })).upgradeSettings, { strategy: 'SURGE' });
});

t.test('only an update turns the disk driver off', async (t) => {
  const { createCluster, updateCluster } = googleClient();
  const off = { gcePersistentDiskCsiDriverConfig: { enabled: false } };
  const driver = ({ addonsConfig }) => addonsConfig.gcePersistentDiskCsiDriverConfig;
  t.strictSame(driver(await createCluster({ addonsConfig: off })), { enabled: true });
  t.strictSame(driver(await updateCluster({ desiredAddonsConfig: off })), {});
});

t.test('the network policy add-on comes before the policy, and goes after it', async (t) => {
  const { write, updateCluster } = await clientWithCluster();
  const setPolicy = (enabled) => write('POST', `${CLUSTER}:setNetworkPolicy`, { networkPolicy: { enabled } });
  const setAddon = (on) => updateCluster({ desiredAddonsConfig: { networkPolicyConfig: { disabled: !on } } });
  await t.rejects(setPolicy(true), /400 The network policy addon must be enabled/);
  await setAddon(true);
  await setPolicy(true);
  await t.rejects(setAddon(false), /400 Network policy addon cannot be removed/);
  await setPolicy(false);
  await t.resolves(setAddon(false));
});

t.test('defaults that follow from the version', async (t) => {
  const createAt = (initialClusterVersion, fields) =>
    googleClient().createCluster({ initialClusterVersion, ...fields });

  const isPortOpen = ({ nodeConfig }) => nodeConfig.kubeletConfig.insecureKubeletReadonlyPortEnabled;
  t.equal(isPortOpen(await createAt('1.31')), true);
  t.equal(isPortOpen(await createAt('1.32')), false);

  const encrypted = { databaseEncryption: { state: 'ENCRYPTED', keyName: 'key' } };
  t.equal((await createAt('1.33', encrypted)).databaseEncryption.state, 'ENCRYPTED');
  t.hasStrict((await createAt('1.34', encrypted)).databaseEncryption, {
    state: 'ALL_OBJECTS_ENCRYPTION_ENABLED',
    currentState: 'CURRENT_STATE_ENCRYPTED',
  });

  const hasSubsetting = ({ networkConfig }) => networkConfig.enableL4ilbSubsetting;
  t.notOk(hasSubsetting(await createAt('1.35')));
  t.ok(hasSubsetting(await createAt('1.36')));
  t.ok(hasSubsetting(await createAt('1.35', { ipAllocationPolicy: { stackType: 'IPV4_IPV6' } })));
});

t.test('GPU nodes get a driver, a taint and a label, and queued nodes a taint', async (t) => {
  const { createPool, updatePool } = await clientWithCluster();
  const gpu = { acceleratorType: 'nvidia-l4', acceleratorCount: '1' };
  const withDriver = (gpuDriverVersion) => [{ ...gpu, gpuDriverInstallationConfig: { gpuDriverVersion } }];
  const { config } = await createPool({ config: { accelerators: [gpu] } });
  t.strictSame(config.accelerators, withDriver('DEFAULT'));
  t.equal(config.resourceLabels['goog-gke-accelerator-type'], 'nvidia-l4');

  const updated = await updatePool({ accelerators: withDriver('LATEST') });
  t.strictSame(updated.config.accelerators, withDriver('LATEST'));
  t.strictSame(updated.config.taints, [{ key: 'nvidia.com/gpu', value: 'present', effect: 'NO_SCHEDULE' }]);

  const queued = await createPool({ name: 'queued', queuedProvisioning: { enabled: true } });
  t.match(queued.config.taints, [{ key: 'cloud.google.com/gke-queued' }]);
});

t.test('a pool has one kind of autoscaling limits', async (t) => {
  const { createPool } = await clientWithCluster();
  const create = (limits) => createPool({ autoscaling: { enabled: true, ...limits } });
  await t.rejects(create({ maxNodeCount: 2, totalMaxNodeCount: 4 }), /400 .* both limits per zone and total limits/);
  await t.resolves(create({ totalMaxNodeCount: 4 }));
});

t.test('nodes upgrade by themselves in a release channel', async (t) => {
  const { write, createPool, updateCluster } = await clientWithCluster();
  const stopUpgrades = () => write('POST', `${POOL}:setManagement`, { management: { autoRepair: true } });
  await createPool();
  await t.rejects(stopUpgrades(), /400 Auto_upgrade cannot be false when release_channel REGULAR is set/);
  await updateCluster({ desiredReleaseChannel: {} });
  await t.resolves(stopUpgrades());
});

t.test('a rollback-safe upgrade emulates the old minor version until it is completed', async (t) => {
  const { createCluster, accepted, read } = googleClient();
  await createCluster({ initialClusterVersion: '1.34' });
  async function update(fields) {
    const { name } = await accepted('PUT', `/v1beta1/${CLUSTER}`, { update: fields });
    await read(`/v1beta1/${CLUSTER.replace(/clusters\/.*/, `operations/${name}`)}`);
    return read(`/v1beta1/${CLUSTER}`);
  }
  const soak = { controlPlaneSoakDuration: '86400s' };
  const soaking = await update({ desiredMasterVersion: '1.35', desiredRollbackSafeUpgrade: soak });
  t.match(soaking, { currentMasterVersion: /^1\.35\./, currentEmulatedVersion: '1.34' });
  t.equal((await update({ desiredEmulatedVersion: '1.35' })).currentEmulatedVersion, undefined);
});

t.test('Arm nodes are tainted, unless the pool says otherwise', async (t) => {
  const { createPool, updatePool } = await clientWithCluster();
  const { config } = await createPool({ config: { machineType: 't2a-standard-1' } });
  t.strictSame(config.taints, [{ key: 'kubernetes.io/arch', value: 'arm64', effect: 'NO_SCHEDULE' }]);
  t.equal((await updatePool({ taintConfig: { architectureTaintBehavior: 'NONE' } })).config.taints, undefined);
  t.equal((await createPool({ name: 'amd', config: { machineType: 't2d-standard-1' } })).config.taints, undefined);
});
