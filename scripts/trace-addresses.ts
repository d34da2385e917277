// Runs tfvcr's commands under strace, in a network namespace that has only loopback, and fails if any process tries
// another address or asks DNS. It needs Linux, strace, unshare and ip, and the programs in tfvcr's cache: run `npm test` first.
// Usage: npx jiti scripts/trace-addresses.ts [COMMAND…]    A command of your own is traced in place of tfvcr's.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { createPrograms } from '../harness/terraform/install/programs.ts';
import { CLI, inScratchFolder, RECORD_FROM_EMULATOR, ROOT } from './tfvcr.ts';

const IN_NAMESPACE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const STRACE = ['strace', '--follow-forks', '--seccomp-bpf', '--trace=connect,sendto,sendmsg,sendmmsg', '--output'];
const SOCKET_ADDRESS = /sin6?_port=htons\((\d+)\)[^"}]*"([^"]+)"/g;
const DNS_PORT = '53';

const isLoopback = (host: string): boolean => host === '::1' || /^(::ffff:)?127\./.test(host);

async function trace(label: string, command: string[], cwd: string, log: string): Promise<void> {
  await execa('unshare', [...IN_NAMESPACE, ...STRACE, log, ...command], { cwd });
  const tried = [...readFileSync(log, 'utf8').matchAll(SOCKET_ADDRESS)].map(([, port, host = '']) => ({ host, port }));
  const foreign = tried.filter(({ host, port }) => !isLoopback(host) || port === DNS_PORT);
  const addresses = [...new Set(foreign.map(({ host, port }) => `${host}:${port}`))];
  console.log(`${label}: ${tried.length - foreign.length} to loopback; elsewhere: ${addresses.join(', ') || 'none'}`);
  if (foreign.length > 0) process.exitCode = 1;
}

async function traceOwnCommands(folder: string, log: string): Promise<void> {
  for (const name of ['suites', 'cassettes', 'examples'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  const traceTfvcr = (args: string[], cwd = folder): Promise<void> =>
    trace(`tfvcr ${args.join(' ')}`, [process.execPath, CLI, ...args], cwd, log);

  const oneTest = ['run', '--grep', '^NodePool_cgroupMode$'];
  await traceTfvcr(oneTest);
  await traceTfvcr([...oneTest, '--cold']);
  await traceTfvcr([...oneTest, '--route', 'endpoints']);
  await traceTfvcr([...oneTest, ...RECORD_FROM_EMULATOR]);
  await traceTfvcr(['run', '--grep', '^MaintenanceWindow_frequencies$']);
  await traceTfvcr(['exec', '--cassette', 'workers', '--', 'terraform', 'test'], join(folder, 'examples/gke-module'));

  // The cache has the schema of a release, so only an empty cache makes `report` start the provider.
  const programs = createPrograms({ env: process.env, root: ROOT, progress: console.error });
  const [terraform, google] = [await programs.terraform(), await programs.provider('google')];
  mkdirSync(join(folder, 'bin'));
  symlinkSync(terraform.path, join(folder, 'bin/terraform'));
  symlinkSync(google.path, join(folder, 'bin/terraform-provider-google'));
  process.env.TFVCR_CACHE_DIR = join(folder, 'cache');
  const providers = [
    '--old-provider',
    'bin/terraform-provider-google',
    '--new-provider',
    'bin/terraform-provider-google',
  ];
  await traceTfvcr(['report', ...providers, '--terraform', 'bin/terraform']);
}

const ownCommand = process.argv.slice(2);
await inScratchFolder((folder) => {
  const log = join(folder, 'strace.log');
  return ownCommand.length > 0 ? trace(ownCommand.join(' '), ownCommand, '.', log) : traceOwnCommands(folder, log);
});
