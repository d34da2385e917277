// Where each field of an UpdateNodePoolRequest lands in the pool.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { fillIn, objectAt, setAll, setAt, valueAt } from '../fields.ts';
import type { Cluster, NodePool } from '../state.ts';
import { nodeVersion } from './pool.ts';
import { snakeCase } from './proto-json.ts';
import { applyUpdates, merge, replace, type Update, unwrap } from './updates.ts';

/** Updates that each replace the field of the same name under `prefix`. `names` is separated by white space. */
const replaceSameNamed = (prefix: string, names: string): Record<string, Update> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, replace(prefix + name)]));

const POOL_UPDATES: Record<string, Update> = {
  ...replaceSameNamed('', 'locations maintenancePolicy nodeDrainConfig queuedProvisioning'),
  ...replaceSameNamed(
    'config.',
    `accelerators confidentialNodes consolidationDelay containerdConfig diskSizeGb diskType fastSocket flexStart
    gcfsConfig gvnic imageType linuxNodeConfig loggingConfig machineType maxRunDuration resourceManagerTags
    storagePools taintConfig windowsNodeConfig workloadMetadataConfig`,
  ),
  image: replace('config.nodeImageConfig.image'),
  imageProject: replace('config.nodeImageConfig.imageProject'),
  labels: unwrap('labels', 'config.labels'),
  resourceLabels: unwrap('labels', 'config.resourceLabels'),
  tags: unwrap('tags', 'config.tags'),
  taints: unwrap('taints', 'config.taints'),
  nodeNetworkConfig: merge('networkConfig'),
  upgradeSettings: replace('upgradeSettings'),
  nodeVersion: (pool, version, cluster) => setAt(pool, 'version', nodeVersion(cluster, `${version}`)),
  bootDisk: (pool, disk, cluster) => {
    merge('config.bootDisk')(pool, disk, cluster);
    setAll(pool, { 'config.diskType': valueAt(disk, 'diskType'), 'config.diskSizeGb': valueAt(disk, 'sizeGb') });
  },
  kubeletConfig: (pool, kubelet) => {
    const { insecureKubeletReadonlyPortEnabled } = objectAt(pool, 'config.kubeletConfig');
    setAt(pool, 'config.kubeletConfig', kubelet);
    // An update has a default of its own for image pulls (recorded traffic).
    fillIn(objectAt(pool, 'config.kubeletConfig'), { insecureKubeletReadonlyPortEnabled, maxParallelImagePulls: 3 });
  },
};

export function updatePool(cluster: Cluster, pool: NodePool, request: JsonObject): void {
  const { name, projectId, zone, clusterId, nodePoolId, etag, ...changes } = request;
  if (Object.keys(changes).length === 0) {
    // GKE's words in TPG 15848, with the emulator's list of fields.
    const names = Object.keys(POOL_UPDATES).map((field) => `'${snakeCase(field)}'`);
    throw invalid(`At least one of [${names.join(', ')}] must be specified.`);
  }
  // An empty list cannot be sent, so a new disk without storage pools means none (the provider's acceptance tests).
  if (changes.diskType || changes.bootDisk) setAt(pool.fields, 'config.storagePools', undefined);
  applyUpdates(changes, (field) => POOL_UPDATES[field], pool.fields, cluster);
}
