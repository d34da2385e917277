// The calls that change an existing cluster, by their HTTP method and their path below the cluster's.
import type { JsonObject } from '../../../text/json.ts';
import { aborted, invalid } from '../errors.ts';
import { numberAt, objectAt, setAt, textAt } from '../fields.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import { operationTypeOf, updateCluster } from './cluster-updates.ts';
import { storedPolicy } from './maintenance.ts';
import { addPool, poolOf } from './pool.ts';
import { updatePool } from './pool-updates.ts';
import { checkNetworkPolicy } from './request-rules.ts';
import { labelFingerprint } from './views.ts';

interface WriteCall {
  cloud: GoogleCloud;
  /** A copy, which is thrown away if the write is refused. */
  cluster: Cluster;
  request: JsonObject;
  poolName: string;
}

export interface Write {
  /** The name of the message that the request's body holds. */
  requestType: string;
  operationType: string | ((request: JsonObject) => string);
  apply(call: WriteCall): void;
}

/** An old call that does what one field of an update does. */
const asUpdate = (requestType: string, field: string, desired: string): Write => ({
  requestType,
  operationType: 'UPDATE_CLUSTER',
  apply: ({ cluster, request }) =>
    updateCluster(cluster, field in request ? { [desired]: request[field] ?? null } : {}),
});

/** A client that read the old value sends its fingerprint, so that it cannot undo another's change. */
function checkFingerprint(what: string, sent: string, current: string): void {
  if (sent && sent !== current) {
    throw aborted(`The ${what} changed since they were read: fingerprint "${sent}" is stale.`);
  }
}

export const WRITES: Record<string, Write> = {
  PUT: {
    requestType: 'UpdateClusterRequest',
    operationType: (request) => operationTypeOf(objectAt(request, 'update')),
    apply: ({ cluster, request }) => updateCluster(cluster, objectAt(request, 'update')),
  },
  // A cluster or pool is removed only when the operation that deletes it ends.
  DELETE: { requestType: 'DeleteClusterRequest', operationType: 'DELETE_CLUSTER', apply: () => {} },
  'POST :setAddons': asUpdate('SetAddonsConfigRequest', 'addonsConfig', 'desiredAddonsConfig'),
  'POST :setLocations': asUpdate('SetLocationsRequest', 'locations', 'desiredLocations'),
  'POST :setLogging': asUpdate('SetLoggingServiceRequest', 'loggingService', 'desiredLoggingService'),
  'POST :setMonitoring': asUpdate('SetMonitoringServiceRequest', 'monitoringService', 'desiredMonitoringService'),
  'POST :updateMaster': asUpdate('UpdateMasterRequest', 'masterVersion', 'desiredMasterVersion'),
  'POST :setLegacyAbac': {
    requestType: 'SetLegacyAbacRequest',
    operationType: 'UPDATE_CLUSTER',
    apply: ({ cluster, request }) => setAt(cluster.fields, 'legacyAbac.enabled', request.enabled),
  },
  'POST :setNetworkPolicy': {
    requestType: 'SetNetworkPolicyRequest',
    operationType: 'SET_NETWORK_POLICY',
    apply: ({ cluster, request }) => {
      checkNetworkPolicy(cluster.fields, request);
      setAt(cluster.fields, 'networkPolicy', request.networkPolicy);
    },
  },
  'POST :setResourceLabels': {
    requestType: 'SetLabelsRequest',
    operationType: 'SET_LABELS',
    apply: ({ cluster, request }) => {
      checkFingerprint('labels', textAt(request, 'labelFingerprint'), labelFingerprint(cluster));
      setAt(cluster.fields, 'resourceLabels', request.resourceLabels);
    },
  },
  'POST :setMaintenancePolicy': {
    requestType: 'SetMaintenancePolicyRequest',
    operationType: 'SET_MAINTENANCE_POLICY',
    apply: ({ cluster: { fields }, request }) => {
      const version = 'maintenancePolicy.resourceVersion';
      checkFingerprint('maintenance windows', textAt(request, version), textAt(fields, version));
      fields.maintenancePolicy = storedPolicy(objectAt(request, 'maintenancePolicy'));
    },
  },

  'POST /nodePools': {
    requestType: 'CreateNodePoolRequest',
    operationType: 'CREATE_NODE_POOL',
    apply: ({ cloud, cluster, request }) => addPool(cloud, cluster, objectAt(request, 'nodePool')),
  },
  'PUT /nodePools/{pool}': {
    requestType: 'UpdateNodePoolRequest',
    operationType: 'UPGRADE_NODES',
    apply: ({ cluster, request, poolName }) => updatePool(cluster, poolOf(cluster, poolName), request),
  },
  'DELETE /nodePools/{pool}': {
    requestType: 'DeleteNodePoolRequest',
    operationType: 'DELETE_NODE_POOL',
    apply: ({ cluster, poolName }) => {
      // Throws 404 where there is no such pool.
      poolOf(cluster, poolName);
    },
  },
  'POST /nodePools/{pool}:setAutoscaling': {
    requestType: 'SetNodePoolAutoscalingRequest',
    operationType: 'UPDATE_CLUSTER',
    apply: ({ cluster, request, poolName }) =>
      setAt(poolOf(cluster, poolName).fields, 'autoscaling', request.autoscaling),
  },
  'POST /nodePools/{pool}:setManagement': {
    requestType: 'SetNodePoolManagementRequest',
    operationType: 'SET_NODE_POOL_MANAGEMENT',
    apply: ({ cluster, request, poolName }) =>
      setAt(poolOf(cluster, poolName).fields, 'management', request.management),
  },
  'POST /nodePools/{pool}:setSize': {
    requestType: 'SetNodePoolSizeRequest',
    operationType: 'SET_NODE_POOL_SIZE',
    apply: ({ cluster, request, poolName }) => {
      const size = numberAt(request, 'nodeCount');
      if (size < 0) throw invalid('Node_count must not be negative.');
      poolOf(cluster, poolName).size = size;
    },
  },
};
