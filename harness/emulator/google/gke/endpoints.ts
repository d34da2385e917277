// The control plane's endpoints. The API has an old and a new way to describe them, and GKE keeps the two in step.
import type { JsonObject } from '../../../text/json.ts';
import { type FieldTable, fillIn, objectAt, setAll, setAt, textAt, valueAt } from '../fields.ts';
import { hexOf, projectNumber } from '../ids.ts';
import { regionOf } from '../locations.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import { merge, type Update } from './updates.ts';

export const IP_ENDPOINTS = 'controlPlaneEndpointsConfig.ipEndpointsConfig';

/** The ranges that RFC 5737 keeps for documentation, so that no client can reach anything by such an address. */
const PUBLIC_RANGES = ['203.0.113', '198.51.100', '192.0.2'];
const FIRST_HOST = 10;
const HOSTS_IN_RANGE = 240;

export function freeSlot({ clusters }: GoogleCloud): number {
  const taken = new Set([...clusters.values()].map(({ slot }) => slot));
  let slot = 0;
  while (taken.has(slot)) slot += 1;
  return slot;
}

function publicAddress({ slot }: Cluster): string {
  const range = PUBLIC_RANGES[Math.floor(slot / HOSTS_IN_RANGE) % PUBLIC_RANGES.length];
  return `${range}.${FIRST_HOST + (slot % HOSTS_IN_RANGE)}`;
}

/** The control plane has the address two after the start of its block. */
function privateAddress({ fields, slot }: Cluster): string {
  const block = textAt(fields, 'privateClusterConfig.masterIpv4CidrBlock') || `10.128.0.${slot % HOSTS_IN_RANGE}/20`;
  return block.replace(/(\d+)\/\d+$/, (_, last: string) => `${Number(last) + 2}`);
}

const dnsNameOf = ({ fields, project, location }: Cluster): string =>
  `gke-${textAt(fields, 'id').slice(0, 36)}-${projectNumber(project)}.${location}.gke.goog`;

/** Of two clusters with one private address, in two networks, it is the newer. */
export function clusterAt({ clusters }: GoogleCloud, host: string): Cluster | undefined {
  const hostsOf = (cluster: Cluster): string[] => [publicAddress(cluster), privateAddress(cluster), dnsNameOf(cluster)];
  return [...clusters.values()].findLast((cluster) => hostsOf(cluster).includes(host));
}

/** The new fields that the old ones in a request stand for. */
export function fromOldFields(message: JsonObject): FieldTable {
  const old = objectAt(message, 'privateClusterConfig');
  return {
    'networkConfig.defaultEnablePrivateNodes': old.enablePrivateNodes,
    [`${IP_ENDPOINTS}.enablePublicEndpoint`]: old.enablePrivateEndpoint ? false : undefined,
    [`${IP_ENDPOINTS}.globalAccess`]:
      old.masterGlobalAccessConfig && !!valueAt(old, 'masterGlobalAccessConfig.enabled'),
    [`${IP_ENDPOINTS}.privateEndpointSubnetwork`]: old.privateEndpointSubnetwork,
    [`${IP_ENDPOINTS}.authorizedNetworksConfig`]: message.masterAuthorizedNetworksConfig,
  };
}

/** GKE makes a subnetwork of the control plane's block, and names it (TPG 17687, MOD's test data). */
export function addEndpointSubnetwork({ fields, project, location, name }: Cluster): void {
  if (!textAt(fields, 'privateClusterConfig.masterIpv4CidrBlock')) return;
  const subnetwork = `gke-${name}-${hexOf(name, 8)}-pe-subnet`;
  const path = `projects/${project}/regions/${regionOf(location)}/subnetworks/${subnetwork}`;
  setAt(fields, `${IP_ENDPOINTS}.privateEndpointSubnetwork`, path);
}

/** Each endpoint keeps the settings that an update leaves out (TPG 26968). */
export const updateEndpoints: Update = (fields, desired, cluster) => {
  for (const endpoint of ['dnsEndpointConfig', 'ipEndpointsConfig']) {
    merge(`controlPlaneEndpointsConfig.${endpoint}`)(fields, objectAt(desired, endpoint), cluster);
  }
  // Without IP access, the settings for it read as off, whatever they were (TPG 28981).
  if (valueAt(fields, `${IP_ENDPOINTS}.enabled`) !== false) return;
  for (const name of ['enablePublicEndpoint', 'globalAccess', 'authorizedNetworksConfig']) {
    setAt(fields, `${IP_ENDPOINTS}.${name}`, undefined);
  }
};

/** The old and the new endpoint fields as a read shows them, with their addresses. */
export function endpointsView(cluster: Cluster): FieldTable {
  const { fields } = cluster;
  const masterIpv4CidrBlock = textAt(fields, 'privateClusterConfig.masterIpv4CidrBlock');
  const dnsName = dnsNameOf(cluster);
  const ip = structuredClone(objectAt(fields, IP_ENDPOINTS));
  fillIn(ip, { enablePublicEndpoint: ip.enabled });
  const isRestricted = valueAt(ip, 'authorizedNetworksConfig.enabled') === true;
  // With only a private endpoint, GKE enforces the authorized networks on that one (MOD's test data).
  const isPrivateOnly = isRestricted && !ip.enablePublicEndpoint;
  fillIn(ip, {
    authorizedNetworksConfig: {},
    'authorizedNetworksConfig.gcpPublicCidrsAccessEnabled': ip.enablePublicEndpoint ? !isRestricted : undefined,
    'authorizedNetworksConfig.privateEndpointEnforcementEnabled': isPrivateOnly || undefined,
    privateEndpoint: ip.enabled ? privateAddress(cluster) : undefined,
    publicEndpoint: ip.enablePublicEndpoint ? publicAddress(cluster) : undefined,
  });
  // GKE leaves `globalAccess` out when it is false, although the field has presence (recorded traffic).
  if (!ip.globalAccess) delete ip.globalAccess;
  return {
    [IP_ENDPOINTS]: ip,
    'controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint': dnsName,
    endpoint: ip.publicEndpoint ?? ip.privateEndpoint ?? dnsName,
    masterAuthorizedNetworksConfig: ip.authorizedNetworksConfig,
    masterIpv4CidrBlock,
    privateCluster: true,
    privateClusterConfig: setAll(
      { masterIpv4CidrBlock, enablePrivateEndpoint: !ip.enablePublicEndpoint },
      {
        enablePrivateNodes: valueAt(fields, 'networkConfig.defaultEnablePrivateNodes'),
        'masterGlobalAccessConfig.enabled': ip.globalAccess,
        privateEndpoint: ip.privateEndpoint,
        privateEndpointSubnetwork: ip.privateEndpointSubnetwork,
        // The old field has an address also where that endpoint is off (MOD's test data).
        publicEndpoint: ip.enabled ? publicAddress(cluster) : undefined,
      },
    ),
  };
}
