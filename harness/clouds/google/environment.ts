// The variables that the google providers read.
import type { Place } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { credentialVariables, MADE_UP_TOKEN } from './credentials.ts';

export const PLACEHOLDER: Place = { project: 'tfvcr-project', region: 'us-central1', zone: 'us-central1-a' };

export function placeOf(env: Environment): Place | undefined {
  const project = env.GOOGLE_PROJECT?.trim();
  if (!project) return undefined;
  const region = env.GOOGLE_REGION || env.GOOGLE_ZONE?.replace(/-[a-z]$/, '') || PLACEHOLDER.region;
  return { project, region, zone: env.GOOGLE_ZONE || `${region}-a` };
}

export function environment({ project, region, zone }: Place, env?: Environment): Environment {
  return {
    ...(env ? credentialVariables(env) : { GOOGLE_OAUTH_ACCESS_TOKEN: MADE_UP_TOKEN }),
    GOOGLE_PROJECT: project,
    GOOGLE_REGION: region,
    GOOGLE_ZONE: zone,
    // Only with both set does the provider stop caching node pool and instance group lists for five minutes.
    VCR_PATH: 'tfvcr',
    VCR_MODE: 'RECORDING',
  };
}

/** For each `GOOGLE_<key>_CUSTOM_ENDPOINT`: the service's host, its GA path, and its beta path where that differs. */
const ENDPOINTS: Record<string, [service: string, path: string, betaPath?: string]> = {
  ARTIFACT_REGISTRY: ['artifactregistry', 'v1'],
  BIG_QUERY: ['bigquery', 'bigquery/v2'],
  CLOUD_BILLING: ['cloudbilling', 'v1'],
  COMPUTE: ['compute', 'compute/v1', 'compute/beta'],
  CONTAINER: ['container', 'v1', 'v1beta1'],
  IAM: ['iam', 'v1'],
  IAM_BETA: ['iam', 'v1'],
  IAM_CREDENTIALS: ['iamcredentials', 'v1'],
  KMS: ['cloudkms', 'v1'],
  PUBSUB: ['pubsub', 'v1'],
  RESOURCE_MANAGER: ['cloudresourcemanager', 'v1'],
  RESOURCE_MANAGER_V3: ['cloudresourcemanager', 'v3'],
  SECRET_MANAGER: ['secretmanager', 'v1'],
  SERVICE_NETWORKING: ['servicenetworking', 'v1'],
  SERVICE_USAGE: ['serviceusage', 'v1', 'v1beta1'],
  STORAGE: ['storage', 'storage/v1'],
  TAGS: ['cloudresourcemanager', 'v3'],
};

export function endpointOverrides(addressOf: (host: string) => string, provider: string): Environment {
  return Object.fromEntries(
    Object.entries(ENDPOINTS).map(([name, [service, path, betaPath = path]]) => [
      `GOOGLE_${name}_CUSTOM_ENDPOINT`,
      `${addressOf(`${service}.googleapis.com`)}/${provider === 'google-beta' ? betaPath : path}/`,
    ]),
  );
}
