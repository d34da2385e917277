// A bug in tfvcr is planted by a module that Node loads first. No cluster may be left because of it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import t from 'tap';
import { CLI, makeFolder, PLAIN_NODE, ROOT } from '../support/cli.js';
import { suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, startUpstream } from '../support/upstream.js';

const moduleAt = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', path)));

/** The quick test ends, and `bug` strikes, while the other one has a cluster. */
async function runWith(t, bug) {
  const upstream = await startUpstream(t);
  const waitForCluster =
    'provisioner "local-exec" { command = "until [ -e \' + process.cwd().replaceAll(" ", "?") + \'/made ]; do sleep 0.1; done" }';
  const markMade =
    'provisioner "local-exec" { command = "cd \' + process.cwd().replaceAll(" ", "?") + \' && touch made && sleep 2" }';
  const folder = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'suites/a.suite.ts': suiteOf({
      quick: `[{ config: 'resource "terraform_data" "d" {\\n${waitForCluster}\\n}' }]`,
      slow: `[{ config: cluster(c, 'a', '${markMade}') }]`,
    }),
    'bug.mjs': `import { ProviderPool } from ${moduleAt('terraform/warm/pool.js')};
      import { Terraform } from ${moduleAt('terraform/terraform.js')};
      const strike = () => null.planted;
      ${bug}`,
  });
  const args = ['--import', './bug.mjs', CLI, 'run', ...upstream.flags('live'), '--concurrency', '2'];
  const run = await execa('env', [...PLAIN_NODE, ...args], { cwd: folder, env: CREDENTIALS, reject: false, all: true });
  t.ok(upstream.requests.some(({ method }) => method === 'POST'));
  t.same(await upstream.clusterNames(), []);
  t.match(run.all, /this is a bug in tfvcr itself.*TypeError.*planted.*strike .*bug.mjs/s);
  return run;
}

t.test('a bug in a step fails its test as a crash, with the stack', async (t) => {
  const run = await runWith(t, 'Terraform.prototype.plan = strike;');
  t.match(run, { exitCode: 1, stdout: /FAIL container\/slow \(crash/ });
});

t.test('a worker that throws lets the others finish', async (t) => {
  const run = await runWith(t, 'ProviderPool.prototype.tidy = strike;');
  t.match(run, { exitCode: 2, stdout: /PASS container\/slow/ });
});

t.test('a bug in a callback stops the tests, and lets them destroy', async (t) => {
  const run = await runWith(t, 'ProviderPool.prototype.tidy = async () => { setImmediate(strike); };');
  t.equal(run.exitCode, 1);
});
