// GKE accepts a cluster whose ranges overlap another's in the same network, and then fails its creation
// (the provider's TestAccContainerCluster_errorCleanDanglingCluster).
import type { JsonObject } from '../../../text/json.ts';
import { textAt } from '../fields.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import { MANAGED_SERVICES_RANGE } from './networking.ts';

const RANGE_FIELDS = [
  'clusterIpv4Cidr',
  'ipAllocationPolicy.clusterIpv4CidrBlock',
  'ipAllocationPolicy.servicesIpv4CidrBlock',
];

/** Only a range that is given in full can conflict, since GKE picks a free one otherwise. All share Google's own range. */
export const rangesGivenIn = (request: JsonObject): string[] =>
  RANGE_FIELDS.map((path) => textAt(request, path)).filter(
    (range) => /^\d+(\.\d+){3}\/\d+$/.test(range) && range !== MANAGED_SERVICES_RANGE,
  );

/** The bits that all addresses of a range begin with. */
function prefixOf(range: string): string {
  const [address = '', length] = range.split('/');
  const octets = address.split('.').map((octet) => Number(octet).toString(2).padStart(8, '0'));
  return octets.join('').slice(0, Number(length));
}

const contains = (outer: string, inner: string): boolean => prefixOf(inner).startsWith(prefixOf(outer));

const networkOf = ({ fields }: Cluster): string => textAt(fields, 'networkConfig.network');

/** Gives the new cluster its ranges, or else its failure. */
export function claimRanges(cloud: GoogleCloud, cluster: Cluster, ranges: string[]): void {
  const network = networkOf(cluster);
  // A network that was not made here is only taken to exist, so nothing is known of its ranges.
  if (!cloud.resources.has(network)) return;
  const taken = [...cloud.clusters.values()]
    .filter((other) => networkOf(other) === network)
    .flatMap(({ claimedRanges = [] }) => claimedRanges);
  const conflicting = ranges.find((range) => taken.some((other) => contains(range, other) || contains(other, range)));
  if (conflicting) cluster.failure = `The range ${conflicting} overlaps a range of another cluster in ${network}.`;
  else cluster.claimedRanges = ranges;
}
