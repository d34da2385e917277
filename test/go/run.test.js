import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { runTests, tfvcr } from '../support/cli.js';
import { goRepository, goTest, TEST_FILE } from '../support/go.js';
import { PROGRAMS_ENV } from '../support/programs.js';

const SUBNET = `{
  Config: fmt.Sprintf(´resource "google_compute_subnetwork" "s" {
    name          = "tf-test-%s"
    network       = %q
    ip_cidr_range = "10.9.0.0/24"
  }´, acctest.RandString(t, 10), network),
  Check: resource.TestMatchResourceAttr("google_compute_subnetwork.s", "network", regexp.MustCompile(network + "$")),
}, {ResourceName: "google_compute_subnetwork.s", ImportState: true, ImportStateVerify: true}`;

const withCheck = (check) => `{Config: ´resource "terraform_data" "d" { input = "a" }´, Check: ${check}}`;

const SOURCE = [
  goTest('Partial', withCheck('func(s *State) error { return nil }')),
  goTest('Failing', withCheck('resource.TestCheckResourceAttr("terraform_data.d", "id", "b")')),
  goTest('Unreadable', '{Config: os.Getenv("ORG")}', 't.Skip("later")'),
  goTest('LiveOnly', withCheck('nil'), 'acctest.SkipIfVcr(t) // Randomness'),
  goTest('Passing', SUBNET, 'network := acctest.BootstrapSharedTestNetwork(t, "shared")'),
].join('');

t.setTimeout(600_000);

t.test('Go tests are recorded and replayed with the real terraform and provider', async (t) => {
  const folder = goRepository(t, SOURCE);
  const run = (...flags) =>
    runTests(
      folder,
      [TEST_FILE, '--go', 'interpreted', '--provider', 'google=7.33.0', '--concurrency', '1', ...flags],
      PROGRAMS_ENV,
    );

  const { stdout } = await tfvcr(['list', TEST_FILE, '--go', 'interpreted'], { cwd: folder });
  t.match(
    stdout,
    /TestAccPartial +no cassette +interpreted; partial: services\/widget\/widget_test.go:4: .*Go code of its own/,
  );

  const recording = await run('--mode', 'record', '--upstream', 'emulator', '--allow', 'skipped');
  t.equal(recording.exitCode, 1, recording.stderr);
  t.match(recording.tests, {
    TestAccPassing: { status: 'passed', service: 'widget' },
    TestAccPartial: { status: 'partial', reason: /widget_test\.go:4: .*Go code of its own/ },
    TestAccFailing: { status: 'failed', failure: { kind: 'check', message: /id: expected "b", got "/ } },
    TestAccUnreadable: { status: 'skipped', reason: /widget_test\.go:10: it needs ORG/ },
    TestAccLiveOnly: { status: 'skipped', reason: /Randomness/ },
  });

  const { entries } = JSON.parse(readFileSync(join(folder, recording.tests.TestAccPassing.cassette.path), 'utf8')).log;
  const created = entries.filter(({ request }) => request.method === 'POST');
  t.strictSame(
    created.map(({ request }) => new URL(request.url).pathname.split('/').at(-1)),
    ['subnetworks'],
    'the fixture is not in the cassette',
  );
  t.equal((await run('--grep', 'Passing')).tests.TestAccPassing.status, 'passed');
});
