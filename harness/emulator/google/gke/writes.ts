// The calls that change an existing cluster, by their method and their path below it.
import type { JsonObject } from '../../../text/json.ts';
import { aborted, invalid } from '../errors.ts';
import { numberAt, objectAt, setAt, textAt } from '../fields.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import { operationTypeOf, updateCluster } from './cluster-updates.ts';
import { storedPolicy } from './maintenance.ts';
import { addPool, poolOf } from './pool.ts';
import { updatePool } from './pool-updates.ts';
import { labelFingerprint } from './views.ts';

interface Change {
  cloud: GoogleCloud;
  /** A copy, which is thrown away if the write is refused. */
  cluster: Cluster;
  request: JsonObject;
  poolName: string;
}

export interface Write {
  /** The message of its body. */
  request: string;
  operationType: string | ((request: JsonObject) => string);
  apply(change: Change): void;
}

/** An old call that does what one field of an update does. */
const asUpdate = (request: string, field: string, desired: string): Write => ({
  request,
  operationType: 'UPDATE_CLUSTER',
  apply: ({ cluster, request }) =>
    updateCluster(cluster, field in request ? { [desired]: request[field] ?? null } : {}),
});

/** A client that read the old value sends its fingerprint, so that it cannot undo another's change. */
function checkFingerprint(what: string, sent: string, current: string): void {
  if (sent && sent !== current)
    throw aborted(`The ${what} changed since they were read: fingerprint "${sent}" is stale.`);
}

export const WRITES: Record<string, Write> = {
  'PUT ': {
    request: 'UpdateClusterRequest',
    operationType: (request) => operationTypeOf(objectAt(request, 'update')),
    apply: ({ cluster, request }) => updateCluster(cluster, objectAt(request, 'update')),
  },
  'DELETE ': { request: 'DeleteClusterRequest', operationType: 'DELETE_CLUSTER', apply: () => {} },
  'POST :setAddons': asUpdate('SetAddonsConfigRequest', 'addonsConfig', 'desiredAddonsConfig'),
  'POST :setLocations': asUpdate('SetLocationsRequest', 'locations', 'desiredLocations'),
  'POST :setLogging': asUpdate('SetLoggingServiceRequest', 'loggingService', 'desiredLoggingService'),
  'POST :setMonitoring': asUpdate('SetMonitoringServiceRequest', 'monitoringService', 'desiredMonitoringService'),
  'POST :updateMaster': asUpdate('UpdateMasterRequest', 'masterVersion', 'desiredMasterVersion'),
  'POST :setLegacyAbac': {
    request: 'SetLegacyAbacRequest',
    operationType: 'UPDATE_CLUSTER',
    apply: ({ cluster, request }) => setAt(cluster.fields, 'legacyAbac.enabled', request.enabled),
  },
  'POST :setNetworkPolicy': {
    request: 'SetNetworkPolicyRequest',
    operationType: 'SET_NETWORK_POLICY',
    apply: ({ cluster, request }) => setAt(cluster.fields, 'networkPolicy', request.networkPolicy),
  },
  'POST :setResourceLabels': {
    request: 'SetLabelsRequest',
    operationType: 'SET_LABELS',
    apply: ({ cluster, request }) => {
      checkFingerprint('labels', textAt(request, 'labelFingerprint'), labelFingerprint(cluster));
      setAt(cluster.fields, 'resourceLabels', request.resourceLabels);
    },
  },
  'POST :setMaintenancePolicy': {
    request: 'SetMaintenancePolicyRequest',
    operationType: 'SET_MAINTENANCE_POLICY',
    apply: ({ cluster: { fields }, request }) => {
      const version = 'maintenancePolicy.resourceVersion';
      checkFingerprint('maintenance windows', textAt(request, version), textAt(fields, version));
      fields.maintenancePolicy = storedPolicy(objectAt(request, 'maintenancePolicy'));
    },
  },

  'POST /nodePools': {
    request: 'CreateNodePoolRequest',
    operationType: 'CREATE_NODE_POOL',
    apply: ({ cloud, cluster, request }) => addPool(cloud, cluster, objectAt(request, 'nodePool')),
  },
  'PUT /nodePools/{pool}': {
    request: 'UpdateNodePoolRequest',
    operationType: 'UPGRADE_NODES',
    apply: ({ cluster, request, poolName }) => updatePool(cluster, poolOf(cluster, poolName), request),
  },
  'DELETE /nodePools/{pool}': {
    request: 'DeleteNodePoolRequest',
    operationType: 'DELETE_NODE_POOL',
    apply: ({ cluster, poolName }) => void poolOf(cluster, poolName),
  },
  'POST /nodePools/{pool}:setAutoscaling': {
    request: 'SetNodePoolAutoscalingRequest',
    operationType: 'UPDATE_CLUSTER',
    apply: ({ cluster, request, poolName }) =>
      setAt(poolOf(cluster, poolName).fields, 'autoscaling', request.autoscaling),
  },
  'POST /nodePools/{pool}:setManagement': {
    request: 'SetNodePoolManagementRequest',
    operationType: 'SET_NODE_POOL_MANAGEMENT',
    apply: ({ cluster, request, poolName }) =>
      setAt(poolOf(cluster, poolName).fields, 'management', request.management),
  },
  'POST /nodePools/{pool}:setSize': {
    request: 'SetNodePoolSizeRequest',
    operationType: 'SET_NODE_POOL_SIZE',
    apply: ({ cluster, request, poolName }) => {
      const size = numberAt(request, 'nodeCount');
      if (size < 0) throw invalid('Node_count must not be negative.');
      poolOf(cluster, poolName).size = size;
    },
  },
};
