// Tests that look as if they checked something, with the real terraform. None of them may be green.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, runTests, tfvcr } from '../support/cli.js';
import { commit, makeRepository } from '../support/review.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, editJson, startUpstream } from '../support/upstream.js';

const LIVE = ['--mode', 'live', '--upstream', 'emulator'];
const D = 'terraform_data.d';
const data = (body) => `resource "terraform_data" "d" {\n${body}\n}\n`;
const steps = (...list) => JSON.stringify(list);
const checkBlock = (body) => `check "c" {\n${body}\n}\n`;
const assertion = (condition) => `assert {\ncondition = ${condition}\nerror_message = "It is off."\n}`;
const network = (body = '') => `resource "google_compute_network" "n" {\nname = "tf-test-n"\n${body}\n}`;

t.test('a check that cannot fail, or is never reached, fails its step', async (t) => {
  const noOp = (address) => ({ expectActions: { [address]: 'no-op' } });
  const holds = data('input = 1') + checkBlock(assertion(`${D}.output == 1`));
  const failingRead = 'data "terraform_remote_state" "s" {\nbackend = "local"\nconfig = { path = "absent" }\n}\n';
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      emptyConfig: steps({ config: '# Nothing yet\nlocals {}' }),
      emptiedConfig: steps({ config: holds }, { config: '' }),
      checkBlock: steps({ config: data('input = 2') + checkBlock(assertion(`${D}.output == 1`)) }),
      checkBlockInPlan: steps(
        { config: data('input = 2') },
        { config: holds.replace('input = 1', 'input = 2'), planOnly: true },
      ),
      checkBlockUnread: steps({
        config: checkBlock(failingRead + assertion('data.terraform_remote_state.s.outputs != null')),
      }),
      dotIndex: steps(
        { config: data('count = 1') },
        { config: data('count = 1\ntriggers_replace = 2'), ...noOp(`${D}.0`) },
      ),
      output: steps(
        { config: 'output "o" { value = 1 }' },
        { config: 'output "o" { value = 2 }', ...noOp('output.o') },
      ),
      unplanned: `[{ config: ${JSON.stringify(data('typo = 1'))}, expectError: /typo/, forbidActions: ['create'] }]`,
      unusedProvider: steps({ config: data(''), providers: { gogle: '7.26.0' } }),
      bigInteger: steps({ config: data('input = 9007199254740993'), expect: { [D]: { input: '9007199254740992' } } }),
      inEmptyBlock: steps({ config: network(), expect: { 'google_compute_network.n': { 'params.0.typo': null } } }),
      noWrite: steps({ config: network(), expectRequests: [] }),
    }),
  });
  const { tests } = await runTests(folder, LIVE);
  failsWith(t, tests.emptyConfig, 'check', /nothing was tested/);
  passes(t, tests.emptiedConfig);
  failsWith(t, tests.checkBlock, 'check', /check.c: It is off/);
  failsWith(t, tests.checkBlockInPlan, 'check', /^step 2/, /check.c: It is off/);
  failsWith(t, tests.checkBlockUnread, 'check', /a check block does not hold/);
  failsWith(t, tests.dotIndex, 'check', /expected no-op, but the plan says replace/);
  failsWith(t, tests.output, 'check', /output.o: expected no-op, but the plan says update/);
  failsWith(t, tests.unplanned, 'check', /the checks of the plan could not be carried out/);
  failsWith(t, tests.unusedProvider, 'check', /"gogle"/);
  failsWith(t, tests.bigInteger, 'check', /got "9007199254740993"/);
  failsWith(t, tests.inEmptyBlock, 'check', /there is no attribute typo/);
  failsWith(t, tests.noWrite, 'check', /expected no write, but the step sent POST/);
});

t.test('a wrong state after an apply fails, though a refresh would mend it', async (t) => {
  let isFirstRead = true;
  const upstream = await startUpstream(t, async (request, emulator) => {
    const response = await emulator(request);
    if (!isFirstRead || !response.body.includes('"wanted"')) return response;
    isFirstRead = false;
    return editJson(response, (json) => Object.assign(json, { description: 'stale' }));
  });
  const suite = suiteOf({ a: steps({ config: network('description = "wanted"') }) });
  const folder = makeFolder(t, { 'tfvcr.config.ts': CONFIG, 'suites/a.suite.ts': suite });
  const { tests } = await runTests(folder, upstream.flags('live'), CREDENTIALS);
  failsWith(t, tests.a, 'check', /before any refresh/, /description: "stale" -> "wanted"/);
});

