import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { formatCassette } from '../../dist/cassette/har.js';
import { jsonResponse } from '../../dist/model/exchange.js';
import { makeFolder, ROOT, tfvcr } from '../support/cli.js';

const SECRET = 'ya29.made-up-token-0123456789';
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function cassette({ answer = { name: 'c' }, query = '', headers = {}, ...facts } = {}) {
  const url = `https://container.googleapis.com/v1/projects/p/clusters${query}`;
  const request = { method: 'GET', url, headers, body: Buffer.alloc(0) };
  const response = Buffer.isBuffer(answer) ? { status: 200, headers: {}, body: answer } : jsonResponse(200, answer);
  const place = { project: 'p', region: 'r', zone: 'z' };
  const usual = { source: 'emulator', recordedAt: daysAgo(3.5), terraform: 'terraform 1.15.5', seed: 's', place };
  return formatCassette({
    facts: { ...usual, providers: { google: '7.33.0' }, ...facts },
    entries: [{ phase: 1, request, response }],
  });
}

const SUITE = `export default { service: 'container', tests: [{ name: 'Used', steps: () => [{ config: 'locals {}' }] }] };`;
const goTest = (name) => `package container_test
func ${name}(t *testing.T) { acctest.VcrTest(t, resource.TestCase{Steps: []resource.TestStep{{Config: "locals {}"}}}) }`;

async function problemsIn(cwd, args = [], env = {}) {
  const { stdout, exitCode } = await tfvcr(['cassettes', ...args, '--json'], { cwd, env });
  const found = JSON.parse(stdout).cassettes.flatMap(({ path, problems }) =>
    problems.map(({ kind, message }) => [`${path.split('/').at(-1)} ${kind}`, message]),
  );
  return { stdout, exitCode, problems: Object.fromEntries(found) };
}

t.test('the bundled cassettes pass', async (t) => {
  t.match(await tfvcr(['cassettes'], { cwd: ROOT }), { exitCode: 0, stdout: /emulator[\s\S]*cassettes, 0 problems/ });
});

t.test('it lists, and finds orphans and old cassettes', async (t) => {
  const cwd = makeFolder(t, {
    'suites/a.suite.js': SUITE,
    'go/container/a_test.go': goTest('TestAccA'),
    'go/container/b_test.go': goTest('TestAccB'),
    'cassettes/container/Used.har': `\ufeff${(await cassette()).replaceAll('\n', '\r\n')}`,
    'cassettes/container/TestAccB.har': await cassette(),
    'cassettes/container/TestAccRemoved.har': await cassette(),
    'cassettes/exec/script.har': await cassette({ command: 'make', recordedAt: daysAgo(100) }),
  });
  const { stdout, exitCode } = await tfvcr(['cassettes'], { cwd });
  t.match(stdout, /^cassettes\/container\/Used.har +emulator +3d +google 7.33.0$/m);
  t.match(stdout, /Not checked for orphans: 2 cassettes of Go tests/);
  t.equal(exitCode, 0);
  const checked = await problemsIn(cwd, ['go/container/a_test.go', '--max-age', '90d']);
  t.same(Object.keys(checked.problems), ['TestAccRemoved.har orphan', 'script.har too-old']);
  t.equal(checked.exitCode, 1);
});

t.test('it says where a secret is, and never what', async (t) => {
  const holding = (parts) => cassette({ command: 'make', ...parts });
  const cwd = makeFolder(t, {
    'tfvcr.config.js': "export default { scrub: [{ field: 'pin' }] };",
    'cassettes/header.har': await holding({ headers: { authorization: 'Basic b3BhcXVl' } }),
    'cassettes/field.har': await holding({ answer: { clusters: [{ masterAuth: { clientKey: 'opaque' } }] } }),
    'cassettes/query.har': await holding({ query: `?access_token=${SECRET}` }),
    'cassettes/base64.har': await holding({ answer: { output: btoa(`token ${SECRET}`) } }),
    'cassettes/binary.har': await holding({ answer: Buffer.concat([Buffer.of(0xff), Buffer.from(SECRET)]) }),
    'cassettes/known.har': await holding({ answer: { note: 'my-own-opaque-value' } }),
    'cassettes/json.har': await holding({ answer: { kubeconfig: '{"user":"opaque"}' } }),
    'cassettes/rule.har': await holding({ answer: { pin: 'opaque' } }),
    'cassettes/facts.har': await holding({ command: `curl ${SECRET}` }),
    'cassettes/cut.har': `{\n"a": "${SECRET}`,
    'cassettes/orphan.HAR': await cassette({ answer: { password: 'tfvcr-redacted-password' } }),
    'cassettes/folder.har/empty': '',
  });
  const { problems, stdout, exitCode } = await problemsIn(cwd, [], {
    GOOGLE_OAUTH_ACCESS_TOKEN: 'my-own-opaque-value',
  });
  const expected = {
    'base64.har secret': /entry 1, response.content.text: output/,
    'binary.har secret': /response.content.text/,
    'cut.har secret': /line 2/,
    'cut.har unreadable': /cut off/,
    'facts.har secret': /_tfvcr.command/,
    'field.har secret': /clusters.masterAuth.clientKey/,
    'folder.har unreadable': /directory|not a file/,
    'header.har secret': /request header authorization/,
    'json.har secret': /kubeconfig/,
    'known.har secret': /note/,
    'orphan.HAR orphan': /no test/,
    'query.har secret': /request.url/,
    'rule.har secret': /pin/,
  };
  t.same(Object.keys(problems), Object.keys(expected));
  t.match(problems, expected);
  t.notMatch(stdout, /ya29|opaque/);
  t.equal(exitCode, 1);
});

