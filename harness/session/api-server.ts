// Runs a real kube-apiserver and its etcd on this machine, for a cluster of the emulator.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { ApiServer } from '../emulator/options.ts';
import type { Handler } from '../model/exchange.ts';
import { listenOnLoopback } from '../proxy/serve.ts';
import type { KubernetesPrograms } from '../terraform/install/kubernetes.ts';
import { Janitor, OWN_GROUP } from '../terraform/janitor.ts';
import { openNetwork } from './network.ts';

const START_PATIENCE_MS = 120_000;
const PAUSE_MS = 100;
const LOG_LINES_SHOWN = 3;

/** etcd has no password, so it listens on sockets in a private folder. It takes their names for host and port. */
const ETCD_URL = 'unix://etcd:2379';
const ETCD_PEER_URL = 'unix://etcd:2380';
const ETCD_FLAGS = [
  '--data-dir=data',
  `--listen-client-urls=${ETCD_URL}`,
  `--advertise-client-urls=${ETCD_URL}`,
  `--listen-peer-urls=${ETCD_PEER_URL}`,
  '--logger=zap',
  '--log-level=error',
];

const API_SERVER_FLAGS = [
  `--etcd-servers=${ETCD_URL}`,
  '--bind-address=127.0.0.1',
  // Without an address of its own, it looks for the machine's default route.
  '--advertise-address=192.0.2.1',
  '--endpoint-reconciler-type=none',
  '--cert-dir=.',
  '--token-auth-file=tokens.csv',
  '--authorization-mode=RBAC',
  '--allow-privileged',
  '--service-account-issuer=https://kubernetes.default.svc',
  '--service-account-key-file=signing.key',
  '--service-account-signing-key-file=signing.key',
  // GKE's own range for Services.
  '--service-cluster-ip-range=34.118.224.0/20',
  // These wait for controllers, and none runs.
  '--enable-garbage-collector=false',
  '--disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection',
];

async function freePort(): Promise<string> {
  const served = await listenOnLoopback(createServer(), 0);
  await served.close();
  return new URL(served.url).port;
}

/** Gives the token of the administrator. */
async function writeCredentials(folder: string): Promise<string> {
  const token = randomBytes(16).toString('hex');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await writeFile(join(folder, 'signing.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  await writeFile(join(folder, 'tokens.csv'), `${token},admin,admin,system:masters\n`);
  return token;
}

export async function startApiServer(programs: KubernetesPrograms): Promise<ApiServer> {
  const janitor = new Janitor();
  const { folder } = janitor;
  let ending: string | undefined;

  function start(name: string, binary: string, flags: readonly string[]): void {
    const options = { ...OWN_GROUP, cwd: folder, extendEnv: false, reject: false, stdin: 'ignore' } as const;
    const child = execa(binary, flags, { ...options, env: { ETCD_UNSUPPORTED_ARCH: process.arch } });
    janitor.watch(child);
    void child.then(({ stderr, shortMessage }) => {
      ending ??= `${name} ended: ${stderr?.split('\n').slice(-LOG_LINES_SHOWN).join('\n') || shortMessage}`;
    });
  }

  const giveUpAt = Date.now() + START_PATIENCE_MS;
  async function waitUntil(isReady: () => boolean | Promise<boolean>): Promise<void> {
    while (!(await isReady())) {
      if (ending) throw new Error(ending);
      if (Date.now() > giveUpAt) throw new Error(`kube-apiserver was not ready in ${START_PATIENCE_MS / 1000} s`);
      await sleep(PAUSE_MS);
    }
  }

  try {
    const token = await writeCredentials(folder);
    const port = await freePort();
    start('etcd', programs.etcd, ETCD_FLAGS);
    await waitUntil(() => existsSync(join(folder, new URL(ETCD_URL).host)));
    start('kube-apiserver', programs.apiServer, [...API_SERVER_FLAGS, `--secure-port=${port}`]);
    // It writes the key after the certificate.
    await waitUntil(() => existsSync(join(folder, 'apiserver.key')));
    const network = openNetwork(new URL(`https://127.0.0.1:${port}`), { SSL_CERT_FILE: join(folder, 'apiserver.crt') });
    const line = network.open();
    const send: Handler = (request) =>
      line({ ...request, headers: { ...request.headers, authorization: `Bearer ${token}` } });
    const probe = { method: 'GET', url: 'https://localhost/readyz', headers: {}, body: Buffer.alloc(0) };
    await waitUntil(async () => (await send(probe).catch(() => undefined))?.status === 200);
    return {
      send,
      async stop() {
        await network.close();
        await janitor.close();
      },
    };
  } catch (error) {
    await janitor.close();
    throw error;
  }
}
