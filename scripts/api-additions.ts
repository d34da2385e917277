// What GKE accepts beyond the protos of @google-cloud/container 6.10.0.
// The providers are built on the discovery documents, which run ahead of the protos. These are the differences to
// container/{v1,v1beta1}/container-api.json, revision 20260727, of google.golang.org/api v0.293.0.
import type { ApiMessage, ApiVersion } from '../harness/emulator/google/gke/api.ts';

export interface Additions {
  /** Fields that the v1beta1 protos have and that v1 has gained since, as `Message.field`. */
  promoted: string[];
  messages: Record<string, ApiMessage>;
  enumValues: Record<string, string[]>;
}

const string = { type: 'string' };

const inBoth: Omit<Additions, 'promoted'> = {
  messages: {
    AdditionalPodNetworkConfig: { networkAttachment: string },
    AutopilotConfig: { enabled: { type: 'bool' } },
    Cluster: { parentProductConfig: { type: 'ParentProductConfig' } },
    ClusterUpdate: { desiredEmulatedVersion: string, desiredParentProductConfig: { type: 'ParentProductConfig' } },
    DiskIoScheduler: { nodeAttachedDiskIoScheduler: string, nodeSystemIoScheduler: string },
    KubeletCertInfo: {
      nonTpmBootstrapCertExpireTime: { type: 'timestamp' },
      tpmBootstrapCertExpireTime: { type: 'timestamp' },
    },
    LinuxNodeConfig: { diskIoScheduler: { type: 'DiskIoScheduler' }, nodeVfioConfig: { type: 'NodeVfioConfig' } },
    NodeNetworkConfig: { network: string },
    NodePool: { autopilotConfig: { type: 'AutopilotConfig' }, kubeletCertInfo: { type: 'KubeletCertInfo' } },
    NodeVfioConfig: { dmaEntryLimit: { type: 'int32' } },
    ParentProductConfig: { labels: { type: 'string', shape: 'map' }, productName: string },
    UpdateNodePoolRequest: { maintenancePolicy: { type: 'NodePool.NodePoolMaintenancePolicy' } },
  },
  enumValues: {
    'LoggingComponentConfig.Component': ['KCP_VPA'],
    'ReservationAffinity.Type': ['ANY_RESERVATION_THEN_FAIL'],
  },
};

export const ADDITIONS: Record<ApiVersion, Additions> = {
  v1: {
    ...inBoth,
    promoted: [
      'AddonsConfig.agentSandboxConfig',
      'Cluster.currentEmulatedVersion',
      'Cluster.rollbackSafeUpgrade',
      'ClusterUpdate.desiredImage',
      'ClusterUpdate.desiredImageProject',
      'ClusterUpdate.desiredRollbackSafeUpgrade',
      'NetworkConfig.dataplaneV2Config',
      'NodeConfig.nodeImageConfig',
      'UpdateNodePoolRequest.image',
      'UpdateNodePoolRequest.imageProject',
    ],
  },
  v1beta1: { ...inBoth, promoted: [] },
};
