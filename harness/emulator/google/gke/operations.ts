// GKE's operations. A write takes effect at once, and its operation holds the cluster until it has been polled.

import type { JsonObject } from '../../../text/json.ts';
import { busy } from '../errors.ts';
import { setAll } from '../fields.ts';
import { digitsOf, now, projectNumber, uuidOf } from '../ids.ts';
import type { Cluster, GkeOperation, GoogleCloud } from '../state.ts';
import type { ApiVersion } from './api.ts';
import { type ClusterAddress, clusterName, gkeLink, locationName } from './names.ts';

/** An indirect poll is a read of the cluster, or a refused write. This many count as one poll of the operation. */
const INDIRECT_POLLS_PER_POLL = 10;
/** A provider polls every 10 s. A longer silence means it was interrupted, and its destroy needs the operation to end. */
const ABANDONED_AFTER_MS = 12_000;

const RPC_INVALID_ARGUMENT = 3;

const operationsOn = (cloud: GoogleCloud, address: ClusterAddress): GkeOperation[] =>
  [...cloud.gkeOperations.values()].filter(({ cluster }) => clusterName(cluster) === clusterName(address));

export const runningOn = (cloud: GoogleCloud, address: ClusterAddress): GkeOperation | undefined =>
  operationsOn(cloud, address).find(({ endTime }) => !endTime);

/** Stores the cluster as the write left it. */
export function startOperation(cloud: GoogleCloud, type: string, cluster: Cluster, pool?: string): GkeOperation {
  const earlier = operationsOn(cloud, cluster).filter((operation) => operation.pool === pool);
  const seed = [clusterName(cluster), pool ?? '', earlier.length];
  const name = `operation-${digitsOf(seed, 13)}-${uuidOf(seed)}`;
  const operation = { name, type, cluster, pool, startTime: now(), polls: 0, indirectPolls: 0, polledAt: Date.now() };
  cloud.clusters.set(clusterName(cluster), cluster);
  cloud.gkeOperations.set(name, operation);
  return operation;
}

function finish(cloud: GoogleCloud, operation: GkeOperation): void {
  const { type, cluster, pool } = operation;
  operation.endTime = now();
  if (type === 'DELETE_CLUSTER') cloud.clusters.delete(clusterName(cluster));
  if (type === 'DELETE_NODE_POOL') cluster.pools = cluster.pools.filter(({ name }) => name !== pool);
}

export function poll(cloud: GoogleCloud, operation: GkeOperation): void {
  operation.polledAt = Date.now();
  if (operation.endTime) return;
  operation.polls += 1;
  if (operation.polls >= cloud.options.operationPolls) finish(cloud, operation);
}

/** Moves the cluster's running operation on, so that one which nobody polls ends too. */
export function pollIndirectly(cloud: GoogleCloud, address: ClusterAddress): void {
  const operation = runningOn(cloud, address);
  if (!operation) return;
  const isAbandoned = Date.now() - operation.polledAt > ABANDONED_AFTER_MS;
  operation.indirectPolls += 1;
  const isDue = operation.indirectPolls > INDIRECT_POLLS_PER_POLL * (cloud.options.operationPolls - 1);
  if (isAbandoned || isDue) finish(cloud, operation);
}

export function refuseWhileBusy(cloud: GoogleCloud, address: ClusterAddress): void {
  const operation = runningOn(cloud, address);
  if (!operation) return;
  pollIndirectly(cloud, address);
  throw busy(`Cluster is running incompatible operation ${operation.name}.`);
}

/** An operation's links name the project by number (recorded traffic). */
export function operationView(operation: GkeOperation, version: ApiVersion): JsonObject {
  const { name, type, cluster, pool, startTime, endTime } = operation;
  const location = gkeLink(version, locationName(projectNumber(cluster.project), cluster.location));
  const view = {
    name,
    zone: cluster.location,
    operationType: type,
    status: endTime ? 'DONE' : 'RUNNING',
    selfLink: `${location}/operations/${name}`,
    targetLink: `${location}/clusters/${cluster.name}${pool ? `/nodePools/${pool}` : ''}`,
    startTime,
  };
  const failure = type === 'CREATE_CLUSTER' && endTime ? cluster.failure : undefined;
  return setAll(view, {
    endTime,
    statusMessage: failure,
    error: failure && { code: RPC_INVALID_ARGUMENT, message: failure },
  });
}
