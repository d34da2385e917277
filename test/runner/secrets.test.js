// What Terraform marks as sensitive stays out of cassettes and messages, however a config encodes it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { jsonResponse } from '../../dist/model/exchange.js';
import { makeFolder, runTests, tfvcr } from '../support/cli.js';
import { failsWith, passes } from '../support/suites.js';
import { CONFIG, CREDENTIALS, editJson, PROJECT, refusal, startUpstream } from '../support/upstream.js';

t.jobs = 2;

const SECRET = 'MARKa&b*c <Zq81xw>/é"';
const RECORD = ['--mode', 'record', '--upstream', 'emulator'];

const network = (description, name = 'n') =>
  `resource "google_compute_network" "${name}" {\n name = "tf-test-${name}"\n description = ${description}\n}\n`;

/** Each test is one step. Its variable `p` comes from the environment. */
const suiteWith = (steps) => `
  const withVariable = (step) => step.config.includes('variable "p"') ? { ...step, variables: { p: process.env.P } } : step;
  const withPattern = (step) => step.expectError ? { ...step, expectError: new RegExp(step.expectError) } : step;
  export default { service: 's', tests: Object.entries(${JSON.stringify(steps)})
    .map(([name, step]) => ({ name, steps: () => [withPattern(withVariable(step))] })) };`;

function unzipped(bytes) {
  try {
    return gunzipSync(bytes);
  } catch {
    return bytes;
  }
}

/** The text, and what its base64 holds. It shares no code with the scrubber. */
function opened(text, depth = 2) {
  const runs = depth === 0 ? [] : (text.match(/[A-Za-z0-9+/]{12,}/g) ?? []);
  const inner = runs.map((run) => unzipped(Buffer.from(run, 'base64')).toString().replaceAll('\0', ''));
  return [text, ...inner.map((it) => opened(it, depth - 1))].join('\n');
}

function checkNoSecret(t, cwd, ...runs) {
  const files = readdirSync(cwd, { recursive: true }).filter((name) => name.endsWith('.har'));
  const texts = [...files.map((name) => readFileSync(join(cwd, name), 'utf8')), JSON.stringify(runs.map(shownBy))];
  t.same(opened(texts.join('\n')).match(/.{0,40}MARK.{0,20}/g), null);
}
const shownBy = ({ stdout, stderr, tests }) => [stdout, stderr, tests];

t.test("a sensitive variable is kept out in each of Terraform's encodings, and a change to it is seen", async (t) => {
  const variable = 'variable "p" { sensitive = true }\n';
  const encodings = [
    'var.p',
    'jsonencode({ a = var.p })',
    'yamlencode({ a = var.p })',
    'urlencode(jsonencode([var.p]))',
    'base64encode("user:${var.p}")',
    'base64gzip(var.p)',
    'textencodebase64(var.p, "UTF-16LE")',
    'format("%q", var.p)',
  ];
  const cwd = makeFolder(t, {
    'suites/a.suite.js': suiteWith({
      encoded: { config: variable + encodings.map((it, index) => network(it, `n${index}`)).join('') },
      shown: { config: variable + network('var.p'), expect: { 'google_compute_network.n': { description: 'x' } } },
    }),
  });
  const recorded = await runTests(cwd, RECORD, { P: SECRET });
  passes(t, recorded.tests.encoded);
  failsWith(t, recorded.tests.shown, 'check', /description: expected "x"/);
  const replayed = await runTests(cwd, ['--grep', 'encoded'], { P: SECRET });
  passes(t, replayed.tests.encoded);
  // One change in 4,096 would have the same fingerprint. This one has not.
  const changed = await runTests(cwd, ['--grep', 'encoded'], { P: `${SECRET}2` });
  failsWith(t, changed.tests.encoded, 'mismatch');
  checkNoSecret(t, cwd, recorded, replayed, changed);
  t.match(await tfvcr(['cassettes'], { cwd, env: { P: SECRET } }), { exitCode: 0 });
});

t.test('so are private keys, a random password, and a secret that the cloud holds', async (t) => {
  const key = (label, headers = '') =>
    JSON.stringify(`-----BEGIN ${label}-----\n${headers}MARKnoRealKeyAAAA\n-----END ${label}-----\n`);
  const keys = [
    `urlencode(${key('RSA PRIVATE KEY')})`,
    `base64gzip(${key('RSA PRIVATE KEY')})`,
    key('RSA PRIVATE KEY', 'Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n'),
    key('PGP PRIVATE KEY BLOCK'),
    'jsonencode({ password = "MARK-77aa-77aa" })',
  ];
  const stored = `
    resource "google_secret_manager_secret" "s" {
      secret_id = "tf-test-s"
      replication {
        auto {}
      }
    }
    resource "google_secret_manager_secret_version" "v" {
      secret      = google_secret_manager_secret.s.id
      secret_data = "MARK-db-password"
    }\n`;
  const password = 'resource "random_password" "r" {\n length = 20\n override_special = "&"\n min_special = 1\n}\n';
  const cwd = makeFolder(t, {
    'suites/a.suite.js': suiteWith({
      keys: { config: keys.map((it, index) => network(it, `n${index}`)).join('') },
      stored: { config: stored + network('google_secret_manager_secret_version.v.secret_data') },
      random: { config: password + network('jsonencode({ p = random_password.r.result })') },
    }),
  });
  const run = await runTests(cwd, RECORD);
  for (const result of Object.values(run.tests)) passes(t, result);
  checkNoSecret(t, cwd, run);
  t.match(readFileSync(join(cwd, 'cassettes/s/random.har'), 'utf8'), /\\"p\\":\\"tfvcr-redacted[\w-]*\\"/);
});

