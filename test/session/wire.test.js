// The proxy, the recorder and the network together, with an HTTP client in the provider's place.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { gzipSync } from 'node:zlib';
import 'reflect-metadata';
import { AuthorityKeyIdentifierExtension, SubjectKeyIdentifierExtension, X509Certificate } from '@peculiar/x509';
import t from 'tap';
import { ProxyAgent, request as send } from 'undici';
import { formatCassette, parseCassette } from '../../dist/cassette/har.js';
import { google } from '../../dist/clouds/google/google.js';
import { createAuthority } from '../../dist/proxy/authority.js';
import { listenOnLoopback } from '../../dist/proxy/serve.js';
import { MAX_BODY_BYTES } from '../../dist/proxy/wire.js';
import { recordingOf } from '../../dist/session/cassette-file.js';
import { openRoute } from '../../dist/session/route.js';
import { startReplay, startUpstream } from '../../dist/session/session.js';
import { openUpstream } from '../../dist/session/upstream.js';
import { makeFolder } from '../support/cli.js';
import { FACTS, request } from '../support/traffic.js';
import { CREDENTIALS, PROJECT, TOKEN } from '../support/upstream.js';

const API = 'https://container.googleapis.com';
const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const options = {
  id: { service: 's', name: 'a' },
  clouds: [google],
  config: { allowedProjects: [PROJECT] },
  env: CREDENTIALS,
  onWait() {},
};

async function serve(t, server) {
  const served = await listenOnLoopback(server, 0);
  t.teardown(served.close);
  return served.url;
}

async function sessionFor(t, url, overrides = {}) {
  const upstream = await openUpstream(url, overrides.env ?? {});
  t.teardown(upstream.close);
  return startUpstream(upstream, { ...options, ...overrides });
}

async function clientOf(t, { recorder }) {
  const route = await openRoute('proxy', makeFolder(t));
  await route.ready();
  route.proxy.attach(recorder);
  const { HTTPS_PROXY, SSL_CERT_FILE } = route.variablesFor([], '');
  const dispatcher = new ProxyAgent({ uri: HTTPS_PROXY, requestTls: { ca: readFileSync(SSL_CERT_FILE) } });
  t.teardown(() => Promise.all([dispatcher.destroy(), route.proxy.close()]));
  const call = async (url, more) => {
    const { statusCode, body } = await send(url, {
      dispatcher,
      headers: { authorization: `Bearer ${TOKEN}` },
      ...more,
    });
    return { status: statusCode, body: Buffer.from(await body.arrayBuffer()) };
  };
  return { call, proxy: route.proxy, ca: readFileSync(SSL_CERT_FILE) };
}

t.test(
  'chunked gzip is stored as readable JSON, bytes come back as they were, and tokens are never stored',
  async (t) => {
    const seen = [];
    const url = await serve(
      t,
      createServer((incoming, out) => {
        seen.push(`${incoming.headers.host}${incoming.url} ${incoming.headers.authorization}`);
        if (incoming.url === '/bytes') return out.end(BYTES);
        if (incoming.url === '/token') return out.end('{"access_token":"fresh-token-value"}');
        const zipped = gzipSync('{"name":"zipped","echo":"fresh-token-value"}');
        out.writeHead(200, { 'content-encoding': 'gzip' }).write(zipped.subarray(0, 9));
        out.end(zipped.subarray(9));
      }),
    );
    const session = await sessionFor(t, url, { env: CREDENTIALS });
    const { call } = await clientOf(t, session);
    t.match(String((await call('https://oauth2.googleapis.com/token', { method: 'POST' })).body), 'fresh-token-value');
    await call(`${API}/json?b=x+y&a=1&a=2`);
    await call(`${API}/bytes`);
    t.equal(seen[1], `container.googleapis.com/json?b=x+y&a=1&a=2 Bearer ${TOKEN}`);

    const text = await formatCassette(recordingOf(session, FACTS));
    t.match(JSON.parse(text).log.entries[1].response.content.text, /^\{"name":"zipped"/);
    t.notMatch(text, /fresh-token|made-up|oauth2/);
    const replay = await clientOf(t, startReplay(parseCassette(text), options));
    t.same((await replay.call(`${API}/bytes`)).body, BYTES);
    t.match(JSON.parse((await replay.call('https://oauth2.googleapis.com/token', { method: 'POST' })).body), {
      token_type: 'Bearer',
    });
    t.equal((await replay.call('https://unknown.invalid/x')).status, 400);
    t.equal(seen.length, 3, 'the replay asked nobody');
  },
);

t.test('an unknown encoding passes untouched, and so does the length in the answer to a HEAD', async (t) => {
  const seen = [];
  const url = await serve(
    t,
    createServer(async (incoming, out) => {
      seen.push([
        incoming.headers['content-encoding'],
        incoming.headers['accept-encoding'],
        Buffer.concat(await incoming.toArray()),
      ]);
      out.writeHead(200, { 'content-encoding': 'zstd', 'content-length': BYTES.length }).end(BYTES);
    }),
  );
  const { recorder } = await sessionFor(t, url);
  const { call } = await clientOf(t, { recorder });
  const headers = { 'content-encoding': 'aws-chunked', 'accept-encoding': 'identity' };
  t.same((await call('https://files.example.com/a', { method: 'PUT', headers, body: BYTES })).body, BYTES);
  t.same(seen, [['aws-chunked', 'identity', BYTES]]);
  await call('https://files.example.com/a', { method: 'HEAD' });
  t.match(recorder.calls, [
    { response: { headers: { 'content-encoding': 'zstd' } } },
    { response: { headers: { 'content-length': '256' } } },
  ]);
});

t.test('without its password nobody can use the proxy', async (t) => {
  const session = await sessionFor(t, 'emulator');
  const { proxy } = await clientOf(t, session);
  const { hostname, port } = new URL(proxy.url);
  t.equal(hostname, '127.0.0.1');
  const statusOf = async (line, header = '') => {
    const socket = connect(port, hostname);
    socket.write(`${line} HTTP/1.1\r\nhost: x\r\n${header}\r\n`);
    const [answer] = await once(socket, 'data');
    socket.destroy();
    return String(answer).split(' ')[1];
  };
  t.equal(await statusOf('CONNECT container.googleapis.com:443'), '407');
  t.equal(await statusOf('CONNECT container.googleapis.com:443', 'proxy-authorization: Basic eDp5\r\n'), '407');
  t.equal(await statusOf('GET http://container.googleapis.com/v1'), '403');
  t.equal(await statusOf(`GET /${'0'.repeat(32)}/container.googleapis.com/v1`), '403');
  t.same(session.recorder.calls, []);
});

t.test('a body past the limit fails the test, even where it arrives small', async (t) => {
  const bomb = gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1));
  const url = await serve(
    t,
    createServer((_incoming, out) => out.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb)),
  );
  const { recorder } = await sessionFor(t, url);
  t.equal((await recorder.handle(request('GET', `${API}/big`))).status, 400);
  t.throws(() => recorder.checkPhase(), /larger than the limit of 32 MiB/);
});

