// Keeps cloud SDKs from the machine's metadata server. They ask it past any proxy, and it hands out real credentials.
import type { Environment } from './environment.ts';

/** The host under which the proxy answers in place of the metadata server. No such request is ever sent on. */
export const METADATA_HOST = 'metadata.tfvcr.invalid';

/** Nothing can listen on port 0, so a connection to it fails without leaving the machine. */
const NO_SERVER = '127.0.0.1:0';

/**
 * `server` is a loopback address without its scheme. Google's SDK retries a dead one for seconds, so give one that
 * answers wherever a provider is configured. azurerm needs no entry: it asks only where ARM_USE_MSI is set.
 */
export const divertMetadata = (server = NO_SERVER): Environment => ({
  GCE_METADATA_HOST: server,
  AWS_EC2_METADATA_DISABLED: 'true',
});

/** Undoes `divertMetadata` for a run against the real cloud, where the machine's identity may be the user's credentials. */
export const restoreMetadata = (env: Environment): Environment =>
  Object.fromEntries(Object.keys(divertMetadata()).map((name) => [name, env[name]]));
