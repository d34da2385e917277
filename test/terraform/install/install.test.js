import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { createPrograms } from '../../../dist/terraform/install/programs.js';
import { PLATFORM } from '../../../dist/terraform/install/release.js';
import { makeFolder, ROOT } from '../../support/cli.js';
import { sha256, startReleaseServer, zip } from '../../support/release-server.js';

const usageError = (message) => ({ name: 'UsageError', message });

async function setUp(t) {
  const host = await startReleaseServer(t);
  const root = makeFolder(t);
  const cache = join(root, 'cache');
  const env = { TFVCR_CACHE_DIR: cache, TFVCR_RELEASES_URL: `${host.url}/` };
  const lines = [];
  return {
    host,
    root,
    cache,
    env,
    lines,
    release: host.publish('terraform', '1.2.3', { 'LICENSE.txt': 'terms', terraform: 'the binary' }),
    programs: (more) => createPrograms({ env: { ...env, ...more }, root, progress: (line) => lines.push(line) }),
    cached: () =>
      readdirSync(cache, { recursive: true, withFileTypes: true }).flatMap((e) => (e.isFile() ? e.name : [])),
  };
}

function getInAnotherProcess(env) {
  const code = `import { createPrograms } from './dist/terraform/install/programs.js';
    await createPrograms({ env: process.env, root: '.', progress: console.log }).terraform('1.2.3');`;
  return execa(process.execPath, ['--input-type=module', '-e', code], {
    cwd: ROOT,
    env,
    extendEnv: false,
    reject: false,
  });
}

/** Sends half of the archive. Resolves, once it is asked for, with the function that sends the rest. */
const holdDownload = ({ host, release: { zip, archive } }) =>
  new Promise((resolve) => {
    host.files.set(zip, (response) => {
      host.files.set(zip, archive);
      response.write(archive.subarray(0, 50), () => resolve(() => response.end(archive.subarray(50))));
    });
  });

t.test('a release is downloaded once, with progress, and then needs no network', async (t) => {
  const { host, programs, lines, cache } = await setUp(t);
  const terraform = await programs().terraform('v1.2.3');
  t.match(terraform, { version: '1.2.3', flavor: 'terraform' });
  t.equal(readFileSync(terraform.path, 'utf8'), 'the binary');
  t.equal(statSync(terraform.path).mode & 0o777, 0o755);
  t.match(lines, [/^Getting terraform 1.2.3 from the official releases/, /of .* MB/, /^Installed/]);
  t.same(readdirSync(cache), ['programs']);
  t.same(await programs().terraform('1.2.3'), terraform);
  t.equal(host.requests.length, 2);
});

t.test('providers and OpenTofu', async (t) => {
  const { host, programs } = await setUp(t);
  host.publish('terraform-provider-google-beta', '7.1.0', { 'terraform-provider-google-beta_v7.1.0_x5': 'beta' });
  t.match(await programs().provider('hashicorp/Google-Beta', '7.1.0'), {
    name: 'google-beta',
    sourceAddress: 'registry.terraform.io/hashicorp/google-beta',
    digest: sha256('beta'),
    isLocalBuild: false,
  });
  host.publish('tofu', '1.9.0', { tofu: 'tofu' });
  t.match(await programs().terraform('opentofu@1.9.0'), { version: '1.9.0', flavor: 'opentofu' });

  const archive = zip({ 'terraform-provider-random_v1.0.0': 'acme' });
  host.files.set('/acme.zip', archive);
  host.files.set(
    `/v1/providers/acme/random/1.0.0/download/${PLATFORM.replace('_', '/')}`,
    JSON.stringify({ download_url: '/acme.zip', shasum: sha256(archive) }),
  );
  t.match(await programs().provider('acme/random', '1.0.0'), {
    sourceAddress: /acme\/random$/,
    digest: sha256('acme'),
  });
});

const FAULTS = {
  'other bytes than were published': [
    (s) => s.host.files.set(s.release.zip, zip({ terraform: 'x' })),
    /has the checksum/,
  ],
  'no checksum for this platform': [(s) => s.host.files.set(s.release.sums, '<html>'), /list of checksums has no/],
  'no such version': [(s) => s.host.files.delete(s.release.sums), /no such release[\s\S]*--terraform PATH/],
  'an archive without the binary': [(s) => s.host.publish('terraform', '1.2.3', { a: '' }), /holds no terraform/],
  'a path out of the archive': [(s) => s.host.publish('terraform', '1.2.3', { '../terraform': '' }), /relative path/],
  'a host that stays down': [(s) => s.host.files.set(s.release.zip, (r) => r.writeHead(503).end()), /answer is 503/],
};
for (const [name, [inject, message]] of Object.entries(FAULTS)) {
  t.test(`${name} is explained and leaves nothing`, async (t) => {
    const scene = await setUp(t);
    inject(scene);
    await t.rejects(scene.programs().terraform('1.2.3'), usageError(message));
    t.same(readdirSync(scene.cache), []);
  });
}

