// Requests to a cluster's own API: whose certificate is trusted, and whose project they write to.
import { createServer } from 'node:https';
import t from 'tap';
import { google } from '../../dist/clouds/google/google.js';
import { jsonResponse } from '../../dist/model/exchange.js';
import { createAuthority } from '../../dist/proxy/authority.js';
import { listenOnLoopback } from '../../dist/proxy/serve.js';
import { openNetwork } from '../../dist/session/network.js';
import { startUpstream } from '../../dist/session/session.js';
import { request } from '../support/traffic.js';
import { CREDENTIALS, PROJECT } from '../support/upstream.js';

const base64 = (text) => Buffer.from(text).toString('base64');
const PROXY_CA = '-----BEGIN CERTIFICATE-----\ncHJveHk=\n-----END CERTIFICATE-----';

/** A cluster's API on loopback, and a GKE that describes it with `namedCa`, or else with its true CA. */
async function setUp(t, { project = PROJECT, namedCa } = {}) {
  const authority = await createAuthority();
  const context = await authority.contextFor('127.0.0.1');
  const received = [];
  const server = createServer((incoming, out) => {
    received.push(incoming.method);
    out.end('{}');
  });
  // A client names no server where it connects to an address.
  server._sharedCreds = context;
  const served = await listenOnLoopback(server, 0);
  const { host } = new URL(served.url);
  const network = openNetwork(undefined, {});
  t.teardown(() => Promise.all([network.close(), served.close()]));
  const certificate = base64(namedCa ?? authority.certificatePem);
  const described = jsonResponse(200, { endpoint: host, masterAuth: { clusterCaCertificate: certificate } });
  const line = (sent, ca) => (new URL(sent.url).host === host ? network.open()(sent, ca) : Promise.resolve(described));
  const { recorder } = startUpstream(
    { source: 'cloud', open: () => line },
    { id: { service: 's', name: 'a' }, clouds: [google], config: { allowedProjects: [PROJECT] }, env: CREDENTIALS },
  );
  const clusterUrl = `https://container.googleapis.com/v1/projects/${project}/locations/l/clusters/c`;
  const cluster = await recorder.handle(request('GET', clusterUrl), async () => PROXY_CA);
  const send = (method) => recorder.handle(request(method, `https://${host}/api/v1/namespaces/app`));
  return { recorder, received, send, certificate, given: JSON.parse(cluster.body).masterAuth.clusterCaCertificate };
}

t.test("the provider trusts the proxy, and the proxy trusts the cluster's own CA", async (t) => {
  const { recorder, received, send, certificate, given } = await setUp(t);
  t.equal(atob(given), `${PROXY_CA}\n${atob(certificate)}`);
  t.equal((await send('DELETE')).status, 200);
  t.same(received, ['DELETE']);
  const scrub = (text) => recorder.scrubber.scrubBody(Buffer.from(text)).toString();
  t.equal(scrub(given), scrub(certificate));
  t.not(scrub(given), given);
});

t.test('a server that another CA vouches for gets no request', async (t) => {
  const { recorder, received, send } = await setUp(t, { namedCa: (await createAuthority()).certificatePem });
  await send('GET');
  t.match(recorder.fault.message, /certificate/);
  t.same(received, []);
});

t.test('a cluster in a project that is not allowed can be read, and not written to', async (t) => {
  const { recorder, received, send } = await setUp(t, { project: 'production' });
  await send('GET');
  await send('DELETE');
  t.match(recorder.fault.message, /DELETE \/api\/v1\/namespaces\/app was not sent: it writes to production/);
  t.same(received, ['GET']);
});
