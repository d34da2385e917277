// The variables that the google providers' own Go tests read.
import type { AccountVariable, Place } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { CALLER_EMAIL } from '../../text/redacted.ts';
import { credentialVariables } from './credentials.ts';

const organization = (name: string, index: number): AccountVariable => ({
  name,
  placeholder: `20000000000${index}`,
  emulated: `73920461850${index}`,
  ownerOf: (id) => `organizations/${id}`,
});

const billingAccount = (name: string, index: number): AccountVariable => ({
  name,
  placeholder: `00000${index}-00000${index}-00000${index}`,
  emulated: `01E3B7-4C9A52-D8F60${index}`,
  ownerOf: (id) => `billingAccounts/${id}`,
});

export const ACCOUNT_VARIABLES: AccountVariable[] = [
  organization('GOOGLE_ORG', 1),
  organization('GOOGLE_ORG_2', 2),
  billingAccount('GOOGLE_BILLING_ACCOUNT', 1),
  billingAccount('GOOGLE_MASTER_BILLING_ACCOUNT', 2),
  billingAccount('GOOGLE_BILLING_ACCOUNT_2', 3),
  // The emulator works a project's number out from its id.
  { name: 'GOOGLE_PROJECT_NUMBER', placeholder: '100000000000', emulated: '536252526653' },
  // It is most often the account that signs in, whose address has this placeholder wherever it is found.
  { name: 'GOOGLE_SERVICE_ACCOUNT', placeholder: CALLER_EMAIL, emulated: CALLER_EMAIL },
  { name: 'GOOGLE_ORG_DOMAIN', placeholder: 'tfvcr-org.example', emulated: 'emulated-org.example' },
  { name: 'GOOGLE_CUST_ID', placeholder: 'C0tfvcr01', emulated: 'C0emulat1', ownerOf: (id) => `customers/${id}` },
  { name: 'GOOGLE_IDENTITY_USER', placeholder: 'tfvcr-user', emulated: 'emulated-user', followedBy: '@' },
  {
    name: 'GOOGLE_VMWAREENGINE_PROJECT',
    placeholder: 'tfvcr-vmware',
    emulated: 'emulated-vmware',
    ownerOf: (id) => id,
  },
  {
    name: 'GOOGLE_CHRONICLE_INSTANCE_ID',
    placeholder: '00000000-0000-4000-8000-000000000001',
    emulated: '5d0c7e1a-92b4-4f63-a8d7-31c6e0b94f25',
  },
  // The provider spells it so.
  { name: 'GOOGLE_PUBLIC_AVERTISED_PREFIX_DESCRIPTION', placeholder: 'tfvcr-prefix', emulated: 'emulated-prefix' },
];

/** A test's PreCheck demands one of these, where the provider itself would also take a token. */
const SIGNS_OF_CREDENTIALS = /^(GOOGLE_(APPLICATION_)?CREDENTIALS|G(OOGLE_)?CLOUD_KEYFILE_JSON)$/;

export function goTestVariables(_place: Place, env?: Environment): Environment {
  const hasCredentials = Object.keys(env ? credentialVariables(env) : {}).some((it) => SIGNS_OF_CREDENTIALS.test(it));
  return {
    ...(!hasCredentials && { GOOGLE_USE_DEFAULT_CREDENTIALS: 'true' }),
    // `make testacc` sets these two.
    TF_ACC_REFRESH_AFTER_APPLY: '1',
    TF_SCHEMA_PANIC_ON_ERROR: '1',
  };
}
