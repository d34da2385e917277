// The two ways of sending a provider's requests to the proxy.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { mayBeCluster } from '../clouds/kubernetes/addresses.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Environment } from '../model/environment.ts';
import { divertMetadata, METADATA_HOST } from '../model/metadata.ts';
import type { RouteName } from '../model/route.ts';
import type { Authority } from '../proxy/authority.ts';
import type { ProxyIdentity } from '../proxy/identity.ts';
import { type LoopbackProxy, startProxy } from '../proxy/proxy.ts';

export interface Route {
  proxy: LoopbackProxy;
  /** Makes the CA, which takes a while and can be done while a provider starts. Await it before any request. */
  ready(): Promise<void>;
  variablesFor(clouds: readonly Cloud[], provider: string): Environment;
}

async function makeAuthority(certificateFile: string, identity: ProxyIdentity | undefined): Promise<Authority> {
  const authority = await (await import('../proxy/authority.ts')).createAuthority(identity);
  await mkdir(dirname(certificateFile), { recursive: true });
  await writeFile(certificateFile, authority.certificatePem);
  return authority;
}

/** `folder` gets the CA's certificate. */
export async function openRoute(name: RouteName, folder: string, identity?: ProxyIdentity): Promise<Route> {
  const certificateFile = join(folder, 'ca', 'ca.pem');
  let authority: Promise<Authority> | undefined;
  function prepare(): Promise<Authority> {
    authority ??= makeAuthority(certificateFile, identity);
    return authority;
  }
  // A provider learns from an answer whom to trust for a cluster, so that works on either route.
  const proxy = await startProxy(prepare, (host) => name === 'proxy' || mayBeCluster(host), identity);
  // On either route, whatever else the provider tries to reach ends at the proxy.
  const proxies = {
    ...Object.fromEntries(['HTTPS_PROXY', 'HTTP_PROXY', 'https_proxy', 'http_proxy'].map((name) => [name, proxy.url])),
    ...divertMetadata(proxy.addressOf(METADATA_HOST).replace('http://', '')),
  };
  // REQUESTS_CA_BUNDLE is for a credential helper in Python that the provider may start.
  const trust = {
    SSL_CERT_FILE: certificateFile,
    SSL_CERT_DIR: dirname(certificateFile),
    REQUESTS_CA_BUNDLE: certificateFile,
  };
  return {
    proxy,
    async ready() {
      if (name === 'proxy') await prepare();
    },
    variablesFor(clouds, provider) {
      if (name === 'proxy') return { ...proxies, ...trust };
      return Object.assign(
        { ...proxies },
        ...clouds.map((cloud) => cloud.endpointOverrides?.(proxy.addressOf, provider)),
      );
    },
  };
}
