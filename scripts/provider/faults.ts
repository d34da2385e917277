// Faults between the provider and the emulator: what a provider or an API that loses a field would look like.
import { type Handler, jsonResponse } from '../../harness/model/exchange.ts';
import { parseJson } from '../../harness/text/json.ts';

export interface Fault {
  /** `drop` takes the field out of every request. `ignore` answers an update of it with success, and does nothing. */
  kind: 'drop' | 'ignore';
  /** Its name in JSON. */
  field: string;
  /** A test that sets it, without `TestAccContainer`. */
  test: string;
}

export const FAULTS: Fault[] = [
  { kind: 'drop', field: 'cgroupMode', test: 'NodePool_withCgroupMode' },
  { kind: 'drop', field: 'taints', test: 'NodePool_withTaintsUpdate' },
  { kind: 'drop', field: 'maxPodsConstraint', test: 'NodePool_maxPodsPerNode' },
  { kind: 'drop', field: 'threadsPerCore', test: 'NodePool_threadsPerCore' },
  { kind: 'drop', field: 'enableSecureBoot', test: 'NodePool_shieldedInstanceConfig' },
  { kind: 'drop', field: 'placementPolicy', test: 'NodePool_compactPlacement' },
  { kind: 'drop', field: 'podPidsLimit', test: 'NodePool_withKubeletConfig' },
  { kind: 'drop', field: 'datapathProvider', test: 'Cluster_withAdvancedDatapath' },
  { kind: 'drop', field: 'maintenanceExclusions', test: 'Cluster_withMaintenanceExclusionWindow' },
  { kind: 'drop', field: 'enableKubernetesAlpha', test: 'Cluster_withEnableKubernetesAlpha' },
  { kind: 'ignore', field: 'nodeCount', test: 'NodePool_resize' },
  { kind: 'ignore', field: 'management', test: 'NodePool_withManagement' },
  { kind: 'ignore', field: 'desiredNodePoolAutoscaling', test: 'NodePool_autoscaling' },
  { kind: 'ignore', field: 'machineType', test: 'NodePool_withMachineAndDiskUpdate' },
  { kind: 'ignore', field: 'gcfsConfig', test: 'NodePool_gcfsConfig' },
  { kind: 'ignore', field: 'desiredShieldedNodes', test: 'Cluster_withShieldedNodes' },
  { kind: 'ignore', field: 'desiredReleaseChannel', test: 'Cluster_withReleaseChannelEnabled' },
  { kind: 'ignore', field: 'desiredMasterVersion', test: 'Cluster_updateVersion' },
  { kind: 'ignore', field: 'desiredCostManagementConfig', test: 'Cluster_withCostManagementConfig' },
  { kind: 'ignore', field: 'desiredIntraNodeVisibilityConfig', test: 'Cluster_withIntraNodeVisibility' },
];

/** Calls `onStrike` for each request that the fault changes. */
export function withFault(upstream: Handler, { kind, field }: Fault, onStrike: () => void): Handler {
  return async (request) => {
    const { pathname } = new URL(request.url);
    const spared = kind === 'ignore' && /\/(clusters|nodePools)$/.test(pathname);
    if (spared || !pathname.includes('/clusters') || !request.body.includes(`"${field}":`)) return upstream(request);
    onStrike();
    if (kind === 'ignore') return jsonResponse(200, { name: 'operation-ignored', status: 'DONE' });
    const body = JSON.stringify(parseJson(request.body), (key, value) => (key === field ? undefined : value));
    return upstream({ ...request, body: Buffer.from(body) });
  };
}
