import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { childEnvironment } from '../../dist/terraform/environment.js';
import { writeCliConfig } from '../../dist/terraform/mirror.js';
import { readProviderSchema } from '../../dist/terraform/schema.js';
import { makeFolder, writeFiles } from '../support/cli.js';
import { realPrograms } from '../support/programs.js';
import { startReleaseServer } from '../support/release-server.js';

const random = await realPrograms.provider('random');
const WITH_HOSTS = `terraform {
  required_providers {
    a = { source = "registry.terraform.io/hashicorp/random" }
    b = { source = "registry.opentofu.org/hashicorp/random" }
  }
}
`;

for (const choice of [undefined, 'opentofu']) {
  const terraform = await realPrograms.terraform(choice);

  t.test(`${terraform.flavor} installs from the mirror alone`, async (t) => {
    // Too long for a socket's path, and with characters that mean something in HCL and in a shell.
    const home = join(makeFolder(t), `it's "\${a}" é ${'long'.repeat(20)}`);
    mkdirSync(home);
    const proxy = await startReleaseServer(t);
    proxy.server.on('connect', (request, socket) => t.fail(`connected to ${request.url}`) || socket.destroy());
    const extra = { TF_CLI_CONFIG_FILE: await writeCliConfig(home, [random, random]), HTTPS_PROXY: proxy.url };
    const env = childEnvironment(process.env, home, extra);
    const run = (config, ...args) => {
      writeFiles(home, { 'work/main.tf': `${config}resource "random_pet" "a" {}\n` });
      return execa(terraform.path, [...args, '-no-color'], {
        cwd: join(home, 'work'),
        env,
        extendEnv: false,
        reject: false,
      });
    };
    t.match(await run(WITH_HOSTS, 'init'), { exitCode: 0, stdout: `hashicorp/random v${random.version}` });
    t.match(await run('', 'plan'), { exitCode: 0, stdout: /1 to add/ });
    t.match(await run('resource "null_resource" "a" {}\n', 'init'), { exitCode: 1, stderr: /hashicorp\/null/ });
  });
}

t.test("a child gets none of the user's settings or credentials", async (t) => {
  const user = {
    PATH: '/bin',
    HOME: '/me',
    TF_VAR_a: '1',
    TF_CLI_ARGS: '-x',
    GOOGLE_CREDENTIALS: 'k',
    HTTPS_PROXY: 'p',
  };
  const env = childEnvironment(user, '/run', { TF_INPUT: undefined, TMP: '/mine' });
  t.has(env, { PATH: '/bin', HOME: '/run', TMPDIR: '/run', TMP: '/mine', CHECKPOINT_DISABLE: '1' });
  t.same(
    Object.keys(user).filter((name) => name in env),
    ['PATH', 'HOME'],
  );
  t.notOk('TF_INPUT' in env);
});

t.test('a schema is read once for each binary', async (t) => {
  const cacheFolder = makeFolder(t, { fake: '#!/bin/sh\necho hello' });
  const terraform = await realPrograms.terraform();
  const text = await readProviderSchema({ cacheFolder }, terraform, random, process.env);
  t.ok(JSON.parse(text).provider_schemas[random.sourceAddress].resource_schemas.random_pet);
  t.equal(await readProviderSchema({ cacheFolder }, { ...terraform, path: 'absent' }, random, {}), text);

  const fake = { ...random, path: join(cacheFolder, 'fake'), digest: 'other' };
  chmodSync(fake.path, 0o755);
  await t.rejects(readProviderSchema({ cacheFolder }, terraform, fake, process.env), {
    name: 'UsageError',
    message: /Could not read the schema of .*fake/,
  });
  t.equal(readdirSync(join(cacheFolder, 'schemas')).length, 1);
});
