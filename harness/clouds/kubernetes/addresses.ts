// Tells a request to a Kubernetes API server from others, and what its path names.
import { isIP } from 'node:net';
import type { HttpRequest } from '../../model/exchange.ts';

/** GKE gives a control plane addresses, and a name under gke.goog. */
export const mayBeCluster = (hostname: string): boolean => isIP(hostname) !== 0 || hostname.endsWith('.gke.goog');

/** Other APIs use `/api/v1` too, so only what Kubernetes has there counts. */
const API_PATH =
  /^\/(api\/v1\/(namespaces|nodes|persistentvolumes|pods|secrets)\b|apis\/[\w.-]+\/v\d|openapi\/v3\/api)/;
/** A gateway puts a path of its own in front. */
const SECRETS_PATH = /\/api\/v1(\/namespaces\/[^/]+)?\/secrets(\/[^/]+)?$/;

export const isAboutSecrets = ({ url }: HttpRequest): boolean => SECRETS_PATH.test(new URL(url).pathname);

/** The Secrets of a namespace are known on any host, so that no other way to a cluster gets one into a cassette. */
export function isKubernetesRequest({ url }: HttpRequest): boolean {
  const { hostname, pathname } = new URL(url);
  return (mayBeCluster(hostname) && API_PATH.test(pathname)) || SECRETS_PATH.exec(pathname)?.[1] !== undefined;
}
