// `tfvcr emulator --rough SEED` as the upstream of a project, which signs in to it with a made-up key file.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tfvcr } from './tfvcr.ts';

const PROJECT = 'acme-rough-ci';
const SUBSCRIPTION = '7c2e9a41-5d3b-4f86-a0c7-1b9e4d6f2a58';

export interface Upstream {
  flags: string[];
  env: Record<string, string>;
}

/** With a key the provider asks for tokens, and those of the rough emulator last only seconds. */
function newKeyFile(): string {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return JSON.stringify({
    type: 'service_account',
    client_email: 'recorder@acme-identities.iam.gserviceaccount.com',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    token_uri: 'https://oauth2.googleapis.com/token',
  });
}

/** `folder` is the project, and gets a config that allows the upstream. */
export async function withRoughCloud<T>(
  seed: string,
  folder: string,
  work: (upstream: Upstream) => Promise<T>,
): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const config = { allowedProjects: [PROJECT, SUBSCRIPTION] };
  writeFileSync(join(folder, 'tfvcr.config.ts'), `export default ${JSON.stringify(config)};\n`);
  const emulator = tfvcr(['emulator', '--rough', seed], folder);
  try {
    const [firstLine] = await once(emulator.stdout, 'data');
    const env = {
      GOOGLE_PROJECT: PROJECT,
      GOOGLE_CREDENTIALS: newKeyFile(),
      ARM_SUBSCRIPTION_ID: SUBSCRIPTION,
      GO_AZURE_SDK_SKIP_POLLING_DELAY: 'true',
    };
    // A test spends much of its time in the provider's pauses between retries.
    return await work({
      flags: ['--mode', 'record', '--upstream', String(firstLine).trim(), '--concurrency', '3'],
      env,
    });
  } finally {
    emulator.kill();
  }
}
