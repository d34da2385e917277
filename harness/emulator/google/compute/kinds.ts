// The kinds of Compute resource that can be created, and what the server adds to each. From the provider's schemas.
import type { JsonObject } from '../../../text/json.ts';
import { type FieldTable, fillIn, objectAt, objectsAt, textAt } from '../fields.ts';
import { digitsOf, fingerprintOf } from '../ids.ts';

interface Kind {
  scope: 'global' | 'regions/*' | 'zones/*' | 'global|regions/*';
  /** The fields that name another resource, which is in use for as long as they do. */
  links?: string[];
  /** The server takes these as numbers too, and always writes them as text. */
  int64s?: string[];
  defaults(resource: JsonObject, query: URLSearchParams): FieldTable;
}

const natDefaults = (nat: JsonObject): FieldTable => ({
  type: 'PUBLIC',
  endpointTypes: ['ENDPOINT_TYPE_VM'],
  autoNetworkTier: nat.natIpAllocateOption === 'AUTO_ONLY' ? 'PREMIUM' : undefined,
  enableDynamicPortAllocation: nat.type === 'PRIVATE' || undefined,
  enableEndpointIndependentMapping: false,
});

/** An address that the server picks follows from the name, and does not lie in its subnetwork's range. */
function addressDefaults(address: JsonObject): FieldTable {
  const isInternal = address.addressType === 'INTERNAL';
  const octet = 1 + (Number(digitsOf(textAt(address, 'name'), 6)) % 250);
  return {
    address: isInternal ? `10.${octet}.0.${address.prefixLength ? 0 : 2}` : `198.18.0.${octet}`,
    addressType: 'EXTERNAL',
    purpose: isInternal ? 'GCE_ENDPOINT' : undefined,
    networkTier: 'PREMIUM',
    status: 'RESERVED',
    labelFingerprint: fingerprintOf(objectAt(address, 'labels')),
  };
}

/** By the name of the collection. */
export const KINDS: Record<string, Kind> = {
  networks: {
    scope: 'global',
    defaults: () => ({
      autoCreateSubnetworks: false,
      'routingConfig.routingMode': 'REGIONAL',
      'routingConfig.bgpBestPathSelectionMode': 'LEGACY',
      networkFirewallPolicyEnforcementOrder: 'AFTER_CLASSIC_FIREWALL',
    }),
  },
  subnetworks: {
    scope: 'regions/*',
    links: ['network'],
    defaults: (subnetwork) => ({
      gatewayAddress: textAt(subnetwork, 'ipCidrRange').replace(
        /(\d+)\/\d+$/,
        (_, last: string) => `${Number(last) + 1}`,
      ),
      fingerprint: fingerprintOf(subnetwork),
      privateIpGoogleAccess: false,
      privateIpv6GoogleAccess: 'DISABLE_GOOGLE_ACCESS',
      purpose: 'PRIVATE',
      stackType: 'IPV4_ONLY',
    }),
  },
  firewalls: {
    scope: 'global',
    links: ['network'],
    defaults: () => ({ direction: 'INGRESS', priority: 1000, disabled: false, 'logConfig.enable': false }),
  },
  routers: {
    scope: 'regions/*',
    links: ['network'],
    defaults(router) {
      for (const nat of objectsAt(router, 'nats')) fillIn(nat, natDefaults(nat));
      return { encryptedInterconnectRouter: false };
    },
  },
  routes: { scope: 'global', links: ['network'], defaults: () => ({ priority: 1000 }) },
  addresses: { scope: 'global|regions/*', links: ['network', 'subnetwork'], defaults: addressDefaults },
  httpHealthChecks: { scope: 'global', defaults: () => ({}) },
  backendServices: {
    scope: 'global',
    defaults: (service) => ({ fingerprint: fingerprintOf(service), sessionAffinity: 'NONE', timeoutSec: 30 }),
  },
  resourcePolicies: { scope: 'regions/*', defaults: () => ({ status: 'READY' }) },
  reservations: {
    scope: 'zones/*',
    defaults: () => ({ status: 'READY', 'shareSettings.shareType': 'LOCAL' }),
  },
  storagePools: {
    scope: 'zones/*',
    int64s: ['poolProvisionedCapacityGb', 'poolProvisionedIops', 'poolProvisionedThroughput'],
    defaults: () => ({ state: 'READY', capacityProvisioningType: 'STANDARD', performanceProvisioningType: 'STANDARD' }),
  },
  nodeTemplates: {
    scope: 'regions/*',
    defaults: () => ({
      status: 'READY',
      cpuOvercommitType: 'NONE',
      'serverBinding.type': 'RESTART_NODE_ON_ANY_SERVER',
    }),
  },
  nodeGroups: {
    scope: 'zones/*',
    links: ['nodeTemplate'],
    defaults: (_, query) => ({
      status: 'READY',
      size: Number(query.get('initialNodeCount')),
      maintenancePolicy: 'DEFAULT',
      'autoscalingPolicy.mode': 'OFF',
      'shareSettings.shareType': 'LOCAL',
    }),
  },
};
