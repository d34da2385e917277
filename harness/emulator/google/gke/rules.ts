// What GKE refuses in a well-formed cluster or node pool. Each rule says where it was learned.
import type { JsonObject } from '../../../text/json.ts';
import { type ApiError, denied, invalid } from '../errors.ts';
import { numberAt, objectAt, objectsAt, textAt, textsAt, valueAt } from '../fields.ts';
import { isZone, regionOf } from '../locations.ts';
import type { Cluster, GoogleCloud, NodePool } from '../state.ts';
import { isAutopilot } from './autopilot.ts';
import { IP_ENDPOINTS } from './endpoints.ts';
import { compareVersions, IMAGE_TYPES, minorOf } from './versions.ts';

/** Returns the error for a subject that breaks the rule, and false for one that keeps it. */
export type Rule<Subject> = (subject: Subject) => ApiError | false;

interface PoolSubject {
  cluster: Cluster;
  pool: JsonObject;
  config: JsonObject;
  options: GoogleCloud['options'];
}

const FIRST_MINOR_WITHOUT_CGROUP_V1 = 35;
const MIN_DISK_SIZE_GB = 10;

const hasGpu = (config: JsonObject): boolean =>
  objectsAt(config, 'accelerators').length > 0 || /^(a\d|g[24])\w*-/.test(textAt(config, 'machineType'));
const hasTpu = (config: JsonObject): boolean => /^(ct|tpu)\d/.test(textAt(config, 'machineType'));

const hasLimits = (pool: JsonObject, ...names: string[]): boolean =>
  names.some((name) => numberAt(pool, `autoscaling.${name}`) > 0);

function zoneOutsideRegion(cluster: Cluster, message: JsonObject): ApiError | false {
  const region = regionOf(cluster.location);
  const stray = textsAt(message, 'locations').find((zone) => !isZone(zone) || regionOf(zone) !== region);
  return (
    stray !== undefined &&
    invalid(`Specified location "${stray}" is not a valid zone in the cluster's region "${region}".`)
  );
}

/** The first is from GKE's answer in cloud-foundation-fabric 705, the second from TPG 10262. */
const AUTOPILOT_ADDONS = {
  gcePersistentDiskCsiDriverConfig: 'gce-persistent-disk-csi-driver',
  dnsCacheConfig: 'dns-cache',
};

function addonOffInAutopilot({ fields }: Cluster): ApiError | false {
  const off = Object.entries(AUTOPILOT_ADDONS)
    .filter(([addon]) => !valueAt(fields, `addonsConfig.${addon}.enabled`))
    .map(([, name]) => `"${name}"`);
  return (
    isAutopilot(fields) &&
    off.length > 0 &&
    invalid(`Addons {${off.join(', ')}} are required to be enabled for Autopilot clusters.`)
  );
}

/** GKE's words in TPG 24232. */
function autoprovisioningWithoutLimits({ fields }: Cluster): ApiError | false {
  const limited = objectsAt(fields, 'autoscaling.resourceLimits').map((limit) => limit.resourceType);
  const missing = ['cpu', 'memory'].filter((type) => !limited.includes(type));
  return (
    valueAt(fields, 'autoscaling.enableNodeAutoprovisioning') === true &&
    missing.length > 0 &&
    invalid(`Resource limits for ${missing.join(', ')} must be specified when enabling node autoprovisioning.`)
  );
}

const CLUSTER_RULES: Rule<Cluster>[] = [
  // The provider's acceptance tests expect this message.
  ({ fields, location }) =>
    isAutopilot(fields) && isZone(location) && invalid('Autopilot clusters must be regional clusters.'),
  addonOffInAutopilot,
  // MOD 1564. The words are not GKE's.
  ({ fields }) =>
    isAutopilot(fields) &&
    !valueAt(fields, 'verticalPodAutoscaling.enabled') &&
    invalid('Vertical pod autoscaling is required to be enabled for Autopilot clusters.'),

  autoprovisioningWithoutLimits,
  // TPG 21051. The words are not GKE's.
  ({ fields }) =>
    objectsAt(fields, 'autoscaling.resourceLimits').some((limit) => numberAt(limit, 'maximum') < 1) &&
    invalid('A resource limit must have a maximum greater than zero.'),

  // GKE's words in TPG 10198 and MM 8338.
  ({ fields }) =>
    valueAt(fields, `${IP_ENDPOINTS}.enabled`) === true &&
    valueAt(fields, `${IP_ENDPOINTS}.enablePublicEndpoint`) === false &&
    !valueAt(fields, `${IP_ENDPOINTS}.authorizedNetworksConfig.enabled`) &&
    invalid('Master authorized networks must be enabled if private endpoint is enabled.'),

  // The API definition's description of `locations`.
  (cluster) => zoneOutsideRegion(cluster, cluster.fields),
];