t.test('a download that is cut off is tried again', async (t) => {
  const { host, release, programs, lines } = await setUp(t);
  host.files.set(release.zip, (response) => {
    host.files.set(release.zip, release.archive);
    response.write(release.archive.subarray(0, 50), () => response.destroy());
  });
  t.equal(readFileSync((await programs().terraform('1.2.3')).path, 'utf8'), 'the binary');
  t.match(lines.join('\n'), /trying again/);
});

t.test('of two runs at once, one downloads and the other waits', async (t) => {
  const scene = await setUp(t);
  const held = holdDownload(scene);
  const first = scene.programs().terraform('1.2.3');
  const finish = await held;
  const second = getInAnotherProcess(scene.env);
  await once(second.stdout, 'data');
  finish();
  await first;
  t.match(await second, { exitCode: 0, stdout: /^Waiting for another download[^\n]*$/ });
  t.equal(scene.host.requests.length, 2);
  t.same(scene.cached(), ['terraform']);
});

for (const signal of ['SIGINT', 'SIGKILL']) {
  t.test(`${signal} in a download does the next run no harm`, async (t) => {
    const scene = await setUp(t);
    const held = holdDownload(scene);
    const run = getInAnotherProcess(scene.env);
    await held;
    run.kill(signal);
    t.equal((await run).signal, signal);
    if (signal === 'SIGINT') t.same(readdirSync(scene.cache), []);
    else utimesSync(join(scene.cache, 'download.lock'), 0, 0);
    await scene.programs().terraform('1.2.3');
    t.same(readdirSync(scene.cache), ['programs']);
    t.same(scene.cached(), ['terraform']);
  });
}

t.test('proxy variables are honoured', async (t) => {
  const { host, programs } = await setUp(t);
  const proxy = await startReleaseServer(t);
  const { port } = host.server.address();
  const tunnels = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const secure = { TFVCR_RELEASES_URL: `https://127.0.0.1:${port}`, HTTPS_PROXY: proxy.url.replace('http://', '') };
  await t.rejects(programs(secure).terraform('1.2.3'), usageError(/403/));
  t.equal(tunnels[0], `127.0.0.1:${port}`);
  t.equal(host.requests.length, 0);
  await t.resolves(programs({ http_proxy: proxy.url, NO_PROXY: '127.0.0.1' }).terraform('1.2.3'));
});

t.test("a mirror's login is sent, and is in no message", async (t) => {
  const { host, programs } = await setUp(t);
  const mirror = { TFVCR_RELEASES_URL: host.url.replace('//', '//ci:hunter%402@') };
  const error = await programs(mirror)
    .terraform('9.9.9')
    .catch((error) => error);
  t.match(error.message, /no such release/);
  t.notMatch(error.message, /hunter/);
  t.equal(host.requests[0].headers.authorization, `Basic ${btoa('ci:hunter@2')}`);
});

t.test('conda-forge comes first, and the official releases where it lacks the version', async (t) => {
  const { host, root, programs, lines } = await setUp(t);
  const micromamba = `#!/bin/sh
    case "$*" in
      create*google==0.1.0) mkdir -p "$4/old/place" && printf conda > "$4/old/place/terraform-provider-google_v0.1.0";;
      create*) echo 'does not exist (perhaps a typo or a missing channel)' >&2; exit 1;;
    esac`;
  writeFileSync(join(root, 'micromamba'), micromamba, { mode: 0o755 });
  const withConda = programs({ PATH: `${root}:/usr/bin:/bin` });
  t.match(await withConda.provider('google', '0.1.0'), { digest: sha256('conda') });
  t.equal(host.requests.length, 0);
  await withConda.terraform('1.2.3');
  t.match(lines.slice(2), [/from conda-forge/, /from the official releases/]);
  await t.rejects(
    withConda.provider('google', '0.2.0'),
    usageError(/conda-forge: it has no such version\n.*404[\s\S]*--provider google=PATH/),
  );
});

t.test('a set-up that cannot download says which variable to change', async (t) => {
  const { host, root, programs } = await setUp(t);
  await t.rejects(programs({ TFVCR_RELEASES_URL: 'off' }).terraform('1.2.3'), usageError(/TFVCR_RELEASES_URL is off/));
  await t.rejects(programs({ TFVCR_RELEASES_URL: 'mirror' }).terraform('1.2.3'), usageError(/must be an http/));
  writeFileSync(join(root, 'file'), '');
  await t.rejects(programs({ TFVCR_CACHE_DIR: 'file' }).terraform('1.2.3'), usageError(/Set TFVCR_CACHE_DIR/));
  t.equal(host.requests.length, 0);
});
