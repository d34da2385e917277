// What to keep out of a recording of Azure, and the token that stands in for the user's.
import { existsSync } from 'node:fs';
import type { Secret, SecretRules } from '../../model/cloud.ts';
import type { Environment } from '../../model/environment.ts';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { readText } from '../../text/file.ts';
import { jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { claimsOf, encodeJwt } from '../../text/jwt.ts';
import { REDACTED, standInFor } from '../../text/redacted.ts';
import { CALLER, credentialVariables, placeholderId, SECRET_FILES, SECRET_VARIABLES } from './environment.ts';
import { kubeconfigStandIn, secretsInKubeconfig } from './kubeconfig.ts';

const asSecret = (value: string | undefined): Secret[] => (value ? [{ value }] : []);

const asId = (id: string | undefined, replacement: string): Secret[] =>
  id ? [id, id.toLowerCase()].map((value) => ({ value, replacement, isId: true })) : [];

function inEnvironment(env: Environment): Secret[] {
  const variables = credentialVariables(env);
  const files = SECRET_FILES.flatMap((name) => variables[name] ?? []).filter(existsSync);
  return [
    ...SECRET_VARIABLES.flatMap((name) => asSecret(variables[name])),
    ...files.flatMap((file) => asSecret(readText(file).trim())),
    ...asId(variables.ARM_TENANT_ID, CALLER.tid),
    ...asId(variables.ARM_CLIENT_ID, CALLER.appid),
  ];
}

/** `azurerm_client_config` reads the caller's ids from the token, so they become those of the replay's token. */
function encodedIn({ headers, body }: HttpRequest | HttpResponse): Secret[] {
  const claims = claimsOf(headers.authorization);
  return [
    ...Object.entries(CALLER).flatMap(([claim, placeholder]) => asId(stringAt(claims, claim), placeholder)),
    ...['upn', 'unique_name'].flatMap((claim) => asSecret(stringAt(claims, claim))),
    ...kubeconfigsIn(body).flatMap(secretsInKubeconfig),
  ];
}

function kubeconfigsIn(body: Buffer): string[] {
  // Most bodies have none, and need not be parsed.
  if (!body.includes('"kubeconfigs"')) return [];
  const kubeconfigs = jsonAt(parseJson(body), 'kubeconfigs');
  return Array.isArray(kubeconfigs) ? kubeconfigs.map((kubeconfig) => stringAt(kubeconfig, 'value') ?? '') : [];
}

const SECRET_FIELDS = [
  'servicePrincipalProfile.secret',
  // The whole body of resetServicePrincipalProfile is such a profile.
  '.secret',
  'serverAppSecret',
  'adminPassword',
  // The keys of resources that are often made with a cluster: a workspace, a registry, a storage account.
  'primarySharedKey',
  'secondarySharedKey',
  'passwords.value',
  '.keys.value',
  '.primaryKey',
  '.secondaryKey',
  '.primaryConnectionString',
  '.secondaryConnectionString',
];

/** An author that is a user's email or an application's id is replaced. A plain word such as `Microsoft` must stay. */
const authorStandIn = (author: string): string => (/@|^[\da-f-]{36}$/i.test(author) ? standInFor(author) : author);

export const secrets: SecretRules = {
  fields: [
    { path: 'kubeconfigs.value', replace: kubeconfigStandIn },
    { path: 'properties.kubeConfig', replace: kubeconfigStandIn },
    { path: 'systemData.createdBy', replace: authorStandIn },
    { path: 'systemData.lastModifiedBy', replace: authorStandIn },
    ...SECRET_FIELDS.map((path) => ({ path })),
  ],
  patterns: [
    // Azure signs the URL at which an operation is polled.
    { pattern: /(?<=&t=\d+&)c=[\w-]+&s=[\w-]+&h=[\w-]+/, replacement: `c=${REDACTED}&s=${REDACTED}&h=${REDACTED}` },
  ],
  inEnvironment,
  encodedIn,
  identifiers: [
    {
      pattern: /"(?:tenant|client|object|principal)Id":\s*"(?!0{8}-)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"/i,
      placeholder: (index) => placeholderId(100 + index),
    },
  ],
};

/** Entra ID, and where GitHub Actions and Azure Pipelines issue federated tokens. */
const TOKEN_URL =
  /^https:\/\/(login\.(microsoftonline\.(com|us)|chinacloudapi\.cn|microsoft\.com)\/|[\w.-]+\.actions\.githubusercontent\.com\/|[\w.-]+\.(azure|visualstudio)\.com\/[^?]*\/oidctoken\b)/;

export const isTokenRequest = ({ url }: HttpRequest): boolean => TOKEN_URL.test(url);

export const answerTokenRequest = (): HttpResponse =>
  jsonResponse(200, { token_type: 'Bearer', expires_in: 3600, access_token: encodeJwt(CALLER, REDACTED) });
