// Compiled tests against the embedded emulator, and their replays.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { runAdvice, runTests, tfvcr } from '../support/cli.js';
import { cassetteOf, compiled, copyOf, edit, RECORD } from '../support/with-go.js';

const requestsIn = (text) =>
  JSON.parse(text).log.entries.map(({ request }) => `${request.method} ${request.url.split('/').at(-1)}`);

t.test('a test with random names records, replays, and notices each kind of change', async (t) => {
  const folder = copyOf(t, 'provider');
  const basic = compiled('Network_basic');
  const replay = async (...flags) => (await runTests(folder, [...basic, ...flags])).tests.TestAccNetwork_basic;
  const missing = await replay();
  t.equal(missing.failure.kind, 'missing-cassette');

  const recording = await runAdvice(`${missing.command} --upstream emulator`, { cwd: folder });
  t.equal(recording.exitCode, 0, recording.all);
  t.match(recording.all, '1 Go test ran compiled, with google checkout.');
  t.match(await replay(), { status: 'passed', go: 'compiled', providers: { google: 'checkout' } });
  const { replacements } = JSON.parse(cassetteOf(folder, 'network/TestAccNetwork_basic')).log._tfvcr;
  t.match(replacements, [{ step: 3, resource: 'google_compute_network', forcedBy: ['description'] }]);
  t.match(await replay('--cold'), { status: 'passed' });
  t.match(await replay('--terraform', 'opentofu'), { status: 'passed' });
  const auto = await runTests(folder, ['network/network_test.go']);
  t.equal(auto.tests.TestAccNetwork_basic.go, 'compiled', 'it replays as it was recorded');
  const refused = await runTests(folder, ['network/network_test.go', '--go', 'interpreted']);
  t.match(refused.tests.TestAccNetwork_basic, { status: 'skipped', reason: 'its cassette was recorded with Go' });
  t.equal(refused.exitCode, 1);

  const changes = [
    ['network.go', '"name": name,', '"name": name, "mtu": 1500,', 'mismatch', /^step 1: [\s\S]*mtu/],
    ['network.go', 'errorIn(Send("DELETE", "/"+data.Id(), nil))', 'nil', 'mismatch', /^step 3: /],
    ['network.go', 'func Provider()', 'func Provider(', 'check', /does not compile:[\s\S]*network\.go:\d+:\d+: /],
    ['network_test.go', '"description", "first"', '"description", "x"', 'check', /network_test\.go:\d+: Step 1\/3/],
    ['network_test.go', '{Config: config(name, "second")},', '', 'mismatch|unplayed', /DELETE/],
    ['network_test.go', 'package network_test', '//go:build never\n\npackage network_test', 'check', /not compile/],
  ];
  for (const [file, from, to, kind, message] of changes) {
    const undo = edit(folder, `network/${file}`, from, to);
    t.match(await replay(), { status: 'failed', failure: { kind: new RegExp(kind), message } }, `${from} → ${to}`);
    undo();
  }
});

t.test('the kinds of test that the interpreter leaves out', async (t) => {
  const folder = copyOf(t, 'provider');
  const names = compiled('Chance|Account|Secret|OwnRecorder|SleepsInSetUp|Table/a|Skips|ExpectsAnyError');
  const env = { VCR_MODE: 'REPLAYING' };
  const recording = await runTests(folder, [...names, ...RECORD], env);
  const replay = await runTests(folder, names, env);
  for (const { tests, exitCode, stdout } of [recording, replay]) {
    t.equal(exitCode, 0, stdout);
    const passed = Object.values(tests).filter(({ status }) => status === 'passed');
    t.equal(passed.length, 6);
    t.match(tests.TestAccSkips, { status: 'skipped', reason: /kinds_test\.go:\d+: not in this century/ });
    t.match(tests.TestAccExpectsAnyError, { status: 'partial', reason: /no answer to GET \S+unknown/ });
  }
  t.notOk(existsSync(join(folder, 'cassettes/network/TestAccSkips.har')));
  t.notMatch(cassetteOf(folder, 'network/TestAccSecret'), /open-sesame|green-door/);
  t.notMatch(cassetteOf(folder, 'network/TestAccTable__a'), 'tf-test-ab');
  t.same(requestsIn(cassetteOf(folder, 'network/TestAccSleepsInSetUp')).slice(0, 2), [
    'GET shared-network',
    'POST networks',
  ]);
  t.notMatch(cassetteOf(folder, 'network/TestAccSleepsInSetUp'), '"status": 404');

  edit(folder, 'network/kinds_test.go', 'open-sesame-4711', 'open-sesame-4712');
  const changed = await runTests(folder, compiled('Secret'));
  t.equal(changed.tests.TestAccSecret.failure.kind, 'mismatch');
  t.notMatch(changed.stdout, 'open-sesame');
});

