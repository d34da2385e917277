// The GKE API, v1 and v1beta1, over one state.

import type { JsonObject } from '../../../text/json.ts';
import { type Answer, apiMethods, type Call } from '../api-method.ts';
import { alreadyExists, denied, notFound } from '../errors.ts';
import { objectAt, textAt } from '../fields.ts';
import { locationExists } from '../locations.ts';
import type { Cluster } from '../state.ts';
import type { ApiVersion } from './api.ts';
import { newCluster, settleCluster } from './cluster.ts';
import { type ClusterAddress, clusterName } from './names.ts';
import { operationView, poll, pollIndirectly, refuseWhileBusy, startOperation } from './operations.ts';
import { poolOf } from './pool.ts';
import { parseMessage, printMessage } from './proto-json.ts';
import { serverConfig } from './versions.ts';
import { clusterView, poolView } from './views.ts';
import { WRITES, type Write } from './writes.ts';

const LOCATION = '/{version=v1|v1beta1}/projects/{project}/(?:locations|zones)/{location}';
const CLUSTER = `${LOCATION}/clusters/{cluster}`;

type GkeAnswer = (call: Call, version: ApiVersion) => JsonObject;

/** Checks the call's location, and prints the answer as a message of `type` in the call's API version. */
const answering =
  (type: string, answer: GkeAnswer): Answer =>
  (call) => {
    const version = call.param('version') as ApiVersion;
    const location = call.param('location');
    if (location !== '-' && !locationExists(location)) {
      throw denied(`Permission denied on 'locations/${location}' (or it may not exist).`);
    }
    return printMessage(version, type, answer(call, version));
  };

function addressOf({ param }: Call, name = param('cluster')): ClusterAddress {
  return { project: param('project'), location: param('location'), name };
}

function clusterOf(call: Call): Cluster {
  const name = clusterName(addressOf(call));
  const cluster = call.cloud.clusters.get(name);
  if (!cluster) throw notFound(`Not found: ${name}.`);
  return cluster;
}

function readCluster(call: Call): Cluster {
  pollIndirectly(call.cloud, addressOf(call));
  return clusterOf(call);
}

/** The location `-` means all. */
const isListed = ({ param }: Call, { project, location }: Cluster): boolean =>
  project === param('project') && ['-', location].includes(param('location'));

const createCluster: GkeAnswer = (call, version) => {
  const request = objectAt(parseMessage(version, 'CreateClusterRequest', call.body), 'cluster');
  const address = addressOf(call, textAt(request, 'name'));
  if (call.cloud.clusters.has(clusterName(address))) throw alreadyExists(`Already exists: ${clusterName(address)}.`);
  const cluster = newCluster(call.cloud, address, request);
  return operationView(startOperation(call.cloud, 'CREATE_CLUSTER', cluster), version);
};

const writing =
  (write: Write): GkeAnswer =>
  (call, version) => {
    const { cloud } = call;
    const request = parseMessage(version, write.requestType, call.body);
    const cluster = structuredClone(clusterOf(call));
    const poolName = call.param('pool') || textAt(request, 'nodePool.name');
    write.apply({ cloud, cluster, request, poolName });
    settleCluster(cloud, cluster);
    refuseWhileBusy(cloud, cluster);
    cluster.revision++;
    const type = typeof write.operationType === 'string' ? write.operationType : write.operationType(request);
    return operationView(startOperation(cloud, type, cluster, poolName || undefined), version);
  };

export const GKE_METHODS = apiMethods({
  [`GET ${LOCATION}/server[cC]onfig`]: answering('ServerConfig', serverConfig),

  [`POST ${LOCATION}/clusters`]: answering('Operation', createCluster),
  [`GET ${LOCATION}/clusters`]: answering('ListClustersResponse', (call, version) => {
    const listed = (): Cluster[] => [...call.cloud.clusters.values()].filter((cluster) => isListed(call, cluster));
    for (const cluster of listed()) pollIndirectly(call.cloud, cluster);
    return { clusters: listed().map((cluster) => clusterView(call.cloud, cluster, version)) };
  }),
  [`GET ${CLUSTER}`]: answering('Cluster', (call, version) => clusterView(call.cloud, readCluster(call), version)),
  [`GET ${CLUSTER}/nodePools`]: answering('ListNodePoolsResponse', (call, version) => {
    const cluster = readCluster(call);
    return { nodePools: cluster.pools.map((pool) => poolView(call.cloud, cluster, pool, version)) };
  }),
  [`GET ${CLUSTER}/nodePools/{pool}`]: answering('NodePool', (call, version) => {
    const cluster = readCluster(call);
    return poolView(call.cloud, cluster, poolOf(cluster, call.param('pool')), version);
  }),
  ...Object.fromEntries(
    Object.entries(WRITES).map(([methodAndPath, write]) => {
      const [method, path = ''] = methodAndPath.split(' ');
      return [`${method} ${CLUSTER}${path}`, answering('Operation', writing(write))];
    }),
  ),

  [`GET ${LOCATION}/operations`]: answering('ListOperationsResponse', (call, version) => {
    const listed = [...call.cloud.gkeOperations.values()].filter(({ cluster }) => isListed(call, cluster));
    return { operations: listed.map((operation) => operationView(operation, version)) };
  }),
  [`GET ${LOCATION}/operations/{operation}`]: answering('Operation', ({ cloud, param }, version) => {
    const operation = cloud.gkeOperations.get(param('operation'));
    if (!operation) throw notFound(`Not found: operation "${param('operation')}".`);
    poll(cloud, operation);
    return operationView(operation, version);
  }),
});