const POOL_RULES: Rule<PoolSubject>[] = [
  // The provider's acceptance tests expect this message, from 1.35 on.
  ({ pool, config }) =>
    textAt(config, 'linuxNodeConfig.cgroupMode') === 'CGROUP_MODE_V1' &&
    minorOf(textAt(pool, 'version')) >= FIRST_MINOR_WITHOUT_CGROUP_V1 &&
    invalid('Node pools with cgroupv1 is not supported in version 1.35 and later.'),

  // GKE's answer as it was reported with the provider's change that added the field.
  ({ config }) =>
    valueAt(config, 'hostMaintenancePolicy.opportunisticMaintenanceStrategy') !== undefined &&
    !hasGpu(config) &&
    !hasTpu(config) &&
    invalid('opportunistic maintenance strategy is supported with TPU or GPU node pools only'),

  // GKE's words in MOD 682. The provider's tests turn upgrades off in an alpha cluster.
  ({ cluster: { fields }, pool }) =>
    textAt(fields, 'releaseChannel.channel') !== '' &&
    !fields.enableKubernetesAlpha &&
    !valueAt(pool, 'management.autoUpgrade') &&
    invalid(`Auto_upgrade cannot be false when release_channel ${textAt(fields, 'releaseChannel.channel')} is set.`),

  // MOD 1562. The words are not GKE's.
  ({ pool }) =>
    hasLimits(pool, 'minNodeCount', 'maxNodeCount') &&
    hasLimits(pool, 'totalMinNodeCount', 'totalMaxNodeCount') &&
    invalid('Node_pool_autoscaling cannot have both limits per zone and total limits.'),

  // The emulator's two switches. The provider's tests name both conditions; the words are not GKE's.
  ({ cluster, config, options }) =>
    !options.allowlisted &&
    config.hostMaintenancePolicy !== undefined &&
    denied(`Project "${cluster.project}" is not allowlisted for host maintenance policies.`),
  ({ cluster, config, options }) =>
    !options.gpuQuota &&
    hasGpu(config) &&
    denied(`Insufficient regional quota to satisfy request: project "${cluster.project}" has a GPU quota of 0.`),

  // The rest follow the field descriptions of the API definition.
  ({ cluster, pool }) => zoneOutsideRegion(cluster, pool),
  ({ cluster, pool }) =>
    compareVersions(textAt(pool, 'version'), textAt(cluster.fields, 'currentMasterVersion')) > 0 &&
    invalid(
      `Node version "${pool.version}" must not be greater than master version "${cluster.fields.currentMasterVersion}".`,
    ),
  ({ config }) =>
    !IMAGE_TYPES.includes(textAt(config, 'imageType')) && invalid(`Image type "${config.imageType}" is not supported.`),
  ({ config }) =>
    numberAt(config, 'diskSizeGb') < MIN_DISK_SIZE_GB &&
    invalid(`The smallest allowed disk size is ${MIN_DISK_SIZE_GB}GB.`),
  ({ pool }) =>
    numberAt(pool, 'autoscaling.minNodeCount') > numberAt(pool, 'autoscaling.maxNodeCount') &&
    invalid('Node_pool_autoscaling.max_node_count must be greater than or equal to min_node_count.'),
  ({ cluster, config }) =>
    textAt(config, 'workloadMetadataConfig.mode') === 'GKE_METADATA' &&
    cluster.fields.workloadIdentityConfig === undefined &&
    invalid('Workload Identity must be enabled on the cluster to use the GKE metadata server.'),
];

export function enforce<Subject>(rules: Rule<Subject>[], subject: Subject): void {
  for (const rule of rules) {
    const refusal = rule(subject);
    if (refusal) throw refusal;
  }
}

export const checkCluster = (cluster: Cluster): void => enforce(CLUSTER_RULES, cluster);

export const checkPool = ({ options }: GoogleCloud, cluster: Cluster, { fields }: NodePool): void =>
  enforce(POOL_RULES, { cluster, pool: fields, config: objectAt(fields, 'config'), options });
