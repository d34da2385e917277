// Clusters and node pools as a read shows them: the stored fields, and those that are derived.

import type { JsonObject } from '../../../text/json.ts';
import { computeLink } from '../compute/links.ts';
import { fillIn, numberAt, objectAt, setAll, textAt, textsAt } from '../fields.ts';
import { hexOf, uuidOf } from '../ids.ts';
import type { Cluster, GoogleCloud, NodePool } from '../state.ts';
import type { ApiVersion } from './api.ts';
import { endpointsView } from './endpoints.ts';
import { clusterName, gkeLink, instanceGroupsOf } from './names.ts';
import { runningOn } from './operations.ts';
import { compareVersions } from './versions.ts';

const CERTIFICATE_LIFE_MS = 5 * 365 * 24 * 3600 * 1000;

const OPERATIONS_ON_EVERY_POOL = ['CREATE_CLUSTER', 'UPDATE_CLUSTER', 'DELETE_CLUSTER'];

function statusDuring(operationType: string | undefined, subject: 'CLUSTER' | 'NODE_POOL'): string {
  if (!operationType) return 'RUNNING';
  if (['CREATE_CLUSTER', `CREATE_${subject}`].includes(operationType)) return 'PROVISIONING';
  return ['DELETE_CLUSTER', `DELETE_${subject}`].includes(operationType) ? 'STOPPING' : 'RECONCILING';
}

function clusterStatus(cloud: GoogleCloud, cluster: Cluster): JsonObject {
  const operation = runningOn(cloud, cluster);
  if (cluster.failure && !operation) return { status: 'ERROR', statusMessage: cluster.failure };
  return { status: statusDuring(operation?.type, 'CLUSTER') };
}

const nodesIn = ({ size, fields }: NodePool): number => size * textsAt(fields, 'locations').length;

export const labelFingerprint = ({ fields }: Cluster): string => hexOf(objectAt(fields, 'resourceLabels'), 8);

export function poolView(cloud: GoogleCloud, cluster: Cluster, pool: NodePool, version: ApiVersion): JsonObject {
  const operation = runningOn(cloud, cluster);
  const isAffected = operation?.pool === pool.name || OPERATIONS_ON_EVERY_POOL.includes(operation?.type ?? '');
  const build = textAt(pool.fields, 'version').replaceAll('.', '');
  const family = textAt(pool.fields, 'config.imageType').replace(/_.*/, '').toLowerCase();
  const expiry = new Date(Date.parse(textAt(cluster.fields, 'createTime')) + CERTIFICATE_LIFE_MS);
  const view = setAll(structuredClone(pool.fields), {
    selfLink: gkeLink(version, `${clusterName(cluster)}/nodePools/${pool.name}`),
    instanceGroupUrls: instanceGroupsOf(cluster, pool).map((name) => computeLink(name)),
    status: statusDuring(isAffected ? operation?.type : undefined, 'NODE_POOL'),
    etag: uuidOf(pool.fields),
    'kubeletCertInfo.tpmBootstrapCertExpireTime': `${expiry.toISOString().slice(0, 10)}T00:00:00Z`,
  });
  return fillIn(view, {
    'config.nodeImageConfig': { image: `gke-${build}-${family}`, imageProject: 'gke-node-images' },
  });
}

/** The share of a pod range that nodes hold. GKE seldom has it for a cluster that was just made (recorded traffic). */
function utilizationOf(cluster: Cluster, block: string): number | undefined {
  if (block === '' || cluster.revision === 0) return undefined;
  const blockPrefixLength = Number(block.split('/')[1]);
  const sharePerNode = ({ fields }: NodePool): number => 2 ** (blockPrefixLength - numberAt(fields, 'podIpv4CidrSize'));
  const share = cluster.pools
    .filter(({ fields }) => textAt(fields, 'networkConfig.podIpv4CidrBlock') === block)
    .reduce((sum, pool) => sum + nodesIn(pool) * sharePerNode(pool), 0);
  return Number(share.toFixed(4));
}

export function clusterView(cloud: GoogleCloud, cluster: Cluster, version: ApiVersion): JsonObject {
  const { fields, pools, location } = cluster;
  const nodePools = pools.map((pool) =>
    setAll(poolView(cloud, cluster, pool, version), {
      'networkConfig.podIpv4RangeUtilization': utilizationOf(
        cluster,
        textAt(pool.fields, 'networkConfig.podIpv4CidrBlock'),
      ),
    }),
  );
  const [oldestNodeVersion] = nodePools.map((pool) => textAt(pool, 'version')).sort(compareVersions);
  const podBlock = textAt(fields, 'ipAllocationPolicy.clusterIpv4CidrBlock');
  return setAll(structuredClone(fields), {
    ...endpointsView(cluster),
    selfLink: gkeLink(version, clusterName(cluster)),
    location,
    zone: location,
    ...clusterStatus(cloud, cluster),
    etag: uuidOf([clusterName(cluster), cluster.revision]),
    labelFingerprint: labelFingerprint(cluster),
    nodePools,
    nodeConfig: nodePools[0]?.config,
    instanceGroupUrls: nodePools.flatMap((pool) => textsAt(pool, 'instanceGroupUrls')),
    currentNodeCount: pools.reduce((sum, pool) => sum + nodesIn(pool), 0),
    currentNodeVersion: oldestNodeVersion ?? fields.currentMasterVersion,
    'ipAllocationPolicy.defaultPodIpv4RangeUtilization': utilizationOf(cluster, podBlock),
  });
}
