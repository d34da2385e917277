// Tells a request to a Kubernetes API server from others, and what its path names.
import { isIP } from 'node:net';
import type { HttpRequest } from '../../model/exchange.ts';

/** GKE gives a control plane addresses, and a name under gke.goog. */
export const mayBeCluster = (hostname: string): boolean => isIP(hostname) !== 0 || hostname.endsWith('.gke.goog');

/** Other APIs use `/api/v1` too, so only what Kubernetes has there counts. */
const API_PATH =
  /^\/(api\/v1\/(namespaces|nodes|persistentvolumes|pods|secrets)\b|apis\/[\w.-]+\/v\d|openapi\/v3\/api)/;

export function isKubernetesRequest({ url }: Pick<HttpRequest, 'url'>): boolean {
  const { hostname, pathname } = new URL(url);
  return mayBeCluster(hostname) && API_PATH.test(pathname);
}

const SECRETS_PATH = /^\/api\/v1(?:\/namespaces\/([^/]+))?\/secrets(?:\/([^/]+))?$/;

/** Undefined unless the request is about Secrets. A part that the path leaves out is undefined. */
export function secretAddressOf({ url }: HttpRequest): { namespace?: string; name?: string } | undefined {
  const [path, namespace, name] = SECRETS_PATH.exec(new URL(url).pathname) ?? [];
  return path === undefined ? undefined : { namespace, name };
}
