import { once } from 'node:events';
import t from 'tap';
import { tfvcr } from '../support/cli.js';
import { ZONE } from '../support/google-emulator.js';

t.test('prints its address, heeds its switches, and stops cleanly', async (t) => {
  const emulator = tfvcr(['emulator', '--operation-polls', '2', '--no-gpu-quota', '--no-allowlisted']);
  t.teardown(() => emulator.kill());
  const url = String(await once(emulator.stdout, 'data')).trim();
  t.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
  const call = async (path, options) => (await fetch(`${url}/v1beta1/${ZONE}/${path}`, options)).json();
  const create = (nodeConfig) =>
    call('clusters', {
      method: 'POST',
      body: JSON.stringify({ cluster: { name: 'c', initialNodeCount: 1, nodeConfig } }),
    });

  t.match((await create({ machineType: 'g2-standard-4' })).error.message, 'quota');
  t.match((await create({ hostMaintenancePolicy: {} })).error.message, 'allowlisted');
  const { name } = await create({});
  for (const status of ['RUNNING', 'DONE']) t.equal((await call(`operations/${name}`)).status, status);

  t.match(await tfvcr(['emulator', '--port', new URL(url).port]), { exitCode: 2, stderr: 'cannot listen on port' });
  emulator.kill('SIGINT');
  t.equal((await emulator).exitCode, 0);
});

t.test('with --rough it issues tokens', async (t) => {
  const emulator = tfvcr(['emulator', '--rough', 'any text']);
  t.teardown(() => emulator.kill());
  const url = String(await once(emulator.stdout, 'data')).trim();
  const response = await fetch(`${url}/token`, { method: 'POST' });
  t.match(await response.json(), { token_type: 'Bearer', expires_in: Number });
  emulator.kill('SIGINT');
  await emulator;
});

t.test('a flag out of range is wrong usage', async (t) => {
  t.match(await tfvcr(['emulator', '--operation-polls', '0']), { exitCode: 2, stderr: 'whole number from 1' });
});
