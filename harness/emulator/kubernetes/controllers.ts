// The little that providers wait for from a cluster's controllers. Nothing runs a Pod.
import { type Handler, isSuccess } from '../../model/exchange.ts';
import { type Json, type JsonObject, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import type { ApiServer } from '../options.ts';

const NAMESPACES = '/api/v1/namespaces';

type Call = (method: string, path: string, body?: JsonObject) => Promise<Json | undefined>;

const callerOf =
  (send: Handler): Call =>
  async (method, path, json) => {
    const body = Buffer.from(json === undefined ? '' : JSON.stringify(json));
    const headers = { 'content-type': 'application/json' };
    return parseJson((await send({ method, url: `https://localhost${path}`, headers, body })).body);
  };

function listAt(json: Json | undefined, key: string): Json[] {
  const value = jsonAt(json, key);
  return Array.isArray(value) ? value : [];
}

const addDefaultAccount = (call: Call, namespace: string): Promise<unknown> =>
  call('POST', `${NAMESPACES}/${namespace}/serviceaccounts`, { metadata: { name: 'default' } });

async function removeNamespace(call: Call, name: string): Promise<void> {
  const groups = listAt(await call('GET', '/apis'), 'groups');
  const apis = ['/api/v1', ...groups.map((group) => `/apis/${stringAt(group, 'preferredVersion', 'groupVersion')}`)];
  for (const api of apis) {
    const kinds = listAt(await call('GET', api), 'resources').filter(
      (kind) => jsonAt(kind, 'namespaced') && listAt(kind, 'verbs').includes('deletecollection'),
    );
    await Promise.all(kinds.map((kind) => call('DELETE', `${api}/namespaces/${name}/${stringAt(kind, 'name')}`)));
  }
  await call('PUT', `${NAMESPACES}/${name}/finalize`, { metadata: { name }, spec: { finalizers: [] } });
}

export async function withControllers({ send, stop }: ApiServer): Promise<ApiServer> {
  const call = callerOf(send);
  await addDefaultAccount(call, 'default');
  // GKE makes this one, and its module edits it.
  await call('POST', `${NAMESPACES}/kube-system/configmaps`, { metadata: { name: 'kube-dns' } });
  return {
    stop,
    async send(request) {
      const response = await send(request);
      const { pathname, searchParams } = new URL(request.url);
      const isAboutNamespace = /^\/api\/v1\/namespaces(\/[^/]+)?$/.test(pathname) && !searchParams.has('dryRun');
      const name = isAboutNamespace ? stringAt(parseJson(response.body), 'metadata', 'name') : undefined;
      if (name === undefined || !isSuccess(response)) return response;
      if (response.status === 201) await addDefaultAccount(call, name);
      if (request.method === 'DELETE') await removeNamespace(call, name);
      return response;
    },
  };
}
