// The variables that the azurerm provider reads, and the credentials among them.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Place } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { REDACTED } from '../../text/redacted.ts';

export const placeholderId = (index: number): string => `00000000-0000-0000-0000-${String(index).padStart(12, '0')}`;

export const PLACEHOLDER: Place = { project: placeholderId(0), region: 'westus2', zone: '1' };

/** The caller in a replay, as the claims of a token: tenant id, client id and object id. */
export const CALLER = { tid: placeholderId(1), appid: placeholderId(2), oid: placeholderId(3) };

export const SECRET_VARIABLES = [
  'ARM_CLIENT_SECRET',
  'ARM_CLIENT_CERTIFICATE',
  'ARM_CLIENT_CERTIFICATE_PASSWORD',
  'ARM_OIDC_TOKEN',
  'ARM_OIDC_REQUEST_TOKEN',
  'ACTIONS_ID_TOKEN_REQUEST_TOKEN',
  'SYSTEM_ACCESSTOKEN',
];
export const SECRET_FILES = ['ARM_CLIENT_SECRET_FILE_PATH', 'ARM_OIDC_TOKEN_FILE_PATH', 'AZURE_FEDERATED_TOKEN_FILE'];
const FILES = [...SECRET_FILES, 'ARM_CLIENT_CERTIFICATE_PATH', 'ARM_CLIENT_ID_FILE_PATH', 'AZURE_CONFIG_DIR'];
const SETTINGS = [
  'ARM_TENANT_ID',
  'ARM_AUXILIARY_TENANT_IDS',
  'ARM_CLIENT_ID',
  'ARM_ENVIRONMENT',
  'ARM_USE_CLI',
  'ARM_USE_MSI',
  'ARM_MSI_ENDPOINT',
  'ARM_MSI_API_VERSION',
  'ARM_USE_OIDC',
  'ARM_OIDC_REQUEST_URL',
  'ARM_OIDC_AZURE_SERVICE_CONNECTION_ID',
  'ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID',
  'ACTIONS_ID_TOKEN_REQUEST_URL',
  'SYSTEM_OIDCREQUESTURI',
  'ARM_USE_AKS_WORKLOAD_IDENTITY',
  'AZURE_TENANT_ID',
  'AZURE_CLIENT_ID',
  'GO_AZURE_SDK_SKIP_POLLING_DELAY',
];

const MADE_UP_CREDENTIALS = {
  ARM_TENANT_ID: CALLER.tid,
  ARM_CLIENT_ID: CALLER.appid,
  ARM_CLIENT_SECRET: REDACTED,
  ARM_USE_CLI: 'false',
  // Never set with real credentials: the provider would poll Azure itself without a pause.
  GO_AZURE_SDK_SKIP_POLLING_DELAY: 'true',
};

/** The variables that sign the provider in. Paths become absolute, as it runs with another home and folder. */
export function credentialVariables(env: Environment): Environment {
  const home = env.HOME ?? env.USERPROFILE ?? '';
  const variables: Record<string, string> = {};
  if (existsSync(join(home, '.azure', 'azureProfile.json'))) variables.AZURE_CONFIG_DIR = resolve(home, '.azure');
  for (const name of [...SECRET_VARIABLES, ...FILES, ...SETTINGS]) {
    const value = env[name];
    if (value) variables[name] = FILES.includes(name) ? resolve(value.replace(/^~(?=\/)/, () => home)) : value;
  }
  return variables;
}

/** A pipeline's own tokens do not count: the provider uses them only with ARM_USE_OIDC. */
export function hasCredentials(env: Environment): boolean {
  return Object.entries(credentialVariables(env)).some(([name, value = '']) => {
    const isSignInSwitch = name.startsWith('ARM_USE_');
    if (isSignInSwitch) return /^(1|t|true)$/i.test(value);
    return /^(ARM_CLIENT_(SECRET|CERT)|AZURE_CONFIG_DIR)/.test(name);
  });
}

export function placeOf(env: Environment): Place | undefined {
  // Azure takes an id in any letter case, and answers in lower case.
  const project = env.ARM_SUBSCRIPTION_ID?.trim().toLowerCase();
  return project ? { ...PLACEHOLDER, project, region: env.ARM_TEST_LOCATION || PLACEHOLDER.region } : undefined;
}

export function environment({ project }: Place, env?: Environment): Environment {
  return {
    ...(env ? credentialVariables(env) : MADE_UP_CREDENTIALS),
    ARM_SUBSCRIPTION_ID: project,
    // These two features send requests once per process, so a cassette would depend on which tests ran before.
    ARM_RESOURCE_PROVIDER_REGISTRATIONS: 'none',
    ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
    AZURE_CORE_COLLECT_TELEMETRY: 'false',
  };
}

/** A test's PreCheck demands three locations. They are the same in a replay, which cannot know the user's. */
export const goTestVariables = ({ region }: Place): Environment => ({
  ARM_TEST_LOCATION: region,
  ARM_TEST_LOCATION_ALT: 'eastus2',
  ARM_TEST_LOCATION_ALT2: 'centralus',
});
