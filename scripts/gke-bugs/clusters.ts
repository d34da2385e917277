// Bugs in the settings of a cluster.
import { autopilot, type Bug, CLUSTER, cluster, nested } from './bug.ts';

const limit = (type: string, ...lines: string[]): string =>
  nested('resource_limits', `resource_type = "${type}"`, ...lines);

export const CLUSTER_BUGS: Bug[] = [
  {
    name: 'DiskDriverOffAtCreation',
    fix: 16794,
    buggy: '5.10.0',
    fixed: '5.11.0',
    reason: /gce_persistent_disk_csi_driver_config/,
    steps: [{ config: cluster(nested('addons_config.gce_persistent_disk_csi_driver_config', 'enabled = false')) }],
  },
  {
    name: 'AutopilotPoolDefaults',
    fix: 19543,
    buggy: '6.3.0',
    fixed: '6.4.0',
    reason: /node_kubelet_config is not allowed on GKE Autopilot/,
    steps: [{ config: autopilot(nested('node_pool_defaults.node_config_defaults')) }],
  },
  {
    name: 'EmptyUserManagedKeys',
    fix: 20314,
    buggy: '6.11.0',
    fixed: '6.11.1',
    reason: /user_managed_keys_config/,
    steps: [{ config: cluster() }],
  },
  {
    name: 'ReadOnlyPortLeftOpen',
    fix: 20936,
    buggy: '6.17.0',
    fixed: '6.18.0',
    reason: /insecure_kubelet_readonly_port_enabled/,
    steps: [
      {
        config: cluster(
          'min_master_version = "1.31"',
          nested('node_pool_defaults.node_config_defaults', 'insecure_kubelet_readonly_port_enabled = "FALSE"'),
        ),
        expect: { [CLUSTER]: { 'node_config.0.kubelet_config.0.insecure_kubelet_readonly_port_enabled': 'FALSE' } },
      },
    ],
  },
  {
    name: 'LimitWithoutMaximum',
    fix: 21051,
    buggy: '6.18.1',
    fixed: '6.19.0',
    reason: /Error 400: A resource limit must have a maximum/,
    steps: [
      {
        config: cluster(nested('cluster_autoscaling', 'enabled = true', limit('cpu'), limit('memory'))),
        expectError: /"maximum" is required/,
      },
    ],
  },
  {
    name: 'EmptyFleet',
    fix: 22240,
    buggy: '6.29.0',
    fixed: '6.30.0',
    reason: /fleet/,
    steps: [{ config: cluster(nested('fleet', 'project = ""')) }],
  },
  {
    name: 'LimitsWithoutAutoprovisioning',
    fix: 25929,
    buggy: '7.17.0',
    fixed: '7.18.0',
    reason: /resource_limits/,
    steps: [{ config: cluster(nested('cluster_autoscaling', 'enabled = false', limit('cpu', 'maximum = 8'))) }],
  },
  {
    name: 'AutopilotComputeClass',
    fix: 25966,
    buggy: '7.18.0',
    fixed: '7.19.0',
    reason: /Overriding Autopilot autoscaling settings/,
    steps: [true, false].map((on) => ({
      config: autopilot(nested('cluster_autoscaling', `default_compute_class_enabled = ${on}`)),
    })),
  },
  {
    name: 'AllObjectsEncrypted',
    fix: 27040,
    buggy: '7.26.0',
    fixed: '7.33.0',
    reason: /ALL_OBJECTS_ENCRYPTION_ENABLED/,
    steps: [
      {
        config: cluster(
          nested(
            'database_encryption',
            'state = "ENCRYPTED"',
            'key_name = "projects/keys/locations/us-central1/keyRings/gke/cryptoKeys/etcd"',
          ),
        ),
      },
    ],
  },
];
