// The little that providers wait for from a cluster's controllers.
import { isSuccess } from '../../model/exchange.ts';
import { jsonAt, listAt, parseJson, stringAt } from '../../text/json.ts';
import type { ApiServer } from '../options.ts';
import { type Call, callerOf } from './calls.ts';
import { makeReady } from './readiness.ts';

const NAMESPACES = '/api/v1/namespaces';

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
      if (request.method === 'GET' || searchParams.has('dryRun') || !isSuccess(response)) return response;
      const object = parseJson(response.body) ?? null;
      const name = stringAt(object, 'metadata', 'name') ?? '';
      const isNamespace = stringAt(object, 'kind') === 'Namespace';
      if (request.method === 'DELETE') {
        if (isNamespace) await removeNamespace(call, name);
      } else if (isNamespace) {
        await addDefaultAccount(call, name);
      } else {
        await makeReady(call, request.method === 'POST' ? `${pathname}/${name}` : pathname, object);
      }
      return response;
    },
  };
}
