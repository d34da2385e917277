import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, ROOT, tfvcr } from '../../support/cli.js';

const RECORD = ['--mode', 'record', '--upstream', 'emulator'];
const cwd = makeFolder(t);
cpSync(join(ROOT, 'examples/gke-module'), cwd, { recursive: true });
const exec = (name, flags, command, options) =>
  tfvcr(['exec', '--cassette', name, ...flags, '--', ...command], { cwd, ...options });

t.test('terraform test replays, and replay catches a fault that the mock passes', async (t) => {
  const before = readdirSync(cwd);
  t.match(await exec('workers', [], ['terraform', 'test']), {
    exitCode: 0,
    stdout: /1 passed, 0 failed/,
    stderr: /source: emulator/,
  });
  t.same(readdirSync(cwd), before);

  const main = join(cwd, 'main.tf');
  writeFileSync(main, readFileSync(main, 'utf8').replace('e2-standard-4', 'e2-standard-32'));
  const both = 'terraform test -test-directory=mocked && echo mock passed; terraform test; true';
  t.match(await exec('workers', [], ['sh', '-c', both]), {
    exitCode: 1,
    stdout: /mock passed/,
    stderr: /mismatch: [\s\S]*nodePool.config.machineType: recorded "e2-standard-4", sent "e2-standard-32"/,
  });
});

t.test('a command that exits 0 without sending the recorded writes fails', async (t) => {
  t.match(await exec('workers', [], ['true']), { exitCode: 1, stderr: /unplayed: [\s\S]*POST \S+\/clusters/ });
  t.match(await exec('absent', [], ['true']), { exitCode: 1, stderr: /missing-cassette/ });
});

t.test('an SDK that asks the metadata server for a token is answered by tfvcr', async (t) => {
  const script = `fetch('http://' + process.env.GCE_METADATA_HOST + '/computeMetadata/v1/instance/service-accounts/default/token')
    .then((answer) => answer.text()).then(console.log)`;
  t.match(await exec('token', RECORD, [process.execPath, '-e', script]), {
    stdout: /"access_token":"tfvcr-redacted"/,
    stderr: /sent no request/,
  });
});

t.test("the user's own CA bundles do not hide the proxy's certificate", async (t) => {
  const env = { AWS_CA_BUNDLE: 'office.pem', CURL_CA_BUNDLE: 'office.pem', REQUESTS_CA_BUNDLE: 'office.pem' };
  const { stdout } = await exec('bundles', RECORD, ['env'], { env });
  t.match(stdout, /^SSL_CERT_FILE=./m);
  t.notMatch(stdout, /office\.pem/);
});

t.test('stdio, the exit code and signals pass through, and credentials do not', async (t) => {
  const script = 'read word; echo "$word $GOOGLE_PROJECT $GOOGLE_CREDENTIALS$MINE"; echo err >&2; test "$word" = hello';
  const env = { GOOGLE_CREDENTIALS: 'secret', MINE: 'mine' };
  t.match(await exec('shell', RECORD, ['sh', '-c', script], { input: 'hello\n', env }), {
    exitCode: 0,
    stdout: /^hello emulated-project mine$/,
    stderr: /^err\n/,
  });
  t.equal((await exec('failing', RECORD, ['sh', '-c', 'exit 7'])).exitCode, 7);
  t.notOk(existsSync(join(cwd, 'cassettes/exec/failing.har')));

  const waiting = exec('shell', [], ['sh', '-c', 'trap "exit 42" TERM; echo ready; sleep 100 & wait']);
  await once(waiting.stdout, 'data');
  waiting.kill('SIGTERM');
  t.equal((await waiting).exitCode, 42);
});

t.test('a command past its time limit fails, and the result files say so', async (t) => {
  const [json, junit, html] = ['run.json', 'run.xml', 'run.html'].map((name) => join(makeFolder(t), name));
  const files = ['--json', json, '--junit', junit, '--html', html];
  const stubborn = ['sh', '-c', 'trap "" INT; sleep 600'];
  t.match(await exec('slow', [...RECORD, ...files, '--timeout', '1'], stubborn), { failed: true, stderr: /timeout: / });
  t.match(JSON.parse(readFileSync(json, 'utf8')).tests, [{ name: 'slow', failure: { kind: 'timeout' } }]);
  t.match(readFileSync(junit, 'utf8'), /time limit of 1 s/);
  t.match(readFileSync(html, 'utf8'), /data-status="failed" open>.*time limit of 1 s/s);
  t.notOk(existsSync(join(cwd, 'cassettes/exec/slow.har')));

  await exec('slow', [...RECORD, ...files, '--timeout', '600'], ['true']);
  t.match(JSON.parse(readFileSync(json, 'utf8')).tests, [{ status: 'passed', cassette: { source: 'emulator' } }]);
});

t.test('a verifying run that ends before its writes shows what it said', async (t) => {
  const script = '[ -e ran ] && { echo "ran is in the way"; exit 3; }; touch ran; terraform test';
  t.match(await exec('once', RECORD, ['sh', '-c', script]), {
    exitCode: 1,
    stderr: /Its last output:\nran is in the way/,
  });
});
