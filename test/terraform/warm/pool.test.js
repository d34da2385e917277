// The pool, with the real `random` provider.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { ProviderPool } from '../../../dist/terraform/warm/pool.js';
import { callWith, connectTo } from '../../support/grpc.js';
import { realPrograms } from '../../support/programs.js';
import { isRunning, startJanitor } from '../../support/warm.js';

const random = await realPrograms.provider('random');
const startsAfresh = () => true;

const runs = ({ attachment }) => isRunning(attachment.Pid);

function newPool(t) {
  const { janitor, folder, env } = startJanitor(t);
  const pool = new ProviderPool(folder, janitor);
  t.teardown(() => pool.stopAll());
  const get = ({ program = random, variables, cwd } = {}) => pool.get(program, { ...env, ...variables }, cwd);
  const makeFolder = (name) => {
    mkdirSync(join(folder, name), { recursive: true });
    return join(folder, name);
  };
  return { pool, folder, get, makeFolder };
}

async function typesShownBy(t, { attachment }) {
  const { body } = await callWith(connectTo(t, attachment.Addr.String), '/tfplugin5.Provider/GetSchema');
  return ['random_pet', 'random_shuffle'].filter((type) => body.includes(type));
}

t.test('one process serves every command of a test, and is started again after a crash', async (t) => {
  const { get } = newPool(t);
  const other = await get({ variables: { PROJECT: 'other' } });
  const [first, atTheSameTime] = await Promise.all([get(), get()]);
  t.ok(atTheSameTime === first && (await get()) === first);
  t.strictSame(await typesShownBy(t, first), ['random_pet', 'random_shuffle']);

  process.kill(first.attachment.Pid, 'SIGKILL');
  await first.ended;
  const [second, alsoSecond] = await Promise.all([get(), get()]);
  t.ok(second !== first && second === alsoSecond && runs(second));
  second.relay.showOnly(new Set(['random_pet']));
  t.strictSame(await typesShownBy(t, second), ['random_pet']);
  t.ok(runs(other), 'the crash of one provider does not stop another');
});

t.test('other variables, another folder, binary or address get a process of their own', async (t) => {
  const { pool, folder, get, makeFolder } = newPool(t);
  const path = join(folder, 'other-build');
  symlinkSync(random.path, path);
  const providers = await Promise.all([
    get(),
    get({ variables: { PROJECT: 'other' } }),
    get({ cwd: makeFolder('other') }),
    get({ program: { ...random, path } }),
    get({ program: { ...random, sourceAddress: 'registry.terraform.io/acme/random' } }),
  ]);
  t.equal(new Set(providers.map(({ attachment }) => attachment.Pid)).size, 5);
  await pool.stopAll();
  t.strictSame(providers.filter(runs), []);
});

t.test('between tests, only a provider that was used and that starts afresh stays', async (t) => {
  const { pool, get } = newPool(t);
  const providers = await Promise.all([
    get(),
    get({ variables: { USED: 'once' } }),
    get({ program: { ...random, name: 'stateful', sourceAddress: 'registry.terraform.io/acme/stateful' } }),
  ]);
  await pool.tidy((name) => name === 'random');
  t.strictSame(providers.map(runs), [true, true, false]);
  t.ok((await get()) === providers[0]);
  await pool.tidy(startsAfresh);
  t.strictSame(providers.map(runs), [true, false, false]);
  await pool.tidy(() => false);
  t.ok(runs(await get()), 'a stopped provider is replaced');
});

t.test('a provider is replaced after 100 tests', async (t) => {
  const { pool, get } = newPool(t);
  const served = [];
  for (let count = 0; count < 101; count++) {
    await get();
    served.push(await get());
    await pool.tidy(startsAfresh);
    if (served.at(-1) !== served[0]) break;
  }
  t.equal(served.lastIndexOf(served[0]), 99);
  t.strictSame([served[0], served.at(-1)].map(runs), [false, true]);
});

t.test("removing a test's folder stops only the providers that work inside it", async (t) => {
  const { pool, get, makeFolder } = newPool(t);
  const providers = await Promise.all(['1', '1/module', '10', '.'].map((name) => get({ cwd: makeFolder(name) })));
  await pool.stopInside(makeFolder('1'));
  t.strictSame(providers.map(runs), [false, false, true, true]);
});

t.test('a provider that cannot be attached to is tried once, and then left to Terraform', async (t) => {
  const { pool, folder, get } = newPool(t);
  const program = { ...random, path: join(folder, 'provider') };
  writeFileSync(program.path, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  t.equal(await get({ program }), undefined);
  writeFileSync(program.path, `#!/bin/sh\nexec '${random.path}'\n`);
  t.equal(await get({ program }), undefined);
  await pool.stopAll();
  t.ok(runs(await get({ program })), 'until the pool is emptied');
});
