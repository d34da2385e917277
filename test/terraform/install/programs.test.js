import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { createPrograms } from '../../../dist/terraform/install/programs.js';
import { makeFolder } from '../../support/cli.js';
import { sha256 } from '../../support/release-server.js';

function setUp(t, binaries) {
  const root = makeFolder(t, binaries);
  for (const path of Object.keys(binaries)) chmodSync(join(root, path), 0o755);
  const env = { HOME: root, PATH: join(root, 'bin'), TFVCR_RELEASES_URL: 'off' };
  return { root, programs: (more) => createPrograms({ env: { ...env, ...more }, root, progress: t.fail }) };
}

t.test('a build is found by its path or its folder, and claims a version', async (t) => {
  const { root, programs } = setUp(t, {
    'go/bin/terraform-provider-google': 'ga',
    'go/bin/terraform-provider-google-beta': 'beta',
    'terraform-provider-google_v6.1.0_x5': 'old',
    'my build': 'other',
  });
  const { provider } = programs();
  t.strictSame(await provider('google', '~/go/bin'), {
    name: 'google',
    sourceAddress: 'registry.terraform.io/hashicorp/google',
    version: '7.33.0',
    path: join(root, 'go/bin/terraform-provider-google'),
    digest: sha256('ga'),
    isLocalBuild: true,
  });
  t.match(await provider('google-beta', 'go/bin'), { version: '7.33.0', digest: sha256('beta') });
  t.match(await provider('google', '.'), { version: '6.1.0' });
  t.match(await provider('acme/thing', 'my build'), {
    version: '0.0.1',
    sourceAddress: 'registry.terraform.io/acme/thing',
  });
  t.equal(provider('google', '.'), provider('google', '.'));
});

t.test('a rebuilt binary has a new digest', async (t) => {
  const { root, programs } = setUp(t, { build: 'one' });
  await programs().provider('google', 'build');
  writeFileSync(join(root, 'build'), 'three');
  t.match(await programs().provider('google', 'build'), { digest: sha256('three') });
});

t.test('a terraform binary is asked what it is once', async (t) => {
  const { root, programs } = setUp(t, { 'bin/tofu': '#!/bin/sh\necho x >> "$0.calls"\necho OpenTofu v1.8.2' });
  for (const choice of ['bin/tofu', './bin', 'tofu']) {
    t.same(await programs().terraform(choice), { path: join(root, 'bin/tofu'), version: '1.8.2', flavor: 'opentofu' });
  }
  t.equal(readFileSync(join(root, 'bin/tofu.calls'), 'utf8'), 'x\n');
});

t.test('a cache that cannot be written does not stop a run with binaries of its own', async (t) => {
  const { programs } = setUp(t, { build: 'one' });
  t.match(await programs({ TFVCR_CACHE_DIR: 'build' }).provider('google', 'build'), { digest: sha256('one') });
});

t.test('a wrong choice says what to do', async (t) => {
  const { root, programs } = setUp(t, {
    'two/terraform-provider-google_v1.0.0': '',
    'two/terraform-provider-google_v2.0.0': '',
    'hello.sh': '#!/bin/sh\necho hello',
    'a.zip': '',
  });
  writeFileSync(join(root, 'plain'), '');
  const { provider, terraform } = programs();
  const cases = [
    [() => provider('google', '~> 7.0'), /neither an exact version/],
    [() => provider('google', '7.33'), /neither an exact version/],
    [() => provider('google', 'two'), /Give the path of one/],
    [() => provider('azurerm', 'two'), /holds no terraform-provider-azurerm/],
    [() => provider('google', 'plain'), /chmod \+x '/],
    [() => provider('google', 'a.zip'), /Unpack it/],
    [() => provider('google-beta'), /--provider google-beta=VERSION/],
    [() => provider('constructor'), /no default version/],
    [() => provider('acme/google'), /no default version/],
    [() => provider('../google', '1.0.0'), /is not a provider/],
    [() => terraform('hello.sh'), /is not Terraform or OpenTofu.*hello/],
  ];
  for (const [get, message] of cases) await t.rejects(get, { name: 'UsageError', message }, String(message));
});