t.test('--show indents bodies, and passes on what it cannot read', async (t) => {
  const cwd = makeFolder(t, { 'a.har': await cassette(), 'b.har': '<<<<<<< HEAD' });
  const show = (file) => tfvcr(['cassettes', '--show', join(cwd, file)]);
  t.match(await show('a.har'), {
    exitCode: 0,
    stdout: /# step 1\n\n> GET https:.*\n< 200\n.*\n\{\n {2}"name": "c"\n\}$/,
  });
  t.match(await show('b.har'), { exitCode: 0, stdout: '<<<<<<< HEAD', stderr: /merge conflict at line 1/ });
  t.match(await show('c.har'), { exitCode: 2, stderr: /no such file/ });
});

t.test('--show hides no part of a body', async (t) => {
  const answers = {
    zipped: gzipSync('in gzip'),
    binary: Buffer.from('\0\xffin binary', 'latin1'),
    twice: Buffer.from('{"a":"first of two","a":"second","n":12345678901234567890}'),
  };
  const files = await Promise.all(
    Object.entries(answers).map(async ([name, answer]) => [name, await cassette({ answer })]),
  );
  const applies = { digest: [Buffer.from('\x01made by random').toString('base64')] };
  const cwd = makeFolder(t, { ...Object.fromEntries(files), made: await cassette({ applies }) });
  const shown = async (file) => (await tfvcr(['cassettes', '--show', file], { cwd })).stdout;
  t.match(await shown('zipped'), /compressed\)\nin gzip$/);
  t.match(await shown('binary'), /\\x00\\xffin binary$/);
  t.match(await shown('twice'), /"first of two",\n.*"second",\n.*12345678901234567890\n/);
  t.match(await shown('made'), /made by random/);
});

t.test('it finds what a name gives away, and what Terraform marks in the test', async (t) => {
  const config = `
    variable "licence" { sensitive = true }
    resource "google_compute_backend_bucket_signed_url_key" "k" { key_value = "MARK-by-schema" }`;
  const names = ['Schema', 'Variable', 'Clean'];
  const tests = names.map((name) => ({ name, steps: [{ config, variables: { licence: 'MARK-in-a-variable' } }] }));
  const cwd = makeFolder(t, {
    'suites/a.suite.js': `export default { service: 's', tests: ${JSON.stringify(tests)}.map((it) => ({ ...it, steps: () => it.steps })) };`,
    'cassettes/s/Schema.har': await cassette({ answer: { a: 'MARK-by-schema' } }),
    'cassettes/s/Variable.har': await cassette({ answer: { b: gzipSync('MARK-in-a-variable').toString('base64') } }),
    'cassettes/s/Clean.har': await cassette({ answer: { rootPassword: 'tfvcr-redacted-root_password' } }),
    'cassettes/s/Name.har': await cassette({ command: 'c', answer: { rootPassword: 'MARK-by-name' } }),
    'cassettes/s/Pair.har': await cassette({ command: 'c', answer: { name: 'DB_PASS', value: 'MARK-in-a-pair' } }),
  });
  const { problems, stdout } = await problemsIn(cwd);
  t.same(Object.keys(problems), ['Name.har secret', 'Pair.har secret', 'Schema.har secret', 'Variable.har secret']);
  t.notMatch(stdout, 'MARK');
  const withoutProvider = await tfvcr(['cassettes', '--provider', 'google=./absent'], { cwd });
  t.match(withoutProvider, { exitCode: 1, stderr: /what google marks as sensitive was not looked for/ });
});

t.test('a VCR_PATH that names no folder is no clean result', async (t) => {
  const result = await tfvcr(['cassettes'], { cwd: makeFolder(t), env: { VCR_PATH: 'typo' } });
  t.match(result, { exitCode: 2, stderr: /is not a folder/ });
});
