// Bugs in a cluster's endpoints, DNS and addresses.
import { autopilot, type Bug, CLUSTER, cluster, clusterWithPool, nested, POOL } from './bug.ts';

const DATAPLANE_V2 = 'datapath_provider = "ADVANCED_DATAPATH"';

export const NETWORKING_BUGS: Bug[] = [
  {
    name: 'PrivateEndpointSubnetwork',
    fix: 17687,
    buggy: '5.22.0',
    fixed: '5.23.0',
    reason: /private_endpoint_subnetwork/,
    steps: [
      {
        config: cluster(
          nested('private_cluster_config', 'enable_private_nodes = true', 'master_ipv4_cidr_block = "172.16.0.0/28"'),
        ),
      },
    ],
  },
  {
    name: 'CiliumPolicyOff',
    fix: 19736,
    buggy: '6.6.0',
    fixed: '6.7.0',
    reason: /Must specify a field to update/,
    steps: [true, false].map((on) => ({
      config: cluster(DATAPLANE_V2, `enable_cilium_clusterwide_network_policy = ${on}`),
    })),
  },
  {
    name: 'AutopilotAdditiveDomain',
    fix: 20937,
    buggy: '6.17.0',
    fixed: '6.18.0',
    reason: /additive_vpc_scope_dns_domain/,
    steps: [
      {
        config: autopilot(nested('dns_config', 'additive_vpc_scope_dns_domain = "gke.example"')),
        expect: { [CLUSTER]: { 'dns_config.0.additive_vpc_scope_dns_domain': 'gke.example' } },
      },
    ],
  },
  {
    name: 'DnsWithoutScope',
    fix: 21637,
    buggy: '6.24.0',
    fixed: '6.25.0',
    reason: /cluster_dns_scope/,
    steps: [{ config: cluster(nested('dns_config', 'cluster_dns = "CLOUD_DNS"')) }],
  },
  {
    name: 'PodRangeBySize',
    fix: 23142,
    buggy: '6.38.0',
    fixed: '6.39.0',
    reason: /not a valid IP CIDR range/,
    steps: [
      {
        config: clusterWithPool(nested('network_config', 'create_pod_range = true', 'pod_ipv4_cidr_block = "/22"')),
        expect: { [POOL]: { 'network_config.0.pod_ipv4_cidr_block': /^10\..*\/22$/ } },
      },
    ],
  },
  {
    name: 'SubsettingTurnedOnByGke',
    fix: 25323,
    buggy: '7.11.0',
    fixed: '7.13.0',
    reason: /enable_l4_ilb_subsetting/,
    steps: [{ config: cluster(DATAPLANE_V2, nested('ip_allocation_policy', 'stack_type = "IPV4_IPV6"')) }],
  },
  {
    name: 'DnsEndpointClosed',
    fix: 26968,
    buggy: '7.26.0',
    fixed: '7.33.0',
    reason: /allow_external_traffic/,
    steps: [true, false].map((open) => ({
      config: cluster(nested('control_plane_endpoints_config.dns_endpoint_config', `allow_external_traffic = ${open}`)),
    })),
  },
];
