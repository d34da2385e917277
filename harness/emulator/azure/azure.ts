// Azure as a request handler: which call goes where.
import { unescape as decode } from 'node:querystring';
import { asOwnError, type Handler, type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import type { EmulatorOptions } from '../options.ts';
import { type Answer, ArmError, NOT_MODELLED, notModelled } from './arm.ts';
import { listEndpoints, listProviders } from './catalog.ts';
import { deleteCluster, getCluster, listClusters, putCluster, resetServicePrincipal } from './clusters.ts';
import { issueToken, listCredentials } from './credentials.ts';
import { deleteGroup, getGroup, listGroups, listResources, patchGroup, putGroup } from './groups.ts';
import { deleteMaintenance, getMaintenance, listMaintenance, putMaintenance } from './maintenance.ts';
import { Operations } from './operations.ts';
import { deletePool, getPool, listPools, listPoolVersions, putPool } from './pools.ts';
import { ByName, type Subscription } from './state.ts';

const TOKEN_PATH = /^\/([^/]+)\/oauth2\/(?:v2\.0\/)?token$/;
// azurerm starts this path with two slashes.
const ENDPOINTS_PATH = /^\/+metadata\/endpoints$/;
const GROUP = '/resourceGroups/:group';
const SERVICE = '/providers/Microsoft.ContainerService';
const CLUSTER = `${GROUP}${SERVICE}/managedClusters/:cluster`;

/** The answer to each HTTP method, for each path below `/subscriptions/:id`. */
const PATHS = Object.entries<Record<string, Answer>>({
  '/providers': { GET: listProviders },
  '/resourceGroups': { GET: listGroups },
  [GROUP]: { GET: getGroup, PUT: putGroup, PATCH: patchGroup, DELETE: deleteGroup },
  [`(${GROUP})?/resources`]: { GET: listResources },
  [`(${GROUP})?${SERVICE}/managedClusters`]: { GET: listClusters },
  [CLUSTER]: { GET: getCluster, PUT: putCluster, DELETE: deleteCluster },
  [`${CLUSTER}/listClusterUserCredential`]: { POST: listCredentials('clusterUser') },
  [`${CLUSTER}/listClusterAdminCredential`]: { POST: listCredentials('clusterAdmin') },
  [`${CLUSTER}/resetServicePrincipalProfile`]: { POST: resetServicePrincipal },
  [`${CLUSTER}/agentPools`]: { GET: listPools },
  [`${CLUSTER}/agentPools/:child`]: { GET: getPool, PUT: putPool, DELETE: deletePool },
  [`${CLUSTER}/availableAgentPoolVersions`]: { GET: listPoolVersions },
  [`${CLUSTER}/maintenanceConfigurations`]: { GET: listMaintenance },
  [`${CLUSTER}/maintenanceConfigurations/:child`]: {
    GET: getMaintenance,
    PUT: putMaintenance,
    DELETE: deleteMaintenance,
  },
  [`${SERVICE}/locations/:location/operations/:child`]: { GET: (call) => call.operations.status(call.names.child) },
  [`${SERVICE}/locations/:location/operationresults/:child`]: {
    GET: (call) => call.operations.result(call.names.child),
  },
}).map(([path, methods]) => ({
  pattern: new RegExp(`^/subscriptions/:id${path}/?$`.replace(/:(\w+)/g, '(?<$1>[^/]+)'), 'i'),
  methods,
}));

export function isAzureRequest({ url }: HttpRequest): boolean {
  const { pathname } = new URL(url);
  return [/^\/(subscriptions|providers|tenants)(\/|$)/i, TOKEN_PATH, ENDPOINTS_PATH].some((it) => it.test(pathname));
}

export function createAzureEmulator({ operationPolls = 1 }: EmulatorOptions): Handler {
  const subscriptions = new ByName<Subscription>();
  const operations = new Operations(operationPolls);

  function respondTo(request: HttpRequest): HttpResponse {
    const url = new URL(request.url);
    const path = decode(url.pathname);
    const tenant = TOKEN_PATH.exec(path)?.[1];
    if (tenant && request.method === 'POST') return issueToken(request, tenant);
    if (ENDPOINTS_PATH.test(path) && request.method === 'GET') return listEndpoints();

    const found = PATHS.find(({ pattern }) => pattern.test(path));
    const answer = found?.methods[request.method];
    if (!answer) throw notModelled(`${request.method} ${path}`);
    if (!url.searchParams.get('api-version')) {
      throw new ArmError(400, 'MissingApiVersionParameter', 'The api-version query parameter is required.');
    }
    const { id = '', group = '', cluster = '', child = '' } = found.pattern.exec(path)?.groups ?? {};
    const subscription = subscriptions.get(id) ?? { id, groups: new ByName() };
    subscriptions.set(id, subscription);
    if (request.method === 'GET') operations.pollResource(path);
    return answer({ request, url, subscription, operations, names: { group, cluster, child } });
  }

  return async (request) => {
    try {
      return respondTo(request);
    } catch (error) {
      if (!(error instanceof ArmError)) throw error;
      const response = jsonResponse(error.status, { error: { code: error.code, message: error.message } });
      return error.code === NOT_MODELLED ? asOwnError(response) : response;
    }
  };
}
