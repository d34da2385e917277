// Bugs in a node config, of a node pool or of a cluster's default pool.
import { type Bug, cluster, clusterWithPool, IGNORE_LABELS, IGNORE_LABELS_AND_KUBELET, nested, POOL } from './bug.ts';

const nodes = (...lines: string[]): string => nested('node_config', 'machine_type = "n1-standard-4"', ...lines);

const gpus = (count: number): string => nested('guest_accelerator', 'type = "nvidia-tesla-t4"', `count = ${count}`);

const streaming = (on: boolean): string => nested('gcfs_config', `enabled = ${on}`);

export const NODE_BUGS: Bug[] = [
  {
    name: 'EmptySecondaryBootDisk',
    fix: 18323,
    buggy: '5.32.0',
    fixed: '5.33.0',
    reason: /panic: interface conversion/,
    steps: [
      { config: clusterWithPool(nodes(nested('secondary_boot_disks', 'disk_image = ""')), IGNORE_LABELS_AND_KUBELET) },
    ],
  },
  {
    name: 'DefaultGpuDriver',
    fix: 18835,
    buggy: '5.38.0',
    fixed: '5.41.0',
    reason: /gpu_driver_installation_config/,
    steps: [{ config: clusterWithPool(nodes(gpus(1)), IGNORE_LABELS_AND_KUBELET) }],
  },
  {
    name: 'DefaultPoolImageStreaming',
    fix: 19512,
    buggy: '6.3.0',
    fixed: '6.4.0',
    reason: /gcfs_config/,
    steps: [false, true].map((on) => ({ config: cluster(nodes(streaming(on)), IGNORE_LABELS_AND_KUBELET) })),
  },
  {
    name: 'DefaultPoolKubelet',
    fix: 19562,
    buggy: '6.4.0',
    fixed: '6.5.0',
    reason: /pod_pids_limit/,
    steps: [1024, 2048].map((limit) => ({
      config: cluster(nodes(nested('kubelet_config', `pod_pids_limit = ${limit}`)), IGNORE_LABELS),
    })),
  },
  {
    name: 'KubeletConfigFromGke',
    fix: 19817,
    buggy: '6.6.0',
    fixed: '6.7.0',
    reason: /kubelet_config/,
    steps: [{ config: clusterWithPool(nodes(), IGNORE_LABELS) }],
  },
  {
    name: 'LinuxConfigRemoved',
    fix: 19842,
    buggy: '6.7.0',
    fixed: '6.8.0',
    reason: /At least one of/,
    steps: [
      { config: clusterWithPool(nodes(nested('linux_node_config', 'cgroup_mode = "CGROUP_MODE_V2"')), IGNORE_LABELS) },
      // The fix ends the error, and says that a difference stays.
      { config: clusterWithPool(nodes(), IGNORE_LABELS), expectNonEmptyPlan: true },
    ],
  },
  {
    name: 'NoGpusBesideSome',
    fix: 19915,
    buggy: '6.8.0',
    fixed: '6.10.0',
    reason: /guest_accelerator/,
    steps: [{ config: clusterWithPool(nodes(gpus(0), gpus(1)), IGNORE_LABELS) }],
  },
  {
    name: 'DefaultPoolTags',
    fix: 20038,
    buggy: '6.8.0',
    fixed: '6.10.0',
    reason: /tags/,
    steps: ['web', 'batch'].map((tag) => ({ config: cluster(nodes(`tags = ["${tag}"]`), IGNORE_LABELS) })),
  },
  {
    name: 'ContainerdUpdate',
    fix: 20112,
    buggy: '6.10.0',
    // 6.11.0 has the fix too, and EmptyUserManagedKeys with it.
    fixed: '6.11.1',
    reason: /containerd_config/,
    steps: ['', nested('containerd_config.private_registry_access_config', 'enabled = false')].map((containerd) => ({
      config: clusterWithPool(nodes(containerd), IGNORE_LABELS),
    })),
  },
  {
    name: 'LabelsFromGke',
    fix: 21082,
    buggy: '6.18.0',
    fixed: '6.18.1',
    reason: /goog-gke-node-pool-provisioning-model/,
    steps: [{ config: clusterWithPool(nodes()) }],
  },
  {
    name: 'RefusedUpdateUnreported',
    fix: 23842,
    buggy: '6.47.0',
    fixed: '6.48.0',
    reason: /plan after the apply is not empty.*image_type/s,
    steps: [
      { config: clusterWithPool(nodes()) },
      { config: clusterWithPool(nodes('image_type = "NONE"')), expectError: /not supported/ },
    ],
  },
  {
    name: 'CfsQuotaOffByDefault',
    fix: 24569,
    buggy: '7.5.0',
    fixed: '7.6.0',
    reason: /cpu_cfs_quota/,
    steps: [
      {
        config: clusterWithPool(nodes(nested('kubelet_config', 'pod_pids_limit = 1024'))),
        expect: { [POOL]: { 'node_config.0.kubelet_config.0.cpu_cfs_quota': true } },
      },
    ],
  },
];
