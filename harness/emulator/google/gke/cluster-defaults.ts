// The defaults that GKE gives a cluster. "Recorded traffic" is Config Connector's, see docs/emulator.md.
import type { FieldTable } from '../fields.ts';

export const DEFAULT_SCOPES = [
  'devstorage.read_only',
  'logging.write',
  'monitoring',
  'service.management.readonly',
  'servicecontrol',
  'trace.append',
].map((scope) => `https://www.googleapis.com/auth/${scope}`);

/** Filled in after every write, so they return when an update clears them. From recorded traffic. */
export const STANDING_DEFAULTS: FieldTable = {
  'addonsConfig.dnsCacheConfig': { enabled: true },
  'addonsConfig.gcePersistentDiskCsiDriverConfig': { enabled: true },
  'addonsConfig.kubernetesDashboard': { disabled: true },
  'addonsConfig.networkPolicyConfig': { disabled: true },

  autopilot: {},
  'autoscaling.autoscalingProfile': 'BALANCED',
  'autoscaling.autoprovisioningNodePoolDefaults.imageType': 'COS_CONTAINERD',
  'autoscaling.autoprovisioningNodePoolDefaults.management': { autoRepair: true, autoUpgrade: true },
  'autoscaling.autoprovisioningNodePoolDefaults.oauthScopes': DEFAULT_SCOPES,
  'autoscaling.autoprovisioningNodePoolDefaults.serviceAccount': 'default',
  'podAutoscaling.hpaProfile': 'PERFORMANCE',

  'controlPlaneEgress.mode': 'VIA_CONTROL_PLANE',
  'controlPlaneEndpointsConfig.dnsEndpointConfig.allowExternalTraffic': false,
  'controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sCertsViaDns': false,
  'controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sTokensViaDns': false,
  'controlPlaneEndpointsConfig.ipEndpointsConfig.enabled': true,
  master: {},
  'masterAuth.clientCertificateConfig': {},

  'defaultMaxPodsConstraint.maxPodsPerNode': '110',
  'networkConfig.defaultSnatStatus': {},
  'networkConfig.serviceExternalIpsConfig': {},

  'nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled': false,
  'nodePoolDefaults.nodeConfigDefaults.loggingConfig.variantConfig.variant': 'DEFAULT',
  'nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig': {},

  'monitoringConfig.advancedDatapathObservabilityConfig': {},
  'monitoringConfig.managedPrometheusConfig': { enabled: true },
  'notificationConfig.pubsub': {},

  'anonymousAuthenticationConfig.mode': 'ENABLED',
  'databaseEncryption.state': 'DECRYPTED',
  'enterpriseConfig.clusterTier': 'STANDARD',
  legacyAbac: {},
  'protectConfig.workloadConfig.auditMode': 'BASIC',
  'protectConfig.workloadVulnerabilityMode': 'WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED',
  rbacBindingConfig: {
    enableInsecureBindingSystemAuthenticated: true,
    enableInsecureBindingSystemUnauthenticated: true,
  },
  'securityPostureConfig.mode': 'BASIC',
  'securityPostureConfig.vulnerabilityMode': 'VULNERABILITY_MODE_UNSPECIFIED',
  shieldedNodes: { enabled: true },
  userManagedKeysConfig: {},
};

export const ABSENT_WHEN_EMPTY = [
  // From recorded traffic.
  'networkPolicy',
  // The provider sends an empty one to remove the setting, and crashes if it reads an empty one back.
  'resourceUsageExportConfig',
];

/** An older cluster has no default for the kubelet's read-only port (GKE's manual, MOD's test data). */
export const FIRST_MINOR_WITH_SHUT_PORT = 32;

export const SHUT_PORT: FieldTable = {
  'nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled': false,
};

export const RECENT_MINOR = 35;

/** Defaults of clusters created at 1.RECENT_MINOR or later, or with no version asked for. From recorded traffic. */
export const RECENT_DEFAULTS: FieldTable = {
  'addonsConfig.nodeReadinessConfig': {},
  'anonymousAuthenticationConfig.mode': 'LIMITED',
  'nodeCreationConfig.nodeCreationMode': 'VIA_KUBELET',
};

/** Logging and monitoring each have an old setting (`service`) and a new one (`config`). From recorded traffic. */
export const TELEMETRY = [
  {
    service: 'loggingService',
    serviceName: 'logging.googleapis.com/kubernetes',
    config: 'loggingConfig.componentConfig',
    components: ['SYSTEM_COMPONENTS', 'WORKLOADS'],
  },
  {
    service: 'monitoringService',
    serviceName: 'monitoring.googleapis.com/kubernetes',
    config: 'monitoringConfig.componentConfig',
    components: [
      'SYSTEM_COMPONENTS',
      'STORAGE',
      'HPA',
      'POD',
      'DAEMONSET',
      'DEPLOYMENT',
      'STATEFULSET',
      'CADVISOR',
      'KUBELET',
      'DCGM',
      'JOBSET',
    ],
  },
];
