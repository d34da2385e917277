// The clouds that tfvcr has rules for, and the rules for traffic to anywhere else.
import type { Cloud, KubernetesCluster, SecretRules } from '../model/cloud.ts';
import type { Exchange, HttpRequest } from '../model/exchange.ts';
import type { TrafficRules } from '../model/traffic.ts';
import { azure } from './azure/azure.ts';
import { google } from './google/google.ts';
import { isKubernetesRequest } from './kubernetes/addresses.ts';
import { secrets as kubernetesSecrets } from './kubernetes/secrets.ts';
import { kubernetesTraffic } from './kubernetes/traffic.ts';
import { restTraffic } from './rest.ts';

export const CLOUDS: readonly Cloud[] = [google, azure];

export const SECRET_RULES: readonly SecretRules[] = [...CLOUDS.map(({ secrets }) => secrets), kubernetesSecrets];

export const cloudOfProvider = (provider: string): Cloud | undefined =>
  CLOUDS.find((cloud) => cloud.providers.includes(provider));

export function cloudOfRequest(request: Pick<HttpRequest, 'url'>): Cloud | undefined {
  const { hostname } = new URL(request.url);
  return CLOUDS.find((cloud) => cloud.ownsHost(hostname));
}

export const clusterIn = (exchange: Exchange): KubernetesCluster | undefined =>
  cloudOfRequest(exchange.request)?.clusterIn?.(exchange);

/** Without what the config adds. */
export const trafficRulesOf = (request: HttpRequest): TrafficRules =>
  isKubernetesRequest(request) ? kubernetesTraffic : (cloudOfRequest(request)?.traffic ?? restTraffic);