t.test("upstream certificates are verified, and the user's proxy is used", async (t) => {
  const authority = await createAuthority();
  const context = await authority.contextFor('localhost');
  const server = createTlsServer({ SNICallback: (_name, give) => give(null, context) }, (_incoming, out) =>
    out.end('hello'),
  );
  const { port } = new URL(await serve(t, server));
  const tunnels = [];
  const HTTPS_PROXY = await serve(
    t,
    createServer().on('connect', (incoming, socket) => {
      tunnels.push(incoming.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(port, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    }),
  );
  const SSL_CERT_FILE = join(makeFolder(t, { 'ca.pem': authority.certificatePem }), 'ca.pem');
  const ask = async (env) => {
    const upstream = await openUpstream(`https://localhost:${port}`, env);
    return upstream
      .open()(request('GET', `${API}/x`))
      .finally(upstream.close);
  };
  await t.rejects(ask({}), /certificate/);
  await t.rejects(ask({ HTTPS_PROXY }), /certificate/);
  t.equal(String((await ask({ SSL_CERT_FILE })).body), 'hello');
  t.equal(String((await ask({ SSL_CERT_FILE, HTTPS_PROXY })).body), 'hello');
  t.same(tunnels, [`localhost:${port}`, `localhost:${port}`]);
});

t.test('a write is forwarded only where every project that it names is allowed', async (t) => {
  const forwarded = [];
  const url = await serve(
    t,
    createServer((incoming, out) => {
      const isLookup = incoming.url === `/v1/projects/${PROJECT}`;
      if (incoming.method !== 'GET') forwarded.push(incoming.url);
      out.end(JSON.stringify(isLookup ? { projectNumber: '482910375561' } : { name: 'tagKeys/77' }));
    }),
  );
  const { recorder } = await sessionFor(t, url);
  const isForwarded = async (method, path, body, host = API) => {
    const before = forwarded.length;
    recorder.enter(1);
    await recorder.handle(request(method, host + path, body));
    t.equal(recorder.fault?.failure.kind, forwarded.length > before ? undefined : 'refused');
    return forwarded.length > before;
  };
  t.notOk(await isForwarded('POST', '/v1/projects/prod/locations/z/clusters'));
  t.notOk(await isForwarded('POST', `/v1/projects/${PROJECT}-2/locations/z/clusters`));
  t.notOk(await isForwarded('DELETE', `/v1/projects/${PROJECT}/../prod/x`));
  t.notOk(await isForwarded('PUT', `/v1/projects/${PROJECT}/x`, { name: 'projects/prod/x' }));
  t.notOk(await isForwarded('POST', '/storage/v1/b?project=prod', { name: 'tf-test-bucket' }));
  t.notOk(await isForwarded('POST', '/v1/organizations/1:setIamPolicy'));
  t.notOk(await isForwarded('POST', '/v1/projects/prod/x', {}, 'https://private.invalid'));
  t.notOk(await isForwarded('DELETE', '/v3/tagKeys/77'));
  t.notOk(await isForwarded('POST', '/v1/projects/482910375562/x'));
  t.ok(await isForwarded('POST', '/v3/tagKeys', { parent: `projects/${PROJECT}` }));
  t.ok(await isForwarded('DELETE', '/v3/tagKeys/77'));
  t.ok(await isForwarded('POST', '/v1/projects/482910375561/x'));
});

/** A TLS connection to the API through the proxy. */
async function connectThrough({ proxy, ca }, options) {
  const { port, password } = new URL(proxy.url);
  const socket = connect(Number(port), '127.0.0.1');
  socket.write(
    `CONNECT container.googleapis.com:443 HTTP/1.1\r\nproxy-authorization: Basic ${btoa(`tfvcr:${password}`)}\r\n\r\n`,
  );
  await once(socket, 'data');
  return connectTls({ socket, ca, servername: 'container.googleapis.com', ...options });
}

t.test('certificates carry the key identifiers that Python demands from 3.13 on', async (t) => {
  const client = await clientOf(t, await sessionFor(t, await serve(t, createServer())));
  const socket = await connectThrough(client);
  await once(socket, 'secureConnect');
  const [leaf, root] = [socket.getPeerCertificate().raw, String(client.ca)].map((it) => new X509Certificate(it));
  socket.destroy();
  const { keyId } = root.getExtension(SubjectKeyIdentifierExtension);
  t.match(keyId, /^[\da-f]{40}$/);
  t.equal(leaf.getExtension(AuthorityKeyIdentifierExtension).keyId, keyId);
  t.ok(leaf.getExtension(SubjectKeyIdentifierExtension));
});

t.test('gRPC and mutual TLS are refused in plain words', async (t) => {
  const session = await sessionFor(t, await serve(t, createServer()));
  const { recorder } = session;
  const client = await clientOf(t, session);
  await once(await connectThrough(client, { ALPNProtocols: ['h2'] }), 'error');
  t.match(recorder.fault.failure, { kind: 'refused', message: /container.googleapis.com uses gRPC/ });

  recorder.enter(2);
  const { contextFor } = await createAuthority();
  const socket = await connectThrough(client, { secureContext: await contextFor('client'), rejectUnauthorized: false });
  socket.write('GET / HTTP/1.1\r\nhost: a\r\n\r\n');
  await once(socket, 'data');
  socket.destroy();
  t.match(recorder.fault.failure, { kind: 'refused', message: /uses mutual TLS/ });

  recorder.enter(3);
  t.equal((await client.call('https://container.mtls.googleapis.com/v1/x')).status, 400);
  t.match(recorder.fault.failure, { kind: 'refused', message: /uses mutual TLS/ });
});

t.test('a poll whose token has ended is given back to the provider, which has a new one', async (t) => {
  let polls = 0;
  const server = createServer((_incoming, out) => {
    polls += 1;
    out.writeHead(polls < 3 ? 200 : 401).end(JSON.stringify({ name: 'op', status: 'RUNNING' }));
  });
  const { recorder } = await sessionFor(t, await serve(t, server));
  const { status, body } = await recorder.handle(request('GET', `${API}/v1/projects/p/locations/l/operations/op`));
  t.same([polls, status, JSON.parse(body).status], [3, 200, 'RUNNING']);
});

t.test('a step that is cut short stops being told to try again', async (t) => {
  const { recorder } = await sessionFor(
    t,
    await serve(
      t,
      createServer((_incoming, out) => out.writeHead(429).end()),
    ),
  );
  const status = async () => (await recorder.handle(request('GET', `${API}/x`))).status;
  recorder.responder.stopWaiting();
  t.equal(await status(), 400);
  recorder.enter('destroy');
  t.equal(await status(), 429);
});

t.test('a server that stays down is given up on', async (t) => {
  const served = await listenOnLoopback(
    createServer((_incoming, out) => out.setHeader('connection', 'close').end()),
    0,
  );
  const { recorder } = await sessionFor(t, served.url);
  const status = async () => (await recorder.handle(request('GET', `${API}/x`))).status;
  t.equal(await status(), 200);
  await served.close();
  t.equal(await status(), 503);
  const later = Date.now() + 60_000;
  t.capture(Date, 'now', () => later);
  await status();
  t.match(recorder.fault?.message, /ECONNREFUSED/);
});

t.test("a project id inside a test's own names stays", async (t) => {
  const { recorder, seed } = await sessionFor(t, await serve(t, createServer()), {
    ownText: (it) => `tf-test-${PROJECT}-${it}`,
  });
  const name = `tf-test-${PROJECT}-${seed}`;
  t.equal(String(recorder.scrubber.scrubBody(Buffer.from(`${PROJECT}/${name}`))), `tfvcr-project/${name}`);
});

t.test('a cassette that still holds a credential is not made', async (t) => {
  const url = await serve(
    t,
    createServer((_incoming, out) => out.end('{"owner":"x"}')),
  );
  const config = { ...options.config, scrub: [{ field: 'owner', replacement: TOKEN }] };
  const session = await sessionFor(t, url, { config, env: CREDENTIALS });
  await session.recorder.handle(request('GET', `${API}/x`));
  t.throws(() => recordingOf(session, FACTS), /not saved: it still holds a known credential, in GET/);
});
