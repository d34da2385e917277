import t from 'tap';
import { makeFolder, runTests, tfvcr } from '../support/cli.js';
import { API, goVcrText } from '../support/go-vcr.js';

const SERVER_CONFIG = 'https://container.googleapis.com/v1/projects/their-ci/locations/us-central1-a/serverConfig';
const POOL = goVcrText([['POST', `${API}/pools`, { name: 'np-aaaa1111' }, 200, { name: 'np-aaaa1111' }]]);

const SUITE = `export default {
  service: 'container',
  tests: [{
    name: 'Versions_basic',
    steps: () => [{
      config: 'data "google_container_engine_versions" "all" { location = "us-central1-a" }',
      expect: { 'data.google_container_engine_versions.all': { default_cluster_version: '1.2.3' } },
    }],
  }],
};`;

const cwd = makeFolder(t, {
  'suites/container.suite.ts': SUITE,
  'old traffic/TestAccVersions_basic.yaml': goVcrText(
    [['GET', `${SERVER_CONFIG}?alt=json`, undefined, 200, { defaultClusterVersion: '1.2.3' }]],
    1,
  ),
  'pool.yaml': POOL,
  'cut.yaml': POOL.slice(0, POOL.indexOf('    response:')),
});
const exec = (flags, script) => tfvcr(['exec', '--cassette', 'pool', ...flags, '--', 'sh', '-c', script], { cwd });
const post = (body) => `curl -s ${API}/pools -d "${body.replaceAll('"', '\\"')}"`;

t.test('a suite records from a folder with no project, and its replay says what it rests on', async (t) => {
  const recording = await runTests(cwd, ['--mode', 'record', '--upstream', 'go-vcr:old traffic']);
  t.match(recording.tests.Versions_basic, { status: 'passed', cassette: { source: 'imported' } });
  t.match((await runTests(cwd)).stdout, /PASS .*imported traffic\)[\s\S]*1 of 1 pass rests on imported traffic/);
});

t.test('a command records under a name of its own', async (t) => {
  const flags = ['--mode', 'record', '--upstream', 'go-vcr:pool.yaml'];
  t.match(await exec(flags, post('{"name":"np-$TFVCR_SUFFIX"}')), {
    exitCode: 0,
    stdout: /^{"name":"np-(?!aaaa1111)\w{8}"}$/,
    stderr: /recorded .*source: imported/,
  });
});

t.test('a write without an answer fails the command, although that exits 0', async (t) => {
  t.match(await exec(['--mode', 'live', '--upstream', 'go-vcr:pool.yaml'], post('{"name":"other"}')), {
    exitCode: 1,
    stderr: /pool.yaml has no answer to POST \/v1\/pools/,
  });
});

t.test('a file that is cut off exits 2 before anything runs', async (t) => {
  const flags = ['--mode', 'live', '--upstream', 'go-vcr:cut.yaml'];
  const refusal = { exitCode: 2, stdout: /^$/, stderr: /^[^\n]*cut\.yaml:10: the file is cut off[^\n]*$/ };
  t.match(await exec(flags, 'echo started'), refusal);
  t.match(await tfvcr(['run', ...flags], { cwd }), refusal);
});

t.test('a sweep refuses a cassette', async (t) => {
  t.match(await tfvcr(['sweep', '--upstream', 'go-vcr:pool.yaml'], { cwd }), {
    exitCode: 2,
    stderr: /no resources to sweep/,
  });
});

t.test('a seed with no cassette stands for a test that sent nothing', async (t) => {
  const folder = makeFolder(t, { 'fixtures/other.yaml': POOL, 'fixtures/quiet.seed': '42' });
  const flags = ['--cassette', 'quiet', '--mode', 'record', '--upstream', 'go-vcr:fixtures'];
  const record = (script) => tfvcr(['exec', ...flags, '--', 'sh', '-c', script], { cwd: folder });
  t.match(await record(post('{}')), { exitCode: 1, stderr: /quiet\.seed has no answer to POST/ });
  t.match(await record('true'), { exitCode: 0, stderr: /source: imported/ });
});