t.test("Go's failures", async (t) => {
  const folder = copyOf(t, 'provider', {
    'network/tagged_test.go': `//go:build never

package network_test

import "testing"

func TestAccFails_tagged(t *testing.T) { run(t) }
`,
  });
  const { tests } = await runTests(folder, [...compiled('Fails_(check|exit|tagged)'), ...RECORD]);
  t.match(tests.TestAccFails_check.failure, {
    kind: 'check',
    step: 1,
    message: /^network\/kinds_test\.go:\d+: .*this check is written in Go/,
  });
  t.match(tests.TestAccFails_exit.failure, { kind: 'crash', message: 'exit code 3' });
  t.match(tests.TestAccFails_tagged.failure, { kind: 'check', message: 'Go ran no test of this name' });
  t.notOk(existsSync(join(folder, 'cassettes')));
});

t.test('auto compiles only what the interpreter would not do in full', async (t) => {
  const folder = copyOf(t, 'provider');
  const { stdout } = await tfvcr(['list', 'network'], { cwd: folder });
  t.match(stdout, /TestAccNetwork_basic .* interpreted$/m);
  t.match(stdout, /TestAccFails_check .* compiled$/m);
  t.match(stdout, /TestAccAccount .* compiled$/m);
});

t.test(
  'Go decides what depends on a variable, and runs a function in which the interpreter finds no steps',
  async (t) => {
    const folder = copyOf(t, 'provider', {
      'network/own_test.go': `package network_test

import (
	"os"
	"testing"

	"example.com/terraform-provider-google/network"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func TestAccOwn_skips(t *testing.T) {
	if os.Getenv("WANTED") == "" {
		t.Skip("not wanted")
	}
	run(t, resource.TestStep{Config: config("tf-test-a", "a")})
}

func TestAccOwn_returns(t *testing.T) {
	if os.Getenv("WANTED") == "" {
		return
	}
	run(t, resource.TestStep{Config: config("tf-test-b", "b"), Check: resource.TestCheckResourceAttr(address, "name", "x")})
}

func TestAccOwn_direct(t *testing.T) {
	if status, _ := network.Send("GET", "/absent", nil); status != 200 {
		t.Fatal("it is absent")
	}
}
`,
    });
    const run = async (env) => (await runTests(folder, ['network/own_test.go', ...RECORD], env)).tests;
    t.match(await run({}), {
      TestAccOwn_skips: { status: 'skipped', manual: true, reason: /not wanted/ },
      TestAccOwn_returns: { status: 'partial' },
      TestAccOwn_direct: { failure: { message: /it is absent/ } },
    });
    t.match(await run({ WANTED: '1' }), {
      TestAccOwn_skips: { status: 'passed', go: 'compiled' },
      TestAccOwn_returns: { failure: { kind: 'check' } },
    });
  },
);

t.test('Terratest', async (t) => {
  const folder = copyOf(t, 'module');
  const recording = await runTests(folder, ['test', ...RECORD]);
  t.match(recording.tests.TestNetwork, { status: 'passed', go: 'compiled' }, recording.stdout);
  t.notMatch(cassetteOf(folder, 'test/TestNetwork'), 'open-sesame');
  t.equal((await runTests(folder, ['test'])).exitCode, 0);

  edit(folder, 'main.tf', 'auto_create_subnetworks = false', 'auto_create_subnetworks = true');
  const changed = await runTests(folder, ['test']);
  t.match(changed.tests.TestNetwork.failure, { kind: 'mismatch', message: 'autoCreateSubnetworks' });
  t.same(
    readdirSync(join(folder, 'examples/basic')).filter((name) => /tfstate|lock/.test(name)),
    [],
  );
});
