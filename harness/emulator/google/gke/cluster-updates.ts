// Where each field of a ClusterUpdate lands in the cluster.

import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { fillIn, objectAt, objectsAt, setAll, setAt, textAt, textsAt, valueAt } from '../fields.ts';
import { projectNumber } from '../ids.ts';
import type { Cluster, NodePool } from '../state.ts';
import { fieldOf, gkeApi } from './api.ts';
import { fromOldFields, IP_ENDPOINTS, updateEndpoints } from './endpoints.ts';
import { subnetworkName } from './networking.ts';
import { poolOf } from './pool.ts';
import { updatePool } from './pool-updates.ts';
import { checkUpdate } from './request-rules.ts';
import { applyUpdates, merge, replace, type Update, unwrap } from './updates.ts';
import { minorOf, resolveVersion } from './versions.ts';

const NODE_DEFAULTS = 'nodePoolDefaults.nodeConfigDefaults';
const POD_RANGES = 'ipAllocationPolicy.additionalPodRangesConfig';

/** A new service clears the list of components, so that `settleCluster` derives the list from that service. */
const switchService =
  (service: string, config: string): Update =>
  (fields, name) => {
    if (fields[service] !== name) setAt(fields, `${config}.componentConfig`, undefined);
    fields[service] = name;
  };

const addTo =
  (path: string, list: string): Update =>
  (fields, value) =>
    setAt(fields, `${path}.${list}`, [...new Set([...textsAt(fields, `${path}.${list}`), ...textsAt(value, list)])]);

const oldPrivateConfig: Update = (fields, privateClusterConfig) => {
  setAll(fields, fromOldFields({ privateClusterConfig }));
};

/** The defaults for new pools keep the parts that are left out: since TPG 25966 the provider sends only changed ones. */
const updateAutoscaling: Update = (fields, desired) => {
  const path = 'autoscaling.autoprovisioningNodePoolDefaults';
  const old = objectAt(fields, path);
  setAt(fields, 'autoscaling', desired);
  fillIn(fields, { [path]: old });
  const defaults = fillIn(objectAt(fields, path), { management: old.management, upgradeSettings: old.upgradeSettings });
  if (textAt(defaults, 'upgradeSettings.strategy') === 'BLUE_GREEN') {
    fillIn(defaults, { 'upgradeSettings.blueGreenSettings': valueAt(old, 'upgradeSettings.blueGreenSettings') });
  }
};

/** The update fields that need more than `replaceSameNamed`. */
const CLUSTER_UPDATES: Record<string, Update> = {
  // Features and add-ons
  desiredAddonsConfig: merge('addonsConfig'),
  desiredAutopilotClusterPolicyConfig: replace('autopilot.clusterPolicyConfig'),
  desiredAutopilotWorkloadPolicyConfig: replace('autopilot.workloadPolicyConfig'),
  desiredPrivilegedAdmissionConfig: replace('autopilot.privilegedAdmissionConfig'),
  desiredClusterAutoscaling: updateAutoscaling,
  desiredEnterpriseConfig: merge('enterpriseConfig'),
  desiredK8sBetaApis: addTo('enableK8sBetaApis', 'enabledApis'),
  enableK8sBetaApis: addTo('enableK8sBetaApis', 'enabledApis'),
  desiredSecurityPostureConfig: merge('securityPostureConfig'),
  desiredProtectConfig: merge('protectConfig'),
  desiredUserManagedKeysConfig: merge('userManagedKeysConfig'),
  desiredFleet: (fields, fleet) => {
    const from = textAt(fields, 'fleet.project');
    const to = textAt(fleet, 'project');
    // The provider's acceptance tests expect this message.
    if (from && to && projectNumber(from) !== projectNumber(to)) {
      throw invalid('changing existing fleet host project is not supported');
    }
    fields.fleet = fleet;
  },

  // Versions and zones
  // A control plane that has caught up with its binary emulates nothing (the API's comment on currentEmulatedVersion).
  desiredEmulatedVersion: (fields, version) => {
    const hasCaughtUp = minorOf(`${version}`) === minorOf(textAt(fields, 'currentMasterVersion'));
    setAt(fields, 'currentEmulatedVersion', hasCaughtUp ? undefined : version);
  },
  desiredMasterVersion: (fields, version) => {
    fields.currentMasterVersion = resolveVersion(`${version}`, 'Master');
  },
  desiredLocations: (fields, locations, { pools }) => {
    for (const target of [fields, ...pools.map((pool) => pool.fields)]) setAt(target, 'locations', locations);
  },

  // Logging and monitoring
  desiredLoggingService: switchService('loggingService', 'loggingConfig'),
  desiredMonitoringService: switchService('monitoringService', 'monitoringConfig'),
  desiredMonitoringConfig: merge('monitoringConfig'),

  // The control plane's endpoints
  desiredControlPlaneEndpointsConfig: updateEndpoints,
  desiredMasterAuthorizedNetworksConfig: replace(`${IP_ENDPOINTS}.authorizedNetworksConfig`),
  desiredEnablePrivateEndpoint: (fields, isPrivate) =>
    setAt(fields, `${IP_ENDPOINTS}.enablePublicEndpoint`, !isPrivate),
  desiredPrivateClusterConfig: oldPrivateConfig,
  privateClusterConfig: oldPrivateConfig,

  // Networking
  desiredIntraNodeVisibilityConfig: unwrap('enabled', 'networkConfig.enableIntraNodeVisibility'),
  desiredL4ilbSubsettingConfig: unwrap('enabled', 'networkConfig.enableL4ilbSubsetting'),
  additionalPodRangesConfig: addTo(POD_RANGES, 'podRangeNames'),
  removedAdditionalPodRangesConfig: (fields, removed) => {
    const gone = textsAt(removed, 'podRangeNames');
    const podRangeNames = textsAt(fields, `${POD_RANGES}.podRangeNames`).filter((name) => !gone.includes(name));
    setAt(fields, POD_RANGES, podRangeNames.length > 0 ? { podRangeNames } : undefined);
  },
  desiredAdditionalIpRangesConfig: (fields, desired, cluster) => {
    const configs = objectsAt(desired, 'additionalIpRangesConfigs');
    for (const config of configs) config.subnetwork = subnetworkName(cluster, textAt(config, 'subnetwork'));
    setAt(fields, 'ipAllocationPolicy.additionalIpRangesConfigs', configs);
  },

  // Defaults for new node pools
  desiredNodePoolLoggingConfig: replace(`${NODE_DEFAULTS}.loggingConfig`),
  desiredNodePoolAutoConfigKubeletConfig: replace('nodePoolAutoConfig.nodeKubeletConfig'),
  desiredNodePoolAutoConfigLinuxNodeConfig: replace('nodePoolAutoConfig.linuxNodeConfig'),
  desiredNodePoolAutoConfigNetworkTags: replace('nodePoolAutoConfig.networkTags'),
  desiredNodePoolAutoConfigResourceManagerTags: replace('nodePoolAutoConfig.resourceManagerTags'),
};

