// Google credentials: where users keep them, how they travel, and what stands in for them.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Secret, SecretRules } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { METADATA_HOST } from '../../model/metadata.ts';
import { readText } from '../../text/file.ts';
import { flattenStrings, parseJson, stringAt } from '../../text/json.ts';
import { CALLER_EMAIL, REDACTED } from '../../text/redacted.ts';

export const MADE_UP_TOKEN = REDACTED;

/** Each of these variables holds a credential, or the path of a file with one. */
const CREDENTIALS = [
  'GOOGLE_OAUTH_ACCESS_TOKEN',
  'GOOGLE_CREDENTIALS',
  'GOOGLE_CLOUD_KEYFILE_JSON',
  'GCLOUD_KEYFILE_JSON',
  'GOOGLE_APPLICATION_CREDENTIALS',
];
const SETTINGS = [
  'GOOGLE_IMPERSONATE_SERVICE_ACCOUNT',
  'GOOGLE_BILLING_PROJECT',
  'GOOGLE_CLOUD_QUOTA_PROJECT',
  'GOOGLE_EXTERNAL_ACCOUNT_ALLOW_EXECUTABLES',
  'USER_PROJECT_OVERRIDE',
  'CLOUDSDK_CORE_REQUEST_REASON',
  'GCE_METADATA_HOST',
];

/** The variables that sign the provider in. Paths become absolute, as it runs with another home and folder. */
export function credentialVariables(env: Environment): Environment {
  const gcloud = env.CLOUDSDK_CONFIG ?? join(env.APPDATA ?? join(env.HOME ?? '', '.config'), 'gcloud');
  const applicationDefault = join(gcloud, 'application_default_credentials.json');
  const variables: Record<string, string> = {};
  if (existsSync(applicationDefault)) variables.GOOGLE_APPLICATION_CREDENTIALS = applicationDefault;
  for (const name of [...CREDENTIALS, ...SETTINGS]) {
    const value = env[name]?.replace(/^~(?=\/)/, env.HOME ?? '~');
    if (value) variables[name] = CREDENTIALS.includes(name) && existsSync(value) ? resolve(value) : value;
  }
  return variables;
}

export function hasCredentials(env: Environment): boolean {
  const variables = credentialVariables(env);
  return [...CREDENTIALS, 'GCE_METADATA_HOST'].some((name) => name in variables);
}

export function credentialTexts(env: Environment): string[] {
  const variables = credentialVariables(env);
  const values = CREDENTIALS.flatMap((name) => variables[name] ?? []);
  return values.map((value) => (existsSync(value) ? readText(value) : value));
}

/** Such as an external account's `token_url` and `credential_source.url`. The other addresses are those of public certificates. */
export function tokenUrlsIn(env: Environment): string[] {
  const fields = credentialTexts(env).flatMap((text) => [...flattenStrings(parseJson(text) ?? null)]);
  const urls = fields.filter(([path]) => /[._]ur[il]$/.test(path) && !path.endsWith('_cert_url'));
  return urls.map(([, url]) => url).filter((url) => URL.canParse(url));
}

/** `text` is a JSON key file, a bare token, or the path of a file that does not exist. */
function secretsOfCredential(text: string): Secret[] {
  const file = parseJson(text);
  const isPath = /^[.~]?\//.test(text);
  const bareToken = file === undefined && !isPath ? text.trim() : undefined;
  const values = [
    bareToken,
    ...['private_key', 'private_key_id', 'client_email', 'client_secret', 'refresh_token'].map((key) =>
      stringAt(file, key),
    ),
    stringAt(file, 'credential_source', 'headers', 'Authorization')?.replace(/^Bearer /i, ''),
    stringAt(file, 'service_account_impersonation_url')?.match(/serviceAccounts\/([^:]+)/)?.[1],
  ];
  return values.flatMap((value) => (value ? [{ value }] : []));
}

const ACCESS_TOKEN = /ya29\.[\w.-]{10,}/;
const API_KEY = /AIza[\w-]{35}/;
const REFRESH_TOKEN = /\b1\/\/0[\w-]{30,}/;
/** A project's number in a `projectNumber` field, a resource name, or the address of one of Google's service accounts. */
const PROJECT_NUMBER =
  /(?:"projectNumber":\s*"?|projects(?:\/|%2F)|\bservice-|\b(?=\d+(?:-compute@|@cloud(?:services|build))))(\d{8,})(?![\w.])/;
const FIRST_PLACEHOLDER_NUMBER = 100_000_000_001;

export const secrets: SecretRules = {
  fields: [
    'masterAuth.clientKey',
    'masterAuth.clientCertificate',
    'masterAuth.clusterCaCertificate',
    'privateKeyData',
    'keyString',
    'payload.data',
    'sharedSecret',
    'rawKey',
  ].map((path) => ({ path })),
  patterns: [{ pattern: ACCESS_TOKEN }, { pattern: API_KEY }, { pattern: REFRESH_TOKEN }],
  inEnvironment(env) {
    const impersonated = env.GOOGLE_IMPERSONATE_SERVICE_ACCOUNT;
    return [...credentialTexts(env).flatMap(secretsOfCredential), ...(impersonated ? [{ value: impersonated }] : [])];
  },
  encodedIn({ body }) {
    // An operation names its caller, whom tfvcr may not have seen sign in.
    const json = body.includes('#operation') ? parseJson(body) : undefined;
    const caller = stringAt(json, 'kind')?.endsWith('#operation') ? stringAt(json, 'user') : undefined;
    return caller?.includes('@') ? [{ value: caller }] : [];
  },
  identifiers: [{ pattern: PROJECT_NUMBER, placeholder: (index) => String(FIRST_PLACEHOLDER_NUMBER + index) }],
};

const TOKEN_URL =
  /^https?:\/\/((oauth2|openidconnect|sts|iamcredentials)\.googleapis\.com|accounts\.google\.com|www\.googleapis\.com\/oauth2|[\w.-]+\.actions\.githubusercontent\.com|metadata\.google\.internal)\//;

export const isTokenRequest = ({ url }: HttpRequest): boolean =>
  TOKEN_URL.test(url) || new URL(url).hostname === METADATA_HOST;

export function answerTokenRequest({ url }: HttpRequest): HttpResponse {
  if (url.includes('/userinfo')) return jsonResponse(200, { sub: '1', email: CALLER_EMAIL });
  const asksForOtherMetadata = /\/computeMetadata\/(?!.*\/token\b)/.test(url);
  if (asksForOtherMetadata) return jsonResponse(404, {});
  const expireTime = new Date(Date.now() + 3_600_000).toISOString();
  if (url.includes('iamcredentials.')) {
    return jsonResponse(200, { accessToken: MADE_UP_TOKEN, token: MADE_UP_TOKEN, expireTime });
  }
  return jsonResponse(200, { access_token: MADE_UP_TOKEN, token_type: 'Bearer', expires_in: 3600 });
}
