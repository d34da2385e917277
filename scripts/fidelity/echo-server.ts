// The baseline: a server that knows no default or rule of GKE. A read returns the body that created the resource.
import { errorResponse, type Handler, jsonResponse } from '../../harness/model/exchange.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../../harness/text/json.ts';

export function createEchoServer(): Handler {
  const resources = new Map<string, Json>();
  return async ({ method, url, body }) => {
    const path = new URL(url).pathname;
    if (method === 'GET') {
      const resource = resources.get(path);
      return resource ? jsonResponse(200, resource) : errorResponse(404, `${path} was not created.`);
    }
    if (method === 'DELETE') resources.delete(path);
    // An update changes nothing, because it takes knowledge of GKE to tell where its fields belong.
    const request = parseJson(body);
    const created = jsonAt(request, 'cluster') ?? jsonAt(request, 'nodePool');
    if (created) resources.set(`${path}/${stringAt(created, 'name')}`, created);
    return jsonResponse(200, { status: 'DONE' });
  };
}
