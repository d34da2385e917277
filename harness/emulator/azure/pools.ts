// The agent pools of a cluster.
import { z } from 'zod';
import { jsonResponse } from '../../model/exchange.ts';
import type { JsonObject } from '../../text/json.ts';
import { type Answer, ArmError, invalidParameter, readBody } from './arm.ts';
import { poolProperties } from './defaults.ts';
import { requireIdle } from './operations.ts';
import { type Cluster, findCluster, type Pool } from './state.ts';

export const POOL_PROPERTIES = z
  .object({ count: z.int().min(0).max(1000).nullable() })
  .partial()
  .catchall(z.json());

/** Returns the pool as the request would leave it, without adding it to the cluster. */
export function makePool(cluster: Cluster, name: string, sent: JsonObject): Pool {
  if (!/^[a-z][a-z0-9]{0,11}$/.test(name)) {
    throw invalidParameter(`Agent pool name '${name}' must be 1 to 12 lower-case letters or digits, a letter first.`);
  }
  const properties = poolProperties(sent, cluster, cluster.pools.get(name)?.properties);
  const id = `${cluster.id}/agentPools/${name}`;
  return { id, name, location: cluster.location, provisioningState: 'Succeeded', properties };
}

export function requireSystemPool(pools: Pool[]): void {
  if (pools.some((pool) => pool.properties.mode === 'System')) return;
  throw new ArmError(400, 'MustDefineAtLeastOneSystemPool', 'A cluster must have at least one system pool.');
}

const otherPools = (cluster: Cluster, name: string): Pool[] =>
  [...cluster.pools.values()].filter((pool) => pool !== cluster.pools.get(name));

function show({ id, name, properties, provisioningState }: Pool): object {
  const type = 'Microsoft.ContainerService/managedClusters/agentPools';
  return { id, name, type, properties: { ...properties, provisioningState } };
}

export const putPool: Answer = (call) => {
  const cluster = findCluster(call);
  const name = call.names.child;
  const existing = cluster.pools.get(name);
  requireIdle(cluster, existing);
  const pool = makePool(cluster, name, readBody(call, z.object({ properties: POOL_PROPERTIES })).properties);
  requireSystemPool([pool, ...otherPools(cluster, name)]);
  cluster.pools.set(name, pool);
  const headers = call.operations.write(call, pool, existing ? 'Updating' : 'Creating');
  return jsonResponse(existing ? 200 : 201, show(pool), headers);
};

export const getPool: Answer = (call) => {
  const pool = findCluster(call).pools.get(call.names.child);
  if (!pool) throw new ArmError(404, 'NotFound', `Agent pool '${call.names.child}' could not be found.`);
  return jsonResponse(200, show(pool));
};

export const listPools: Answer = (call) =>
  jsonResponse(200, { value: [...findCluster(call).pools.values()].map(show) });

export const deletePool: Answer = (call) => {
  const cluster = findCluster(call);
  const name = call.names.child;
  requireIdle(cluster);
  requireSystemPool(otherPools(cluster, name));
  return call.operations.remove(call, cluster.pools.get(name), () => cluster.pools.delete(name));
};

/** The control plane's version, and those that pools already run. */
export const listPoolVersions: Answer = (call) => {
  const { id, properties, pools } = findCluster(call);
  const running = [...pools.values()].map((pool) => pool.properties.currentOrchestratorVersion);
  const versions = new Set([properties.currentKubernetesVersion, ...running]);
  const agentPoolVersions = [...versions].map((kubernetesVersion) => ({ kubernetesVersion }));
  return jsonResponse(200, {
    id: `${id}/availableagentpoolversions`,
    name: 'default',
    properties: { agentPoolVersions },
  });
};
