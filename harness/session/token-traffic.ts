// Tells the requests that sign a provider in, which are never stored, from all others.
import { CLOUDS } from '../clouds/clouds.ts';
import type { Cloud } from '../model/cloud.ts';
import type { HttpRequest } from '../model/exchange.ts';
import type { Account } from './accounts.ts';

/** The cloud that a request signs in to. Undefined for any other request. */
export type TokenCloudOf = (request: HttpRequest) => Cloud | undefined;

/** All of a host counts, unless the cloud's APIs are there too. */
function isAt({ url }: HttpRequest, tokenUrl: string, cloud: Cloud): boolean {
  const asked = new URL(url);
  const given = new URL(tokenUrl);
  return asked.host === given.host && (!cloud.ownsHost(given.hostname) || asked.pathname === given.pathname);
}

export function tokenTrafficOf(accounts: readonly Account[]): TokenCloudOf {
  const fromFiles = accounts.flatMap(({ cloud, env }) =>
    ((env && cloud.tokenUrlsIn?.(env)) ?? []).map((url) => ({ cloud, url })),
  );
  return (request) =>
    CLOUDS.find((cloud) => cloud.isTokenRequest(request)) ??
    fromFiles.find(({ cloud, url }) => isAt(request, url, cloud))?.cloud;
}
