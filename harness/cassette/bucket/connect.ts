// Loads Google's client library on first use, and signs it in.
import type { Storage } from '@google-cloud/storage';
import type { AuthClient, GoogleAuth, JWTInput } from 'google-auth-library';

/**
 * The caller always chooses. Left to itself, Google's library would look for credentials at the metadata server's
 * address, on any machine.
 */
export type Identity =
  | { kind: 'anonymous' }
  | { kind: 'token'; token: string }
  /** The JSON of a service account, of gcloud's login, or of workload identity federation. */
  | { kind: 'key'; key: JWTInput }
  /** The machine's own, from the server that GCE_METADATA_HOST names. */
  | { kind: 'machine' };

export interface Connection {
  /** An emulator's origin. Without one, requests go to Google. */
  endpoint?: string;
  identity: Identity;
}

const GOOGLE_ENDPOINT = 'https://storage.googleapis.com';
const SCOPES = ['https://www.googleapis.com/auth/cloud-platform'];
export const ANSWER_TIMEOUT_MS = 15_000;

async function authClientOf(identity: Identity): Promise<AuthClient | GoogleAuth> {
  const { Compute, GoogleAuth, OAuth2Client, PassThroughClient } = await import('google-auth-library');
  switch (identity.kind) {
    case 'anonymous':
      return new PassThroughClient();
    case 'token':
      return new OAuth2Client({ credentials: { access_token: identity.token } });
    case 'key':
      return new GoogleAuth({ credentials: identity.key, scopes: SCOPES });
    case 'machine':
      return new Compute({ scopes: SCOPES });
  }
}

export async function connect({ endpoint = GOOGLE_ENDPOINT, identity }: Connection): Promise<Storage> {
  const { Storage } = await import('@google-cloud/storage');
  const storage = new Storage({
    apiEndpoint: endpoint,
    authClient: await authClientOf(identity),
    useAuthWithCustomEndpoint: true,
    timeout: ANSWER_TIMEOUT_MS,
    retryOptions: { maxRetries: 3, maxRetryDelay: 1 },
  });
  // The library takes STORAGE_EMULATOR_HOST for its base URL as it stands, even where that has no scheme.
  storage.baseUrl = `${endpoint}/storage/v1`;
  return storage;
}
