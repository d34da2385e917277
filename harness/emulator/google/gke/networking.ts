// The network, subnetwork and address ranges of a new cluster or node pool.
import { lastSegment } from '../../../text/paths.ts';
import { invalid } from '../errors.ts';
import { fillIn, objectAt, objectsAt, relativeName, setAll, textAt, valueAt } from '../fields.ts';
import { hexOf } from '../ids.ts';
import { regionOf } from '../locations.ts';
import type { Cluster, GoogleCloud, NodePool } from '../state.ts';
import { clusterName } from './names.ts';

/** Services get this range of Google's unless they ask for another, or for another size (recorded traffic). */
export const MANAGED_SERVICES_RANGE = '34.118.224.0/20';

/** 10.4.0.0/14, 10.8.0.0/14 and so on: the blocks below 10.128.0.0, where automatic subnetworks start. */
const FREE_BLOCKS = 31;

/** A request may give a whole block, only its size as `/20`, or nothing. */
function blockFor(asked: string, seed: string): string {
  if (/^\d+(\.\d+){3}\/\d+$/.test(asked)) return asked;
  if (!/^(\/\d+)?$/.test(asked)) throw invalid(`"${asked}" is not a valid CIDR block.`);
  const blockNumber = 1 + (Number.parseInt(hexOf(seed, 4), 16) % FREE_BLOCKS);
  return `10.${4 * blockNumber}.0.0${asked || '/14'}`;
}

/** A subnetwork that was not made here is taken to exist, with any range that is asked of it. */
function secondaryRange(cloud: GoogleCloud, subnetworkName: string, rangeName: string): string {
  const subnetwork = cloud.resources.get(subnetworkName);
  if (!subnetwork) return blockFor('', rangeName);
  const range = objectsAt(subnetwork, 'secondaryIpRanges').find((candidate) => candidate.rangeName === rangeName);
  if (range) return textAt(range, 'ipCidrRange');
  throw invalid(`Secondary range "${rangeName}" does not exist in subnetwork "${lastSegment(subnetworkName)}".`);
}

export function subnetworkName({ project, location }: Cluster, given: string): string {
  return given.includes('/')
    ? relativeName(given)
    : `projects/${project}/regions/${regionOf(location)}/subnetworks/${given}`;
}

function allocateAliasRanges(cloud: GoogleCloud, cluster: Cluster, subnetwork: string): void {
  const { fields } = cluster;
  const policy = objectAt(fields, 'ipAllocationPolicy');
  const range = (kind: string, fallback: string): string => {
    const named = textAt(policy, `${kind}SecondaryRangeName`);
    if (named) return secondaryRange(cloud, subnetwork, named);
    return blockFor(textAt(policy, `${kind}Ipv4CidrBlock`) || fallback, `${clusterName(cluster)}/${kind}`);
  };
  if (policy.servicesIpv4CidrBlock === '/20') delete policy.servicesIpv4CidrBlock;
  const pods = range('cluster', textAt(fields, 'clusterIpv4Cidr'));
  const services = range('services', MANAGED_SERVICES_RANGE);
  const rangeName = (use: string): string => `gke-${cluster.name}-${use}-${textAt(fields, 'id').slice(0, 8)}`;
  setAll(policy, {
    useIpAliases: true,
    clusterIpv4Cidr: pods,
    clusterIpv4CidrBlock: pods,
    servicesIpv4Cidr: services,
    servicesIpv4CidrBlock: services,
  });
  fillIn(policy, {
    clusterSecondaryRangeName: rangeName('pods'),
    servicesSecondaryRangeName: services === MANAGED_SERVICES_RANGE ? undefined : rangeName('services'),
    podCidrOverprovisionConfig: {},
    stackType: 'IPV4',
    'networkTierConfig.networkTier': 'NETWORK_TIER_DEFAULT',
  });
  setAll(fields, { ipAllocationPolicy: policy, clusterIpv4Cidr: pods, servicesIpv4Cidr: services });
}

export function connectCluster(cloud: GoogleCloud, cluster: Cluster): void {
  const { fields, project } = cluster;
  const given = textAt(fields, 'network') || 'default';
  const network = given.includes('/') ? relativeName(given) : `projects/${project}/global/networks/${given}`;
  // An automatic network has a subnetwork of its own name in every region.
  const subnetwork = subnetworkName(cluster, textAt(fields, 'subnetwork') || lastSegment(network));
  setAll(fields, {
    network: lastSegment(network),
    subnetwork: lastSegment(subnetwork),
    'networkConfig.network': network,
    'networkConfig.subnetwork': subnetwork,
  });
  if (!valueAt(fields, 'ipAllocationPolicy.useRoutes')) {
    allocateAliasRanges(cloud, cluster, subnetwork);
    return;
  }
  const pods = blockFor(textAt(fields, 'clusterIpv4Cidr'), clusterName(cluster));
  setAll(fields, { clusterIpv4Cidr: pods, servicesIpv4Cidr: MANAGED_SERVICES_RANGE, nodeIpv4CidrSize: 24 });
}

export function connectPool(cloud: GoogleCloud, cluster: Cluster, pool: NodePool): void {
  const ofCluster = (path: string) => valueAt(cluster.fields, path);
  const { createPodRange, ...config } = objectAt(pool.fields, 'networkConfig');
  const subnetwork = subnetworkName(
    cluster,
    textAt(config, 'subnetwork') || `${ofCluster('networkConfig.subnetwork')}`,
  );
  const podRange = textAt(config, 'podRange');
  if (createPodRange) {
    config.podIpv4CidrBlock = blockFor(textAt(config, 'podIpv4CidrBlock'), `${clusterName(cluster)}/${pool.name}`);
    config.podRange = podRange || `gke-${pool.name}-pods-${hexOf(pool.name, 8)}`;
  } else if (podRange && podRange !== ofCluster('ipAllocationPolicy.clusterSecondaryRangeName')) {
    config.podIpv4CidrBlock = secondaryRange(cloud, subnetwork, podRange);
  }
  if (config.acceleratorNetworkProfile) {
    // GKE makes networks for the accelerators, and lists them here (the provider's acceptance tests).
    const name = `gke-anp-${hexOf([clusterName(cluster), pool.name], 8)}`;
    config.additionalNodeNetworkConfigs ??= [{ network: `${name}-net`, subnetwork: `${name}-subnet` }];
  }
  pool.fields.networkConfig = fillIn(setAll(config, { subnetwork }), {
    podRange: ofCluster('ipAllocationPolicy.clusterSecondaryRangeName'),
    podIpv4CidrBlock: ofCluster('ipAllocationPolicy.clusterIpv4CidrBlock'),
    enablePrivateNodes: ofCluster('networkConfig.defaultEnablePrivateNodes') || undefined,
    networkTierConfig: ofCluster('ipAllocationPolicy.networkTierConfig'),
  });
}
