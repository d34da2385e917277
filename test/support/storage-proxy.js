// Stands before the storage emulator, and adds what that lacks: generation preconditions, permissions and faults.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

export const refusal = (status, message) => ({
  status,
  body: Buffer.from(JSON.stringify({ error: { code: status, message } })),
});

/** A `meddle` for a caller who has only roles/storage.objectViewer. */
export const readOnly = (call, send) =>
  call.method === 'GET' ? send() : refusal(403, 'fork does not have storage.objects.create access');

function kindOf(method, query) {
  if (method === 'GET') return query.get('alt') === 'media' ? 'download' : 'list';
  return method === 'DELETE' ? 'delete' : 'upload';
}

async function callOf(request) {
  const { method, url, headers } = request;
  const { pathname, searchParams: query } = new URL(url, 'http://127.0.0.1');
  const name = query.get('name') ?? query.get('prefix') ?? decodeURIComponent(pathname.split('/o/')[1] ?? '');
  return { kind: kindOf(method, query), name, method, url, query, headers, body: await buffer(request) };
}

/**
 * `proxy.meddle(call, send)` gives the answer to each call, and may be set at any time. An answer with `cut` is
 * broken off after half of its body. `proxy.calls` has every call so far.
 */
export async function startStorageProxy(t, emulator) {
  async function forward({ name, method, url, query, headers, body }) {
    const wanted = query.get('ifGenerationMatch');
    if (wanted !== null && wanted !== (await emulator.generationOf(name))) return refusal(412, 'conditionNotMet');
    const answer = await fetch(emulator.url + url, {
      method,
      headers: { 'content-type': headers['content-type'] ?? 'application/json' },
      body: body.length > 0 ? body : undefined,
    });
    return { status: answer.status, body: Buffer.from(await answer.arrayBuffer()) };
  }
  // One call at a time, so that nothing comes between a precondition and its write.
  let last = Promise.resolve();
  function inTurn(call) {
    last = last.then(() => forward(call));
    return last;
  }

  const proxy = { calls: [], meddle: (_call, send) => send() };
  const server = createServer(async (request, response) => {
    const call = await callOf(request);
    proxy.calls.push(call);
    const { status, body, cut } = await proxy.meddle(call, (changes) => inTurn({ ...call, ...changes }));
    response.writeHead(status, { 'content-length': body.length });
    if (cut) response.write(body.subarray(0, body.length / 2), () => response.destroy());
    else response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => {
    server.closeAllConnections();
    server.close();
  });
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  proxy.namesOf = (kind) => proxy.calls.filter((call) => call.kind === kind).map(({ name }) => name);
  return proxy;
}
