// Commands that are started early, with the real terraform.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { spawnTerraform } from '../../dist/terraform/process.js';
import { Standby } from '../../dist/terraform/standby.js';
import { shellCommand } from '../../dist/text/shell.js';
import { realPrograms } from '../support/programs.js';
import { startJanitor } from '../support/warm.js';

const PLANS = [
  ['plan', '-no-color', '-lock=false'],
  ['plan', '-no-color', '-lock=false', '-refresh=false'],
];

async function run(standby, launch, janitor) {
  let wasEarly = false;
  const { stdout } = await standby.around(launch, (started) => {
    const noting = async () => {
      const taken = await started();
      wasEarly = taken !== undefined;
      return taken;
    };
    return spawnTerraform({ ...launch, signal: new AbortController().signal, graceMs: 0, janitor, started: noting });
  });
  return { wasEarly, stdout };
}

/** Runs both plans, each with a config that is written only once its process may have been started. */
async function planInTurn(t, script) {
  const { janitor, folder, env } = startJanitor(t);
  const { path } = await realPrograms.terraform();
  const binary = join(folder, 'terraform');
  writeFileSync(binary, `#!/bin/sh\n${script}\nexec ${shellCommand([path])} "$@"\n`, { mode: 0o755 });
  const standby = new Standby(folder, janitor);
  standby.expected = PLANS.map((args) => ({ args }));
  const results = [];
  for (const [index, args] of [['version'], ...PLANS].entries()) {
    await sleep(300);
    writeFileSync(join(folder, 'main.tf'), `output "a" { value = "config ${index}" }`);
    const { wasEarly, stdout } = await run(standby, { binary, args, cwd: folder, env }, janitor);
    results.push([wasEarly, /config \d/.exec(stdout)?.[0]]);
  }
  await standby.dismissInside(folder);
  return results.slice(1);
}

t.test('a process that was started early sees the files as they are at its turn', async (t) => {
  t.same(await planInTurn(t, ''), [
    [true, 'config 1'],
    [true, 'config 2'],
  ]);
});

t.test('a wrapper that would not wait is never started early', async (t) => {
  t.same(await planInTurn(t, 'unset TF_CLI_CONFIG_FILE'), [
    [false, 'config 1'],
    [false, 'config 2'],
  ]);
});

t.test('a process waits in another folder, until that folder is given up', async (t) => {
  const { janitor, folder, env } = startJanitor(t);
  const { path: binary } = await realPrograms.terraform();
  const [first, next] = [join(folder, 'first'), join(folder, 'next')];
  for (const cwd of [first, next]) mkdirSync(cwd);
  writeFileSync(join(next, 'main.tf'), 'output "a" { value = "the next config" }');
  const standby = new Standby(folder, janitor);
  async function planAfterGivingUp(givenUp) {
    standby.expected = [{ args: PLANS[0], cwd: next }];
    await run(standby, { binary, args: ['version'], cwd: first, env }, janitor);
    await standby.dismissInside(givenUp);
    const { wasEarly, stdout } = await run(standby, { binary, args: PLANS[0], cwd: next, env }, janitor);
    return [wasEarly, stdout.includes('the next config')];
  }
  t.same(await planAfterGivingUp(first), [true, true]);
  t.same(await planAfterGivingUp(next), [false, true]);
});
