// Sends requests over the network, through the user's own proxy and with certificates verified.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, checkServerIdentity, rootCertificates } from 'node:tls';
import { EnvHttpProxyAgent } from 'undici';
import { type Environment, outboundProxies } from '../model/environment.ts';
import { codeOf, messageOf } from '../model/errors.ts';
import { readMessage } from '../proxy/wire.ts';
import { readText } from '../text/file.ts';
import { type Line, type Upstream, UpstreamError } from './upstream.ts';

const BROKEN_CONNECTION =
  /^(ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|.*_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$/;
const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|ENETUNREACH|EHOSTUNREACH)$/;
const NOT_SENT = new RegExp(`${NO_CONNECTION.source}|CERT`);
/** The way to the cloud comes back sooner or later. A server of the user's own that stays down this long has ended. */
const RESTART_PATIENCE_MS = 20_000;
const REQUEST_TIMEOUT_MS = 110_000;

function tlsOptions(base: URL | undefined, env: Environment): ConnectionOptions {
  // The provider would have trusted SSL_CERT_FILE, had it made the connection itself.
  const files = [env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS].flatMap((file) => (file && existsSync(file) ? file : []));
  return {
    rejectUnauthorized: true,
    ...(files.length > 0 && { ca: [...rootCertificates, ...files.map(readText)] }),
    // The Host header names the API, but the certificate must name the server that the user gave.
    ...(base && { checkServerIdentity: (_host, certificate) => checkServerIdentity(base.hostname, certificate) }),
  };
}

async function tunnel(host: string, port: number, proxy: string): Promise<Duplex> {
  if (proxy === '') {
    const socket = connect(port, host);
    await once(socket, 'connect');
    return socket;
  }
  const { origin, username, password } = new URL(proxy);
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = username ? { 'proxy-authorization': `Basic ${login}` } : {};
  const request = origin.startsWith('https:') ? httpsRequest : httpRequest;
  const asked = request(origin, { method: 'CONNECT', path: `${host}:${port}`, headers }).end();
  const [answer, socket] = (await once(asked, 'connect')) as [IncomingMessage, Duplex];
  if (answer.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy answered ${answer.statusCode}`);
}

/** With a `base`, every request goes there with its own Host header. */
export function openNetwork(base: URL | undefined, env: Environment): Upstream & { open(): Line } {
  const proxies = outboundProxies(env);
  const tls = tlsOptions(base, env);
  const timeouts = { headersTimeout: REQUEST_TIMEOUT_MS, bodyTimeout: REQUEST_TIMEOUT_MS };
  /** By the one CA that they trust. */
  const agents = new Map<string | undefined, EnvHttpProxyAgent>();
  let answeredAt: number | undefined;

  function agentFor(authority: string | undefined): EnvHttpProxyAgent {
    const trust = authority === undefined ? tls : { ...tls, ca: authority };
    const agent =
      agents.get(authority) ?? new EnvHttpProxyAgent({ ...proxies, ...timeouts, connect: trust, requestTls: trust });
    agents.set(authority, agent);
    return agent;
  }

  const send: Line = async ({ method, url, headers, body }, authority) => {
    const { origin, host, pathname, search } = new URL(url);
    const target = base?.origin ?? origin;
    try {
      const answer = await agentFor(base ? undefined : authority).request({
        origin: target,
        path: (base?.pathname.replace(/\/$/, '') ?? '') + pathname + search,
        method,
        headers: { 'accept-encoding': 'gzip', ...headers, host },
        body: body.length > 0 ? body : undefined,
        ...(base && !isIP(base.hostname) && { servername: base.hostname }),
      });
      answeredAt = Date.now();
      return { status: answer.statusCode, ...(await readMessage(answer.body, answer.headers)) };
    } catch (error) {
      const code = String(codeOf(error));
      const mayComeBack = answeredAt !== undefined && (!base || Date.now() - answeredAt < RESTART_PATIENCE_MS);
      const isTransient = BROKEN_CONNECTION.test(code) || (mayComeBack && NO_CONNECTION.test(code));
      throw new UpstreamError(
        `the request to ${target} failed: ${messageOf(error) || code}`,
        isTransient,
        !NOT_SENT.test(code),
      );
    }
  };

  return {
    source: base ? 'custom' : 'cloud',
    open: () => send,
    tunnel: base ? undefined : (host, port) => tunnel(host, port, proxies.httpsProxy),
    async close() {
      await Promise.all([...agents.values()].map((agent) => agent.destroy()));
    },
  };
}