/** The messages in which the `x` of a `desiredX` is looked for, by their paths in the cluster. */
const MESSAGES_BY_PATH = {
  '': 'Cluster',
  'networkConfig.': 'NetworkConfig',
  'ipAllocationPolicy.': 'IPAllocationPolicy',
  [`${NODE_DEFAULTS}.`]: 'NodeConfigDefaults',
};

/** Most updates replace the field of the same name, so those that the API gains need no entry here. */
function replaceSameNamed(field: string): Update | undefined {
  const name = field.replace(/^desired(.)/, (_, initial: string) => initial.toLowerCase());
  for (const [prefix, message] of Object.entries(MESSAGES_BY_PATH)) {
    if (fieldOf(gkeApi('v1beta1'), message, name)) return replace(prefix + name);
  }
  return undefined;
}

/** The fields that change one pool, with their names in an UpdateNodePoolRequest. */
const POOL_FIELDS: Record<string, string> = {
  desiredImage: 'image',
  desiredImageProject: 'imageProject',
  desiredImageType: 'imageType',
  desiredNodeVersion: 'nodeVersion',
};

function chosenPool(cluster: Cluster, id: string): NodePool {
  if (!id && cluster.pools.length !== 1) throw invalid('Node_pool_id must be specified.');
  return poolOf(cluster, id || (cluster.pools[0]?.name ?? ''));
}

export function updateCluster(cluster: Cluster, update: JsonObject): void {
  const { desiredNodePoolId, etag, ...changes } = update;
  const pool = (): NodePool => chosenPool(cluster, textAt(update, 'desiredNodePoolId'));
  const updateFor = (field: string): Update | undefined => {
    const poolField = POOL_FIELDS[field];
    if (poolField) return (_, value) => updatePool(cluster, pool(), { [poolField]: value });
    if (field === 'desiredNodePoolAutoscaling') return (_, value) => setAt(pool().fields, 'autoscaling', value);
    return CLUSTER_UPDATES[field] ?? replaceSameNamed(field);
  };
  checkUpdate(cluster.fields, changes);
  const oldMinor = minorOf(textAt(cluster.fields, 'currentMasterVersion'));
  applyUpdates(changes, updateFor, cluster.fields, cluster);
  // A rollback-safe upgrade runs the new binary as the old minor version until it is completed.
  const isMinorUpgrade = minorOf(textAt(cluster.fields, 'currentMasterVersion')) > oldMinor;
  if (isMinorUpgrade && 'desiredRollbackSafeUpgrade' in changes)
    cluster.fields.currentEmulatedVersion = `1.${oldMinor}`;
}

export function operationTypeOf(update: JsonObject): string {
  if (valueAt(update, 'desiredMasterVersion')) return 'UPGRADE_MASTER';
  return Object.keys(POOL_FIELDS).some((field) => field in update) ? 'UPGRADE_NODES' : 'UPDATE_CLUSTER';
}