t.test("so is what a schema marks or a name gives away, even where the cloud's refusal repeats it", async (t) => {
  const upstream = await startUpstream(t, ({ method, body }) =>
    refusal(method === 'GET' ? 404 : 400, `refused: ${body}`),
  );
  const resources = {
    schema:
      '"google_compute_backend_bucket_signed_url_key" "x" {\n name = "tf-test-x"\n backend_bucket = "b"\n key_value = "MARKcdn-77"\n}',
    header:
      '"google_cloud_scheduler_job" "x" {\n name = "tf-test-x"\n http_target {\n uri = "https://example.com/"\n headers = { "X-Api-Key" = "MARKheader-77" }\n}\n}',
    pair: '"google_cloud_run_v2_service" "x" {\n name = "tf-test-x"\n location = "us-central1"\n template {\n containers {\n image = "i"\n env {\n name = "DB_PASSWORD"\n value = "MARKenv-77"\n}\n}\n}\n}',
  };
  const steps = Object.entries(resources).map(([name, it]) => [
    name,
    { config: `resource ${it}`, expectError: 'refused' },
  ]);
  const cwd = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'suites/a.suite.js': suiteWith({ ...Object.fromEntries(steps), fails: { config: `resource ${resources.schema}` } }),
  });
  const run = await runTests(cwd, upstream.flags('record'), CREDENTIALS);
  for (const name of Object.keys(resources)) passes(t, run.tests[name]);
  failsWith(t, run.tests.fails, 'terraform', /refused/);
  t.equal(upstream.requests.filter(({ body }) => body.includes('MARK')).length, 4);
  checkNoSecret(t, cwd, run);
});

t.test("an external account's hosts carry token traffic, which is never stored", async (t) => {
  const upstream = await startUpstream(t, (request, emulator) => {
    if (request.url.startsWith('https://ids.example.com/')) return jsonResponse(200, { it: 'MARK-subject-token' });
    if (request.url.startsWith('https://sts.example.com/')) {
      return jsonResponse(200, { access_token: 'MARK-access-token', token_type: 'Bearer', expires_in: 3600 });
    }
    return emulator(request);
  });
  const account = {
    type: 'external_account',
    audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: 'https://sts.example.com/exchange',
    credential_source: {
      url: 'https://ids.example.com/mine',
      format: { type: 'json', subject_token_field_name: 'it' },
    },
  };
  const cwd = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'account.json': JSON.stringify(account),
    'suites/a.suite.js': suiteWith({ a: { config: network('"plain"') } }),
  });
  const run = await runTests(cwd, upstream.flags('record'), {
    GOOGLE_PROJECT: PROJECT,
    GOOGLE_CREDENTIALS: 'account.json',
  });
  passes(t, run.tests.a);
  t.equal(upstream.requests.at(-1).headers.authorization, 'Bearer MARK-access-token');
  t.notMatch(readFileSync(join(cwd, 'cassettes/s/a.har'), 'utf8'), /(ids|sts)\.example/);
  checkNoSecret(t, cwd, run);
});

t.test("an operation's caller is kept out on the endpoint route, where tfvcr sees no sign-in", async (t) => {
  const upstream = await startUpstream(t, async (request, emulator) => {
    const response = await emulator(request);
    const isOperation = response.body.includes('compute#operation');
    return isOperation ? editJson(response, (it) => Object.assign(it, { user: 'MARK@acme.example' })) : response;
  });
  const cwd = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'suites/a.suite.js': suiteWith({ a: { config: network('"plain"') } }),
  });
  const run = await runTests(cwd, [...upstream.flags('record'), '--route', 'endpoints'], CREDENTIALS);
  passes(t, run.tests.a);
  t.match(readFileSync(join(cwd, 'cassettes/s/a.har'), 'utf8'), 'tfvcr-caller@example.com');
  checkNoSecret(t, cwd, run);
});

t.test('a scrub rule that can do nothing gets a warning', async (t) => {
  const cwd = makeFolder(t, {
    'tfvcr.config.ts': `export default { scrub: [{ env: 'UNSET' }, { env: 'SHORT' }, { field: 'absent' }, { field: 'description' }] };`,
    'suites/a.suite.js': suiteWith({ a: { config: network('"a description"') } }),
  });
  const { stderr } = await runTests(cwd, RECORD, { SHORT: 'abc' });
  t.match(
    stderr,
    /"UNSET" } can do nothing.*\n.*"SHORT" } can do nothing[\s\S]*"absent" }, number 3 in the config, matched nothing/,
  );
  t.notMatch(stderr, '"description"');
});
