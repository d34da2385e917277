// Google credentials: where users keep them, how they travel, and what stands in for them.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Secret, SecretRules } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { METADATA_HOST } from '../../model/metadata.ts';
import { readText } from '../../text/file.ts';
import { parseJson, stringAt } from '../../text/json.ts';
import { CALLER_EMAIL, REDACTED } from '../../text/redacted.ts';

export const MADE_UP_TOKEN = REDACTED;

/** Each holds a credential or the path of a file with one. */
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

/** The provider runs with another home and in another folder, so files get absolute paths. */
export function credentialVariables(user: Environment): Environment {
  const gcloud = user.CLOUDSDK_CONFIG ?? join(user.APPDATA ?? join(user.HOME ?? '', '.config'), 'gcloud');
  const applicationDefault = join(gcloud, 'application_default_credentials.json');
  const variables: Record<string, string> = {};
  if (existsSync(applicationDefault)) variables.GOOGLE_APPLICATION_CREDENTIALS = applicationDefault;
  for (const name of [...CREDENTIALS, ...SETTINGS]) {
    const value = user[name]?.replace(/^~(?=\/)/, user.HOME ?? '~');
    if (value) variables[name] = CREDENTIALS.includes(name) && existsSync(value) ? resolve(value) : value;
  }
  return variables;
}

export function hasCredentials(user: Environment): boolean {
  const variables = credentialVariables(user);
  return [...CREDENTIALS, 'GCE_METADATA_HOST'].some((name) => name in variables);
}

function secretsOfCredential(text: string): Secret[] {
  const file = parseJson(text);
  const values = [
    file === undefined && !/^[.~]?\//.test(text) ? text.trim() : undefined,
    ...['private_key', 'private_key_id', 'client_email', 'client_secret', 'refresh_token'].map((key) =>
      stringAt(file, key),
    ),
    stringAt(file, 'credential_source', 'headers', 'Authorization')?.replace(/^Bearer /i, ''),
    stringAt(file, 'service_account_impersonation_url')?.match(/serviceAccounts\/([^:]+)/)?.[1],
  ];
  return values.flatMap((value) => (value ? [{ value }] : []));
}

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
  patterns: [{ pattern: /ya29\.[\w.-]{10,}/ }, { pattern: /AIza[\w-]{35}/ }, { pattern: /\b1\/\/0[\w-]{30,}/ }],
  inEnvironment(user) {
    const variables = credentialVariables(user);
    const texts = CREDENTIALS.flatMap((name) => variables[name] ?? []).map((value) =>
      existsSync(value) ? readText(value) : value,
    );
    const impersonated = variables.GOOGLE_IMPERSONATE_SERVICE_ACCOUNT;
    return [...texts.flatMap(secretsOfCredential), ...(impersonated ? [{ value: impersonated }] : [])];
  },
  identifiers: [
    {
      pattern:
        /(?:"projectNumber":\s*"?|projects(?:\/|%2F)|\bservice-|\b(?=\d+(?:-compute@|@cloud(?:services|build))))(\d{8,})(?![\w.])/,
      placeholder: (index) => String(100_000_000_001 + index),
    },
  ],
};

const TOKEN_URL =
  /^https?:\/\/((oauth2|openidconnect|sts|iamcredentials)\.googleapis\.com|accounts\.google\.com|www\.googleapis\.com\/oauth2|[\w.-]+\.actions\.githubusercontent\.com|metadata\.google\.internal)\//;

export const isTokenRequest = ({ url }: HttpRequest): boolean =>
  TOKEN_URL.test(url) || new URL(url).hostname === METADATA_HOST;

export function answerTokenRequest({ url }: HttpRequest): HttpResponse {
  if (url.includes('/userinfo')) return jsonResponse(200, { sub: '1', email: CALLER_EMAIL });
  if (/\/computeMetadata\/(?!.*\/token\b)/.test(url)) return jsonResponse(404, {});
  const expireTime = new Date(Date.now() + 3_600_000).toISOString();
  if (url.includes('iamcredentials.')) {
    return jsonResponse(200, { accessToken: MADE_UP_TOKEN, token: MADE_UP_TOKEN, expireTime });
  }
  return jsonResponse(200, { access_token: MADE_UP_TOKEN, token_type: 'Bearer', expires_in: 3600 });
}