t.test('a run in which nothing ran fails, unless its tests are left to people', async (t) => {
  const folder = makeFolder(t, {
    'suites/a.suite.ts': suiteOf({
      gpu: { requires: ['gpu'], steps: steps({ config: data('') }) },
      noProvider: steps({ config: 'resource "acme_pool" "p" {}' }),
      aks: steps({ config: 'resource "azurerm_resource_group" "g" {}' }),
    }),
  });
  const flags = ['--route', 'endpoints', '--upstream', 'emulator', '--allow', 'gpus'];
  const { exitCode, stderr, tests } = await runTests(folder, flags);
  t.equal(exitCode, 1);
  t.match(stderr, /--allow gpus: none of the selected tests needs that. They need gpu.*No test ran/s);
  t.match(tests.gpu.command, '--mode record --upstream emulator --allow gpu');
  t.equal(tests.aks.command, undefined, 'no flag would make it run');
  t.match(await runTests(folder, ['--grep', 'gpu']), { exitCode: 0 });
});

t.test('a stand-in replaces a cassette from the cloud only when told to, and never passes presubmit', async (t) => {
  // With no request, a recording for the cloud needs no cloud.
  const suite = suiteOf({
    a: `[{ config: changed ? ${JSON.stringify(network())} : ${JSON.stringify(data(''))} }]`,
  });
  const folder = makeRepository(t, { 'tfvcr.config.ts': CONFIG, 'suites/a.suite.ts': suite });
  const cassette = join(folder, 'cassettes/container/a.har');
  passes(t, (await runTests(folder, ['--mode', 'record'], CREDENTIALS)).tests.a);
  const ofCloud = readFileSync(cassette, 'utf8');
  commit(folder);
  const env = { CHANGED: '1', GITHUB_STEP_SUMMARY: '', GITHUB_EVENT_PATH: '' };
  const inFolder = (...args) => tfvcr(args, { cwd: folder, env });
  const record = ['--mode', 'record', '--upstream', 'emulator'];

  failsWith(t, (await runTests(folder, record, env)).tests.a, 'refused', /--replace-cloud-cassettes/);
  const exec = await inFolder('exec', '--cassette', 'container/a', ...record, '--', 'touch', 'ran');
  t.same([exec.exitCode, existsSync(join(folder, 'ran'))], [1, false]);
  const kept = await inFolder('presubmit', '--upstream', 'emulator');
  t.match(kept, { exitCode: 1, stdout: /--mode record\n```\n\nOnly the cloud can renew/ });
  t.equal(readFileSync(cassette, 'utf8'), ofCloud);

  const replaced = await inFolder('presubmit', '--upstream', 'emulator', '--replace-cloud-cassettes');
  t.match(replaced, { exitCode: 1, stdout: 'passed only against a stand-in' });
  t.match(readFileSync(cassette, 'utf8'), '"source": "emulator"');

  const afterwards = ['presubmit', '--base', 'main'];
  t.match(await inFolder(...afterwards), { exitCode: 1, stdout: 'passed only against a stand-in' });
  t.match(await inFolder(...afterwards, '--replace-cloud-cassettes'), { exitCode: 0 });
});

t.test('a pass in part is not green, and fails with --fail-on partial', async (t) => {
  const file = join(import.meta.dirname, '../go/testdata/verdicts_test.go');
  const folder = makeFolder(t);
  const flags = [file, ...LIVE, '--grep', 'HollowMisspelt'];
  t.match(await runTests(folder, flags, { FORCE_COLOR: '1' }), { exitCode: 0, stdout: '\x1b[33m1 test: 0 passed' });
  t.match(await runTests(folder, [...flags, '--fail-on', 'partial']), { exitCode: 1, stderr: /checks left out/ });
});
