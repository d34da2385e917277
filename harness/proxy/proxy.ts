// The loopback proxy that providers are pointed at. It hands each request to whoever is attached.
import { timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { type SecureContext, TLSSocket } from 'node:tls';
import { TestFailure } from '../model/errors.ts';
import { errorResponse, type HttpRequest, type HttpResponse } from '../model/exchange.ts';
import type { Authority } from './authority.ts';
import { newPassword, type ProxyIdentity } from './identity.ts';
import { answer, listenOnLoopback } from './serve.ts';
import { MAX_BODY_BYTES, sendResponse } from './wire.ts';

export interface ProxyClient {
  /** `proxyCertificate` gives the proxy's CA, in PEM. */
  handle(request: HttpRequest, proxyCertificate: () => Promise<string>): Promise<HttpResponse>;
  /** Called when a request could not be read or answered. */
  onError(error: unknown): void;
  /** Called for each CONNECT that the proxy does not decrypt. Returns a connection to the host, or undefined to refuse. */
  tunnel(host: string, port: number): Promise<Duplex | undefined>;
}

export interface LoopbackProxy {
  /** For HTTPS_PROXY. It holds a password, so that no other local user can send requests through the proxy. */
  url: string;
  /** A plain HTTP address that stands for `https://<host>`, guarded by the same password. */
  addressOf(host: string): string;
  attach(client: ProxyClient | undefined): void;
  close(): Promise<void>;
}

// A provider gives up at a 403, but retries a dropped connection for minutes.
const FORBIDDEN = 'HTTP/1.1 403 Forbidden\r\n\r\n';
const PASSWORD_REQUIRED = 'HTTP/1.1 407 Proxy Authentication Required\r\n\r\n';
const CONNECTED = 'HTTP/1.1 200 Connection Established\r\n\r\n';

const unsupported = (origin: string, protocol: string): TestFailure =>
  new TestFailure('refused', `a request to ${origin} uses ${protocol}, which tfvcr can neither record nor replay`);

/** Google's hosts for it are known by their name, whether or not the client has found its certificate. */
const usesMutualTls = ({ socket }: IncomingMessage, url: string): boolean =>
  /^https:\/\/[^/]+\.mtls\./.test(url) ||
  (socket instanceof TLSSocket && socket.getPeerX509Certificate() !== undefined);

function isSameSecret(given: string | undefined, expected: string): boolean {
  const givenBytes = Buffer.from(given ?? '');
  const expectedBytes = Buffer.from(expected);
  return givenBytes.length === expectedBytes.length && timingSafeEqual(givenBytes, expectedBytes);
}

/** Of a host that it does not decrypt, only requests to `addressOf` reach the handler. */
export async function startProxy(
  authority: () => Promise<Authority>,
  decrypts: (host: string) => boolean,
  { port, password }: Omit<ProxyIdentity, 'key'> = { port: 0, password: newPassword() },
): Promise<LoopbackProxy> {
  const authorization = `Basic ${Buffer.from(`tfvcr:${password}`).toString('base64')}`;
  const hasPassword = (incoming: IncomingMessage): boolean =>
    isSameSecret(incoming.headers['proxy-authorization'], authorization);
  const decryptedOrigins = new WeakMap<Socket, string>();
  const tunnels = new Set<Duplex>();
  const certificate = async (): Promise<string> => (await authority()).certificatePem;
  let client: ProxyClient | undefined;

  /** The URL that a request is meant for. Undefined where the request lacks the password. */
  function urlOf(incoming: IncomingMessage): string | undefined {
    const target = incoming.url ?? '';
    const origin = decryptedOrigins.get(incoming.socket);
    if (origin) return origin + target;
    if (!target.startsWith('/')) return hasPassword(incoming) ? target : undefined;
    const [, given, rest] = /^\/([^/]+)\/(.+)$/.exec(target) ?? [];
    return isSameSecret(given, password) ? `https://${rest}` : undefined;
  }

  function onRequest(incoming: IncomingMessage, out: ServerResponse): void {
    const url = urlOf(incoming);
    if (url === undefined || client === undefined) {
      sendResponse(out, errorResponse(403, 'This proxy serves only the test that tfvcr is running.'));
    } else if (usesMutualTls(incoming, url)) {
      const refusal = unsupported(new URL(url).origin, 'mutual TLS');
      client.onError(refusal);
      sendResponse(out, errorResponse(400, refusal.message));
    } else {
      const { handle, onError } = client;
      void answer(incoming, out, url, (request) => handle(request, certificate), onError);
    }
  }

  async function onConnect(incoming: IncomingMessage, socket: Duplex): Promise<void> {
    if (!hasPassword(incoming)) {
      socket.end(PASSWORD_REQUIRED);
      return;
    }
    const { origin, hostname, port } = new URL(`https://${incoming.url}`);
    if (decrypts(hostname)) {
      const { contextFor } = await authority();
      decrypt(socket, origin, await contextFor(hostname));
      return;
    }
    const tunnel = await client?.tunnel(hostname, Number(port || 443));
    if (!tunnel) {
      socket.end(FORBIDDEN);
      return;
    }
    socket.write(CONNECTED);
    pipeline(socket, tunnel, socket, () => tunnel.destroy());
  }

  /** Answers TLS as the host would, and hands the decrypted connection back to the HTTP server. */
  function decrypt(socket: Duplex, origin: string, secureContext: SecureContext): void {
    socket.write(CONNECTED);
    const ALPNCallback = ({ protocols }: { protocols: string[] }): string | undefined => {
      if (protocols.includes('http/1.1')) return 'http/1.1';
      client?.onError(unsupported(origin, 'gRPC, or other HTTP/2 without HTTP/1.1'));
      return undefined;
    };
    // A certificate is asked for only in order to notice a client that has one.
    const options = { isServer: true, secureContext, ALPNCallback, requestCert: true, rejectUnauthorized: false };
    const decrypted = new TLSSocket(socket as Socket, options);
    decryptedOrigins.set(decrypted, origin);
    server.emit('connection', decrypted);
  }

  // A test file's sensitive variables come in a header.
  const server = createServer({ maxHeaderSize: MAX_BODY_BYTES }, onRequest).on(
    'connect',
    (incoming: IncomingMessage, socket: Duplex) => {
      tunnels.add(socket);
      socket.on('close', () => tunnels.delete(socket)).on('error', () => socket.destroy());
      onConnect(incoming, socket).catch(() => socket.end(FORBIDDEN));
    },
  );
  const served = await listenOnLoopback(server, port);

  return {
    url: served.url.replace('//', `//tfvcr:${password}@`),
    addressOf: (host) => `${served.url}/${password}/${host}`,
    attach(next) {
      client = next;
      // A provider that is kept running leaves its connections open; none may reach into the next test.
      for (const socket of tunnels) socket.destroy();
      server.closeAllConnections();
    },
    close() {
      for (const socket of tunnels) socket.destroy();
      return served.close();
    },
  };
}
