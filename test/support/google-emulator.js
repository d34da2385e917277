// A client that calls a fresh emulator directly, with no server between.
import { createEmulator } from '../../dist/emulator/emulator.js';

export const ZONE = 'projects/acme/locations/us-central1-a';
export const CLUSTER = `${ZONE}/clusters/c`;
export const POOL = `${CLUSTER}/nodePools/np`;

/** `handler` takes the place of the fresh emulator. */
export function googleClient({ version = 'v1beta1', ...options } = {}) {
  const handler = options.handler ?? createEmulator(options);

  /** A path that does not begin with a slash is one of GKE's. */
  async function send(method, path, json, headers = {}) {
    const url = `http://127.0.0.1${path.startsWith('/') ? '' : `/${version}/`}${path}`;
    const body = Buffer.from(typeof json === 'string' ? json : (JSON.stringify(json) ?? ''));
    const response = await handler({ method, url, headers, body });
    const isJson = response.headers['content-type']?.startsWith('application/json');
    const answer = isJson ? JSON.parse(response.body) : response.body.toString();
    return { status: response.status, headers: response.headers, body: answer, message: answer.error?.message };
  }

  async function accepted(method, path, json) {
    const { status, body, message } = await send(method, path, json);
    if (status !== 200) throw new Error(`${method} ${path}: ${status} ${message}`);
    return body;
  }

  const read = (path) => accepted('GET', path);

  /** A write to GKE, waited for. */
  async function write(method, path, json) {
    let operation = await accepted(method, path, json);
    while (operation.status !== 'DONE') operation = await read(new URL(operation.selfLink).pathname);
  }

  async function createCluster(fields = {}, location = ZONE) {
    await write('POST', `${location}/clusters`, { cluster: { name: 'c', initialNodeCount: 1, ...fields } });
    return read(`${location}/clusters/${fields.name ?? 'c'}`);
  }

  async function createPool(fields = {}) {
    await write('POST', `${CLUSTER}/nodePools`, { nodePool: { name: 'np', initialNodeCount: 1, ...fields } });
    return read(`${CLUSTER}/nodePools/${fields.name ?? 'np'}`);
  }

  async function updateCluster(update) {
    await write('PUT', CLUSTER, { update });
    return read(CLUSTER);
  }

  async function updatePool(request) {
    await write('PUT', POOL, request);
    return read(POOL);
  }

  return { send, accepted, read, write, createCluster, createPool, updateCluster, updatePool };
}

/** A client whose cloud has the cluster `c`. */
export async function clientWithCluster(fields, options) {
  const client = googleClient(options);
  await client.createCluster(fields);
  return client;
}
