// The defaults that GKE gives a node pool.
import type { JsonObject } from '../../../text/json.ts';
import { type FieldTable, textAt, valueAt } from '../fields.ts';
import { DEFAULT_SCOPES } from './cluster-defaults.ts';

/** Filled in after every write. From recorded traffic. */
export const POOL_DEFAULTS: FieldTable = {
  'config.imageType': 'COS_CONTAINERD',
  'config.machineType': 'e2-medium',
  'config.metadata.disable-legacy-endpoints': 'true',
  'config.oauthScopes': DEFAULT_SCOPES,
  'config.serviceAccount': 'default',
  'config.shieldedInstanceConfig': { enableIntegrityMonitoring: true },
  'config.windowsNodeConfig': {},
  management: { autoRepair: true, autoUpgrade: true },
  upgradeSettings: { maxSurge: 1 },
  'upgradeSettings.strategy': 'SURGE',
};

/** What a new pool takes over from its cluster. From the field descriptions of the API definition. */
export function inheritedDefaults(cluster: JsonObject): FieldTable {
  const ofDefaults = (path: string) => valueAt(cluster, `nodePoolDefaults.nodeConfigDefaults.${path}`);
  const logging = ofDefaults('loggingConfig');
  return {
    locations: cluster.locations,
    maxPodsConstraint: cluster.defaultMaxPodsConstraint,
    'config.containerdConfig': ofDefaults('containerdConfig'),
    'config.gcfsConfig': ofDefaults('gcfsConfig'),
    // The port is open where the cluster has no default (TPG 20936, MOD's test data).
    'config.kubeletConfig.insecureKubeletReadonlyPortEnabled':
      ofDefaults('nodeKubeletConfig.insecureKubeletReadonlyPortEnabled') ?? true,
    'config.loggingConfig': textAt(logging, 'variantConfig.variant') === 'DEFAULT' ? undefined : logging,
    'config.workloadMetadataConfig.mode': textAt(cluster, 'workloadIdentityConfig.workloadPool')
      ? 'GKE_METADATA'
      : undefined,
  };
}

/** The fourth generation of machines boots from Hyperdisk only. */
export const defaultDiskType = (machineType: string): string =>
  /^[a-z]4[a-z]?-/.test(machineType) ? 'hyperdisk-balanced' : 'pd-balanced';

export const DEFAULT_DISK_SIZE_GB = 100;
