// The kinds of Compute resource that can be created, and what the server adds to each. From the provider's schemas.
import type { JsonObject } from '../../../text/json.ts';
import { type FieldTable, textAt } from '../fields.ts';
import { fingerprintOf } from '../ids.ts';

interface Kind {
  scope: 'global' | 'regions/*' | 'zones/*';
  /** The fields that name another resource, which is in use for as long as they do. */
  links?: string[];
  /** The server takes these as numbers too, and always writes them as text. */
  int64s?: string[];
  defaults(resource: JsonObject, query: URLSearchParams): FieldTable;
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
  routers: { scope: 'regions/*', links: ['network'], defaults: () => ({ encryptedInterconnectRouter: false }) },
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
