// Managed clusters.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { jsonResponse } from '../../model/exchange.ts';
import { type JsonObject, stringAt } from '../../text/json.ts';
import { claimsOf } from '../../text/jwt.ts';
import { type Answer, ArmError, type Call, emptyResponse, invalidParameter, locationName, readBody } from './arm.ts';
import { clusterProperties, nodeIdentity, withDefaults } from './defaults.ts';
import { requireNotDeleting } from './groups.ts';
import { requireIdle } from './operations.ts';
import { makePool, POOL_PROPERTIES, requireSystemPool } from './pools.ts';
import { ByName, type Cluster, clustersInScope, findCluster, findGroup } from './state.ts';

const CLUSTER = z.object({
  location: z.string().min(1).transform(locationName),
  tags: z.record(z.string(), z.string()).nullable().default(null),
  sku: z.json().default(null),
  identity: z.object({ type: z.string() }).catchall(z.json()).nullish(),
  properties: z
    .object({ agentPoolProfiles: z.array(POOL_PROPERTIES.extend({ name: z.string() })).default([]) })
    .catchall(z.json()),
});
type Sent = z.infer<typeof CLUSTER>;

function show({ id, name, location, envelope, properties, pools, provisioningState }: Cluster): object {
  const agentPoolProfiles = [...pools.values()].map((pool) => ({
    name: pool.name,
    ...pool.properties,
    provisioningState: provisioningState === 'Succeeded' ? pool.provisioningState : provisioningState,
  }));
  const type = 'Microsoft.ContainerService/ManagedClusters';
  return { id, location, name, type, properties: { ...properties, provisioningState, agentPoolProfiles }, ...envelope };
}

function emptyCluster({ subscription, names }: Call, location: string): Cluster {
  if (!/^[a-z0-9]([-\w]{0,61}[a-z0-9])?$/i.test(names.cluster)) {
    throw invalidParameter(`'${names.cluster}' is not a valid name for a managed cluster.`);
  }
  return {
    // Azure writes `resourcegroups` in lower case here.
    id: `/subscriptions/${subscription.id}/resourcegroups/${names.group}/providers/Microsoft.ContainerService/managedClusters/${names.cluster}`,
    name: names.cluster,
    location,
    provisioningState: 'Creating',
    createdTime: new Date().toISOString(),
    envelope: {},
    properties: {},
    pools: new ByName(),
    maintenance: new ByName(),
    kubeconfigs: new Map(),
  };
}

function envelopeOf({ request }: Call, { tags, sku, identity }: Sent, earlier: JsonObject): JsonObject {
  const envelope = withDefaults({ tags, sku }, { sku: { name: 'Base', tier: 'Free' } });
  if (identity?.type === 'SystemAssigned') {
    const caller = stringAt(claimsOf(request.headers.authorization), 'tid');
    const principalId = stringAt(earlier, 'identity', 'principalId') ?? randomUUID();
    const tenantId = stringAt(earlier, 'identity', 'tenantId') ?? caller ?? randomUUID();
    return { ...envelope, identity: { type: identity.type, principalId, tenantId } };
  }
  return identity && identity.type !== 'None' ? { ...envelope, identity } : envelope;
}

/** Returns the cluster as the request would leave it. `earlier` is not changed, as the request may yet be refused. */
function configure(call: Call, earlier: Cluster, sent: Sent): Cluster {
  const { agentPoolProfiles, ...properties } = sent.properties;
  if (!properties.dnsPrefix && !properties.fqdnSubdomain) throw invalidParameter('dnsPrefix is required.');
  if (sent.location !== earlier.location) {
    throw new ArmError(409, 'InvalidResourceLocation', `The cluster already exists in '${earlier.location}'.`);
  }
  const cluster: Cluster = {
    ...earlier,
    envelope: envelopeOf(call, sent, earlier.envelope),
    properties: clusterProperties(properties, earlier, call.names.group),
    pools: new ByName(earlier.pools),
  };
  if (cluster.envelope.identity) {
    cluster.properties.identityProfile ??=
      earlier.properties.identityProfile ?? nodeIdentity(cluster, call.subscription.id);
  }
  for (const { name, ...pool } of agentPoolProfiles) cluster.pools.set(name, makePool(cluster, name, pool));
  requireSystemPool([...cluster.pools.values()]);
  return cluster;
}

export const putCluster: Answer = (call) => {
  const group = findGroup(call);
  requireNotDeleting(group);
  const existing = group.clusters.get(call.names.cluster);
  requireIdle(existing, ...(existing?.pools.values() ?? []));
  const sent = readBody(call, CLUSTER);
  const cluster = configure(call, existing ?? emptyCluster(call, sent.location), sent);
  group.clusters.set(cluster.name, cluster);
  const headers = call.operations.write(call, cluster, existing ? 'Updating' : 'Creating');
  return jsonResponse(existing ? 200 : 201, show(cluster), headers);
};

export const resetServicePrincipal: Answer = (call) => {
  const cluster = findCluster(call);
  requireIdle(cluster);
  const { clientId } = readBody(call, z.object({ clientId: z.string().min(1), secret: z.string().min(1) }));
  cluster.properties.servicePrincipalProfile = { clientId };
  return { ...emptyResponse(202), headers: call.operations.write(call, cluster, 'Updating') };
};

export const getCluster: Answer = (call) => jsonResponse(200, show(findCluster(call)));

export const listClusters: Answer = (call) => jsonResponse(200, { value: clustersInScope(call).map(show) });

export const deleteCluster: Answer = (call) => {
  const { clusters } = findGroup(call);
  return call.operations.remove(call, clusters.get(call.names.cluster), () => clusters.delete(call.names.cluster));
};
