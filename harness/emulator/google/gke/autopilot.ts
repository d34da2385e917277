// What Autopilot sets in a cluster and its nodes. docs/emulator.md says what "TPG", "MM" and "MOD" stand for.
import type { JsonObject } from '../../../text/json.ts';
import { type FieldTable, valueAt } from '../fields.ts';

export const isAutopilot = (cluster: JsonObject): boolean => valueAt(cluster, 'autopilot.enabled') === true;

const NO_LIMIT = '1000000000';

/** What Autopilot turns on, whatever the request says. From the provider's Autopilot tests and MOD's test data. */
export const AUTOPILOT_SETTINGS: FieldTable = {
  'autoscaling.enableNodeAutoprovisioning': true,
  'autoscaling.resourceLimits': ['cpu', 'memory', 'nvidia-tesla-t4', 'nvidia-tesla-a100'].map((resourceType) => ({
    resourceType,
    maximum: NO_LIMIT,
  })),
  'networkConfig.datapathProvider': 'ADVANCED_DATAPATH',
  'networkConfig.enableIntraNodeVisibility': true,
  'shieldedNodes.enabled': true,
};

/** From MOD's test data. */
export const autopilotDefaults = (project: string): FieldTable => ({
  'addonsConfig.gcpFilestoreCsiDriverConfig': { enabled: true },
  'addonsConfig.gcsFuseCsiDriverConfig': { enabled: true },
  'addonsConfig.parallelstoreCsiDriverConfig': { enabled: true },
  'addonsConfig.statefulHaConfig': { enabled: true },
  'autoscaling.autoscalingProfile': 'OPTIMIZE_UTILIZATION',
  'autoscaling.autoprovisioningNodePoolDefaults.upgradeSettings': { maxSurge: 1, strategy: 'SURGE' },
  'monitoringConfig.advancedDatapathObservabilityConfig': { enableMetrics: true },
  'networkConfig.dnsConfig.clusterDns': 'CLOUD_DNS',
  'networkConfig.dnsConfig.clusterDnsScope': 'CLUSTER_SCOPE',
  'networkConfig.dnsConfig.clusterDnsDomain': 'cluster.local',
  'networkConfig.gatewayApiConfig.channel': 'CHANNEL_STANDARD',
  'nodePoolDefaults.nodeConfigDefaults.gcfsConfig': { enabled: true },
  verticalPodAutoscaling: { enabled: true },
  'workloadIdentityConfig.workloadPool': `${project}.svc.id.goog`,
});

/** The pool that Autopilot starts with. It takes its identity from the cluster's defaults (MOD's test data). */
export function autopilotPool(cluster: JsonObject): FieldTable {
  const ofDefaults = (name: string) => valueAt(cluster, `autoscaling.autoprovisioningNodePoolDefaults.${name}`);
  return {
    autoscaling: { enabled: true, autoprovisioned: true, maxNodeCount: 1000 },
    maxPodsConstraint: { maxPodsPerNode: '32' },
    'config.kubeletConfig': valueAt(cluster, 'nodePoolAutoConfig.nodeKubeletConfig'),
    'config.oauthScopes': ofDefaults('oauthScopes'),
    'config.serviceAccount': ofDefaults('serviceAccount'),
    'config.shieldedInstanceConfig': { enableIntegrityMonitoring: true, enableSecureBoot: true },
    'config.tags': valueAt(cluster, 'nodePoolAutoConfig.networkTags.tags'),
  };
}
