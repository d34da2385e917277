// One cassette, and every way of running the provider.
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { shellCommand } from '../../dist/text/shell.js';
import { makeFolder, ROOT, runTests, tfvcr, writeFiles } from '../support/cli.js';
import { realPrograms } from '../support/programs.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, startUpstream } from '../support/upstream.js';

const folder = makeFolder(t, { '.gitignore': 'mine' });
const SUITE = join(folder, 'suites/node-pool.suite.ts');

t.test('init leaves a project and overwrites nothing', async (t) => {
  t.match((await tfvcr(['init'], { cwd: folder })).stdout, /created +cassettes\/container\/NodePool_example.har/);
  t.notMatch((await tfvcr(['init'], { cwd: folder })).stdout, /created/);
  t.equal(readFileSync(join(folder, '.gitignore'), 'utf8'), 'mine');
  t.match(
    (await tfvcr(['list'], { cwd: folder })).stdout,
    /^container\/NodePool_example +emulator cassette\n\n1 test: 1 would run$/,
  );
});

t.test('it replays cold, with OpenTofu, and by endpoint overrides', async (t) => {
  const tofu = await realPrograms.terraform('opentofu');
  for (const flags of [
    ['--cold', '--route', 'endpoints'],
    ['--terraform', tofu.path],
  ]) {
    passes(t, (await runTests(folder, flags)).tests.NodePool_example);
  }
});

t.test('a cassette of each released format replays', async (t) => {
  const project = makeFolder(t);
  cpSync(folder, project, { recursive: true });
  for (const format of [1, 2]) {
    cpSync(join(ROOT, `test/cassette/format-${format}.har`), join(project, 'cassettes/container/NodePool_example.har'));
    passes(t, (await runTests(project)).tests.NodePool_example);
  }
});

t.test('the endpoint route records, and refuses a host that it has no override for', async (t) => {
  const upstream = await startUpstream(t);
  const suite = suiteOf({
    a: "[{ config: cluster(c, 'a') }]",
    dns: `[{ config: 'data "google_dns_managed_zone" "z" { name = "z" }' }]`,
  });
  const project = makeFolder(t, { 'tfvcr.config.ts': CONFIG, 'suites/a.suite.ts': suite });
  const { tests } = await runTests(
    project,
    [...upstream.flags('record'), '--route', 'endpoints', '--concurrency', '1'],
    CREDENTIALS,
  );
  passes(t, tests.a);
  t.notMatch(readFileSync(join(project, tests.a.cassette.path), 'utf8'), '127.0.0.1');
  failsWith(t, tests.dns, 'refused', /dns.googleapis.com, for which the endpoint route has no override/);
});

t.test('a manual-only test replays unasked only from a cassette of the cloud', async (t) => {
  const project = makeFolder(t);
  cpSync(folder, project, { recursive: true });
  writeFiles(project, {
    'suites/node-pool.suite.ts': readFileSync(SUITE, 'utf8').replace('steps:', "requires: ['gpu', 'tpu'], steps:"),
  });
  const listed = async (...flags) => (await tfvcr(['list', ...flags], { cwd: project })).stdout;
  t.match(await listed('--allow', 'gpu'), /skipped: manual-only: requires gpu, tpu/);
  t.notMatch(await listed('--allow', 'GPU, tpu'), /skipped/);
  const cassette = join(project, 'cassettes/container/NodePool_example.har');
  writeFileSync(cassette, readFileSync(cassette, 'utf8').replace('"source": "emulator"', '"source": "cloud"'));
  t.notMatch(await listed(), /skipped/);
  t.match(await listed('--mode', 'record'), /skipped/);
});

