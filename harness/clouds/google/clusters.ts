// Where GKE says that a cluster's own API is, and which CA vouches for it.
import type { KubernetesCluster } from '../../model/cloud.ts';
import type { Exchange } from '../../model/exchange.ts';
import { jsonAt, parseJson, stringAt } from '../../text/json.ts';

const ADDRESS_FIELDS = [
  'endpoint',
  'privateClusterConfig.publicEndpoint',
  'privateClusterConfig.privateEndpoint',
  'controlPlaneEndpointsConfig.ipEndpointsConfig.publicEndpoint',
  'controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpoint',
  'controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint',
];

export function clusterIn({ request, response }: Exchange): KubernetesCluster | undefined {
  const json = response.body.includes('clusterCaCertificate') ? parseJson(response.body) : undefined;
  const certificate = stringAt(jsonAt(json, 'masterAuth'), 'clusterCaCertificate');
  if (!certificate) return undefined;
  const hosts = ADDRESS_FIELDS.flatMap((path) => stringAt(json, ...path.split('.')) || []);
  // The name under gke.goog has a certificate from a public CA.
  return { url: request.url, certificate, hosts, vouchedHosts: hosts.filter((host) => !host.endsWith('.gke.goog')) };
}
