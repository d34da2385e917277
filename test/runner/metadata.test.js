// Wherever a provider runs without the user's credentials, it must not find the machine's metadata server.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { shellCommand } from '../../dist/text/shell.js';
import { makeFolder, tfvcr } from '../support/cli.js';
import { realPrograms } from '../support/programs.js';
import { suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS } from '../support/upstream.js';

const random = await realPrograms.provider('random');
const folder = makeFolder(t, {
  'tfvcr.config.ts': CONFIG,
  'suites/a.suite.ts': suiteOf({ a: `[{ config: 'resource "random_id" "a" { byte_length = 2 }' }]` }),
});
const PROVIDER = './terraform-provider-random';
const log = join(folder, 'variables');

/** A new file each time, since the schema of a known one is not read again. */
const writeProvider = () =>
  writeFileSync(
    join(folder, PROVIDER),
    `#!/bin/sh
# ${randomUUID()}
echo "$GCE_METADATA_HOST $AWS_EC2_METADATA_DISABLED" >> ${shellCommand([log])}
exec ${shellCommand([random.path])}`,
    { mode: 0o755 },
  );

/** What the provider was told, a line for each time that it was started. */
async function variablesUnder(t, args) {
  writeProvider();
  rmSync(log, { force: true });
  const env = { ...CREDENTIALS, GCE_METADATA_HOST: 'localhost:1', AWS_EC2_METADATA_DISABLED: 'false' };
  t.match(await tfvcr(args, { cwd: folder, env }), { exitCode: 0 });
  return readFileSync(log, 'utf8');
}

const run = (...flags) => ['run', '--provider', `random=${PROVIDER}`, ...flags];

for (const args of [
  run('--mode', 'record', '--upstream', 'emulator'),
  run('--cold', '--route', 'endpoints'),
  ['report', '--old-provider', PROVIDER, '--new-provider', PROVIDER],
]) {
  t.test(`the metadata server is on loopback, or off, in ${args.join(' ')}`, async (t) => {
    t.match(await variablesUnder(t, args), /^(127\.0\.0\.1:\d+\S* true\n)+$/);
  });
}

t.test("against the cloud the user's own settings hold, since the machine may be their credentials", async (t) => {
  const [forSchema, forTest] = (await variablesUnder(t, run('--mode', 'live'))).trim().split('\n').sort();
  t.match(forSchema, /^127\.0\.0\.1:\d+\S* true$/);
  t.equal(forTest, 'localhost:1 false');
});
