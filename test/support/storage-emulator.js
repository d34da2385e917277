// Runs PyPI's gcp-storage-emulator on loopback. It is installed into .cache/ on first use.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ROOT } from './cli.js';

const VERSION = '2026.7.19';
const FOLDER = join(ROOT, '.cache/tools', `gcp-storage-emulator-${VERSION}`);
const START_SECONDS = 60;

export const BUCKET = 'acme-cassettes';

/** Throws on a machine without python3 and pip. */
export async function installStorageEmulator() {
  if (existsSync(FOLDER)) return;
  mkdirSync(dirname(FOLDER), { recursive: true });
  const draft = mkdtempSync(`${FOLDER}-`);
  try {
    await execa('python3', ['-m', 'pip', 'install', '--quiet', '--target', draft, `gcp-storage-emulator==${VERSION}`]);
    // Another test file may have installed it meanwhile.
    if (!existsSync(FOLDER)) renameSync(draft, FOLDER);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** A loopback port on which nothing listens. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function waitFor(url) {
  for (let tenths = 0; tenths < START_SECONDS * 10; tenths++) {
    const answer = await fetch(url).catch(() => undefined);
    if (answer?.ok) return;
    await sleep(100);
  }
  throw new Error(`the storage emulator did not start at ${url}`);
}

/** It has one empty bucket, and lasts as long as the test. Its methods reach it directly, as another tool would. */
export async function startStorageEmulator(t) {
  await installStorageEmulator();
  const port = await freePort();
  const flags = ['--host', '127.0.0.1', '--port', String(port), '--in-memory', '--quiet', '--default-bucket', BUCKET];
  const child = execa('python3', ['-m', 'gcp_storage_emulator', 'start', ...flags], {
    env: { PYTHONPATH: FOLDER },
    reject: false,
  });
  t.teardown(() => child.kill());
  const url = `http://127.0.0.1:${port}`;
  await waitFor(url);

  const objects = `${url}/storage/v1/b/${BUCKET}/o`;
  const list = async (prefix) => (await (await fetch(`${objects}?${new URLSearchParams({ prefix })}`)).json()).items;
  return {
    url,
    names: async (prefix) => (await list(prefix)).map(({ name }) => name.slice(prefix.length)),
    generationOf: async (name) => (await list(name)).find((it) => it.name === name)?.generation ?? '0',
    read: async (name) => (await fetch(`${objects}/${encodeURIComponent(name)}?alt=media`)).text(),
    async write(name, body) {
      const query = new URLSearchParams({ uploadType: 'media', name });
      const headers = { 'content-type': 'application/octet-stream' };
      await fetch(`${url}/upload/storage/v1/b/${BUCKET}/o?${query}`, { method: 'POST', headers, body });
    },
  };
}