t.test('a provider that crashes fails only its own test, and one that cannot be attached to runs cold', async (t) => {
  const { path } = await realPrograms.provider('random');
  const steps = `[{ config: 'resource "random_id" "a" { byte_length = 2 }', expect: { 'random_id.a': { hex: /^\\w{4}$/ } } }]`;
  const project = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      crashing: `[{ config: 'resource "random_id" "a" {\\nbyte_length = 2\\nprovisioner "local-exec" { command = "kill -ABRT $(cat $HOME/pid); sleep 1" }\\n}', expectError: /./ }]`,
      next: steps,
    }),
    'terraform-provider-random': `#!/bin/sh\necho $$ > "$HOME/pid"\nexec ${shellCommand([path])}\n`,
    // Terraform itself always offers a certificate.
    'cold/terraform-provider-random': `#!/bin/sh\n[ -n "$PLUGIN_CLIENT_CERT" ] && exec ${shellCommand([path])}\n`,
  });
  for (const binary of ['', 'cold']) chmodSync(join(project, binary, 'terraform-provider-random'), 0o755);
  const flags = ['--mode', 'live', '--upstream', 'emulator', '--concurrency', '1', '--provider'];
  const { tests } = await runTests(project, [...flags, 'random=./terraform-provider-random']);
  failsWith(t, tests.crashing, 'crash', /SIGABRT[\s\S]*goroutine/);
  passes(t, tests.next);
  passes(t, (await runTests(project, [...flags, 'random=cold', '--grep', 'next'])).tests.next);
});

t.test('a provider serves test after test, and is stopped once a test does without it', async (t) => {
  const { path } = await realPrograms.provider('random');
  const uses = `[{ config: 'resource "random_id" "a" { byte_length = 2 }' }]`;
  const doesWithout = `[{ config: 'resource "terraform_data" "d" {}' }]`;
  const project = makeFolder(t, { 'suites/a.suite.ts': suiteOf({ a: uses, b: uses, c: doesWithout, d: uses }) });
  const starts = join(project, 'starts');
  writeFileSync(
    join(project, 'terraform-provider-random'),
    `#!/bin/sh\necho started >> ${shellCommand([starts])}\nexec ${shellCommand([path])}\n`,
    { mode: 0o755 },
  );
  const flags = ['--mode', 'live', '--upstream', 'emulator', '--concurrency', '1', '--provider', 'random=.'];
  t.match(await tfvcr(['run', ...flags], { cwd: project }), { exitCode: 0 });
  t.equal(readFileSync(starts, 'utf8'), 'started\n'.repeat(3), 'once for its schema, once for a and b, and once for d');
});

t.test('a module runs as it is, and random and time give their recorded values', async (t) => {
  const files = {
    'modules/root/main.tf': `\uFEFFterraform {\r\n backend "gcs" { bucket = "production" }\r\n required_providers { google = { version = "~> 7.0" } }\r\n}
      variable "name" {}
      resource "random_string" "twin" {\n count = 3\n length = 6\n special = false\n}
      resource "random_password" "secret" { length = 20 }
      resource "time_static" "now" {}
      module "child" {
        source = "../child"
        name   = var.name
        text   = join(" ", concat(random_string.twin[*].result, [time_static.now.rfc3339, random_password.secret.result]))
      }`,
    'modules/child/main.tf': `variable "name" {}\nvariable "text" {}
      resource "google_container_cluster" "main" {
        name = var.name\n description = var.text\n initial_node_count = 1\n deletion_protection = false
      }`,
    'suites/data.txt': 'beside the suite',
    'suites/a.suite.ts': suiteOf({
      module:
        "[{ directory: '../modules/root', variables: { name: c.uniqueName('a') }, expectActions: { 'random_string.twin[0]': 'create' } }]",
      files: `[{ config: 'data "local_file" "a" { filename = "./data.txt" }', expect: { 'data.local_file.a': { content: 'beside the suite' } } }]`,
      constraint: `[{ config: 'terraform {\\nrequired_providers { google = { version = "~> 5.0" } }\\n}', expectError: /no available releases match/ }]`,
    }),
  };
  const project = makeFolder(t, files);
  const { tests } = await runTests(project, ['--mode', 'record', '--upstream', 'emulator', '--concurrency', '1']);
  passes(t, tests.module);
  passes(t, tests.files);
  passes(t, tests.constraint);
  t.match(
    readFileSync(join(project, tests.module.cassette.path), 'utf8'),
    /"description": "(\w{6} ){3}\S+Z tfvcr-redacted-result"/,
  );
  t.same(readdirSync(join(project, 'modules/root')), ['main.tf']);
});
