// Adds a node pool to a cluster, and "settles" it after every write: fills in defaults and derived fields.
import type { JsonObject } from '../../../text/json.ts';
import { alreadyExists, notFound } from '../errors.ts';
import { fillIn, numberAt, objectAt, objectsAt, setAll, textAt, valueAt } from '../fields.ts';
import type { Cluster, GoogleCloud, NodePool } from '../state.ts';
import { checkName, clusterName } from './names.ts';
import { connectPool } from './networking.ts';
import { markNodes } from './node-marks.ts';
import { DEFAULT_DISK_SIZE_GB, defaultDiskType, inheritedDefaults, POOL_DEFAULTS } from './pool-defaults.ts';
import { checkPool } from './rules.ts';
import { fitsAlias, resolveVersion } from './versions.ts';

export function poolOf(cluster: Cluster, name: string): NodePool {
  const pool = cluster.pools.find((candidate) => candidate.name === name);
  if (!pool) throw notFound(`Not found: node pool "${name}" not found.`);
  return pool;
}

/** An alias such as `1.34` or `latest` means the control plane's version where it fits, as nodes may not be newer. */
export function nodeVersion(cluster: Cluster, asked: string): string {
  const master = textAt(cluster.fields, 'currentMasterVersion');
  const meansMaster = ['', '-', 'latest'].includes(asked) || fitsAlias(master, asked);
  return meansMaster ? master : resolveVersion(asked, 'Node');
}

export function addPool(cloud: GoogleCloud, cluster: Cluster, fields: JsonObject): void {
  const pool = { name: textAt(fields, 'name'), fields, size: numberAt(fields, 'initialNodeCount') };
  checkName('node_pool.name', pool.name);
  if (cluster.pools.some(({ name }) => name === pool.name)) {
    throw alreadyExists(`Already exists: ${clusterName(cluster)}/nodePools/${pool.name}.`);
  }
  fields.version = nodeVersion(cluster, textAt(fields, 'version'));
  fillIn(fields, inheritedDefaults(cluster.fields));
  connectPool(cloud, cluster, pool);
  settlePool(cloud, cluster, pool);
  cluster.pools.push(pool);
}

/** The boot disk has an old and a new description, which GKE keeps in step (recorded traffic). */
function settleBootDisk(config: JsonObject): void {
  const diskType =
    config.diskType ?? valueAt(config, 'bootDisk.diskType') ?? defaultDiskType(textAt(config, 'machineType'));
  const size = Number(config.diskSizeGb ?? valueAt(config, 'bootDisk.sizeGb') ?? DEFAULT_DISK_SIZE_GB);
  setAll(config, { diskType, diskSizeGb: size, 'bootDisk.diskType': diskType, 'bootDisk.sizeGb': String(size) });
}

function settleConfig(config: JsonObject): void {
  const hasLocalSsd = config.ephemeralStorageLocalSsdConfig !== undefined;
  const isCgroupV1 = textAt(config, 'linuxNodeConfig.cgroupMode') === 'CGROUP_MODE_V1';
  settleBootDisk(config);
  // From 1.30 on, GKE installs a driver unless told otherwise (TPG 18835).
  for (const accelerator of objectsAt(config, 'accelerators')) {
    fillIn(accelerator, { gpuDriverInstallationConfig: { gpuDriverVersion: 'DEFAULT' } });
  }
  fillIn(config, { 'kubeletConfig.maxParallelImagePulls': hasLocalSsd ? 3 : 2 });
  setAll(config, {
    imageType: textAt(config, 'imageType').toUpperCase(),
    effectiveCgroupMode: isCgroupV1 ? 'EFFECTIVE_CGROUP_MODE_V1' : 'EFFECTIVE_CGROUP_MODE_V2',
  });
}

export function settlePool(cloud: GoogleCloud, cluster: Cluster, pool: NodePool): void {
  const { fields } = pool;
  fillIn(fields, POOL_DEFAULTS);
  settleConfig(objectAt(fields, 'config'));
  markNodes(fields);
  if (valueAt(fields, 'autoscaling.enabled')) {
    fillIn(fields, { 'autoscaling.locationPolicy': valueAt(fields, 'config.spot') ? 'ANY' : 'BALANCED' });
  }
  // A node gets twice as many addresses as it may have pods.
  fields.podIpv4CidrSize = 32 - Math.ceil(Math.log2(2 * numberAt(fields, 'maxPodsConstraint.maxPodsPerNode')));
  checkPool(cloud, cluster, pool);
}
