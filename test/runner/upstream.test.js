// Recording with credentials, against a loopback upstream that misbehaves as a real cloud does.
import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { jsonResponse } from '../../dist/model/exchange.js';
import { makeFolder, runTests } from '../support/cli.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, editJson, PROJECT, RESET, refusal, startUpstream, TOKEN } from '../support/upstream.js';

const base64 = (text) => Buffer.from(text).toString('base64');
const cassetteOf = (folder, name) => readFileSync(join(folder, 'cassettes/container', `${name}.har`), 'utf8');
const mentions = (request, label) => `${request.url} ${request.body}`.includes(`tf-test-${label}-`);

t.test('a project that is not allowed gets no request', async (t) => {
  const upstream = await startUpstream(t);
  const folder = makeFolder(t, { 'suites/a.suite.ts': suiteOf({ a: "[{ config: cluster(c, 'a') }]" }) });
  const { exitCode, stderr } = await runTests(folder, upstream.flags('live'), CREDENTIALS);
  t.match({ exitCode, stderr }, { exitCode: 2, stderr: /acme-gke-ci .* is not in allowedProjects/ });
  t.same(upstream.requests, []);
});

t.test('a key file, impersonation and a flaky cloud give a clean cassette that anybody replays', async (t) => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = {
    type: 'service_account',
    client_email: 'recorder@acme-identities.iam.gserviceaccount.com',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    token_uri: 'https://oauth2.googleapis.com/token',
  };
  const clientKey = base64('-----BEGIN RSA PRIVATE KEY-----\nVE9QIFNFQ1JFVCBLRVk=\n-----END RSA PRIVATE KEY-----\n');
  const troubles = [
    refusal(429, 'Slow down'),
    refusal(503, 'Unavailable'),
    RESET,
    refusal(400, 'Cluster is running incompatible operation op.', 'failedPrecondition'),
  ];
  const upstream = await startUpstream(
    t,
    async (request, emulator) => {
      if (request.url.endsWith('/token'))
        return jsonResponse(200, { access_token: 'first-token-0123', expires_in: 3600 });
      if (request.url.endsWith(':generateAccessToken'))
        return jsonResponse(200, { accessToken: TOKEN, expireTime: '2999-01-01T00:00:00Z' });
      if (request.method === 'POST' && request.url.includes('/nodePools?') && troubles.length > 0)
        return troubles.shift();
      const response = await emulator(request);
      if (!response.body.includes('"masterAuth"')) return response;
      return editJson(response, (cluster) => {
        cluster.masterAuth.clientKey = clientKey;
        cluster.statusMessage = `by ${key.client_email} with ${encodeURIComponent(TOKEN)} and ${base64(`x${TOKEN}`)}`;
      });
    },
    { operationPolls: 4 },
  );
  const outputs = `'data "google_client_config" "me" {}\\ndata "google_project" "p" {}\\noutput "token" {\\n value = base64encode(data.google_client_config.me.access_token)\\n sensitive = true\\n}'`;
  const folder = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'key.json': JSON.stringify(key),
    'suites/a.suite.ts': suiteOf({
      flaky: `[{ config: pool(c, 'a') + ${outputs}, expect: { [CLUSTER]: { project: c.project, 'master_auth.0.client_key': /^LS0t/ } } }]`,
      shown: `[{ config: cluster(c, 'b') + ${outputs}, expect: { 'output.token': { value: 'x' }, [CLUSTER]: { 'master_auth.0.client_key': 'x' } } }]`,
    }),
  });
  const env = {
    GOOGLE_PROJECT: PROJECT,
    GOOGLE_APPLICATION_CREDENTIALS: 'key.json',
    GOOGLE_IMPERSONATE_SERVICE_ACCOUNT: 'deployer@acme-identities.iam.gserviceaccount.com',
    GOOGLE_CREDENTIALS: 'key.json',
  };
  const { tests, stdout, stderr } = await runTests(folder, upstream.flags('record'), env);
  passes(t, tests.flaky);
  failsWith(t, tests.shown, 'check', /output.token: value: expected "x"/, /client_key: expected "x"/);
  t.same(troubles, []);
  t.equal(upstream.requests.findLast(({ method }) => method === 'DELETE').headers.authorization, `Bearer ${TOKEN}`);
  t.same(await upstream.clusterNames(), []);

  const cassette = cassetteOf(folder, 'flaky');
  const everything = [cassette, stdout, stderr, JSON.stringify(tests)].join();
  const secrets = [
    TOKEN,
    encodeURIComponent(TOKEN),
    base64(TOKEN),
    base64(`x${TOKEN}`),
    clientKey,
    'first-token',
    'acme-identities',
  ];
  t.same(
    secrets.filter((secret) => everything.includes(secret)),
    [],
  );
  t.notMatch(cassette, PROJECT);
  t.match(cassette, /projectNumber\\?": ?\\?"100000000001/);
  const { entries } = JSON.parse(cassette).log;
  t.same(new Set(entries.map(({ response }) => response.status)), new Set([200, 404]));
  t.same(
    entries.filter(
      ({ request, response }) =>
        request.url.includes('/operations/') && !JSON.stringify(response.content).includes('DONE'),
    ),
    [],
  );

  const asked = upstream.requests.length;
  t.match((await runTests(folder, ['--grep', 'flaky'])).tests.flaky, {
    status: 'passed',
    cassette: { source: 'custom' },
  });
  t.equal(upstream.requests.length, asked);
});

t.test('what the cloud refuses, keeps or hides is reported', async (t) => {
  const deleted = new Set();
  const upstream = await startUpstream(t, async (request, emulator) => {
    const { method, url } = request;
    if (method === 'POST' && mentions(request, 'denied')) return refusal(403, 'Permission denied');
    if (method === 'POST' && mentions(request, 'quota'))
      return refusal(403, 'Insufficient regional quota to satisfy request');
    if (method === 'DELETE' && mentions(request, 'stuck')) return refusal(403, 'No');
    if (method === 'GET' && mentions(request, 'hidden') && deleted.has(url)) return refusal(403, 'Who knows');
    if (method === 'DELETE') deleted.add(url);
    if (url.includes(':setMaintenancePolicy')) {
      const { maintenancePolicy } = JSON.parse(request.body);
      maintenancePolicy.window.maintenanceExclusions = {
        freeze: { startTime: '2026-11-20T00:00:00Z', endTime: '2026-11-30T00:00:00Z' },
      };
      return emulator({ ...request, body: Buffer.from(JSON.stringify({ maintenancePolicy })) });
    }
    const response = await emulator(request);
    // The cluster is made, but the provider never learns of it.
    return method === 'POST' && mentions(request, 'lost') && response.status === 200 ? RESET : response;
  });
  const policy = (exclusion) =>
    `cluster(c, 'kept', \`maintenance_policy {\ndaily_maintenance_window { start_time = "03:00" }\n${exclusion}\n}\`)`;
  const folder = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'cassettes/container/quota.har': 'the old cassette',
    'suites/a.suite.ts': suiteOf({
      denied: "[{ config: cluster(c, 'denied'), expectError: /Error 403: Permission denied/ }]",
      quota: "[{ config: cluster(c, 'quota') }]",
      foreign: "[{ config: cluster(c, 'foreign', 'project = \"acme-prod\"'), expectError: /./ }]",
      stuck: "[{ config: cluster(c, 'stuck') }]",
      hidden: "[{ config: cluster(c, 'hidden') }]",
      lost: "[{ config: cluster(c, 'lost') }]",
      exclusion: `[{ config: ${policy('maintenance_exclusion {\nexclusion_name = "freeze"\nstart_time = "2026-11-20T00:00:00Z"\nend_time = "2026-11-30T00:00:00Z"\n}')} }, { config: ${policy('')} }]`,
      aliases: `[{
        config: 'provider "google" {\\n alias = "other"\\n project = "acme-other"\\n}' +
          cluster(c, 'first') + cluster(c, 'second', 'provider = google.other', 'other'),
        expect: { [CLUSTER]: { project: c.project }, 'google_container_cluster.other': { project: 'acme-other' } },
        expectRequests: [[c.project, 'first'], ['acme-other', 'second']].map(([project, label]) => (
          { method: 'POST', path: new RegExp('/projects/' + project + '/'), body: { cluster: { name: c.uniqueName(label) } } })),
      }]`,
    }),
  });
  const { tests } = await runTests(folder, [...upstream.flags('record'), '--concurrency', '3'], CREDENTIALS);
  passes(t, tests.denied);
  t.match(JSON.parse(cassetteOf(folder, 'denied')).log.entries.at(-1), {
    request: { method: 'POST' },
    response: { status: 403 },
  });
  failsWith(t, tests.quota, 'terraform', /quota/);
  t.equal(cassetteOf(folder, 'quota'), 'the old cassette');
  failsWith(t, tests.foreign, 'refused', /writes to acme-prod/);
  t.same(
    upstream.requests.filter(({ method, url }) => method !== 'GET' && url.includes('acme-prod')),
    [],
  );
  failsWith(t, tests.hidden, 'leak', /may still exist: reading it gave 403/);
  failsWith(
    t,
    tests.exclusion,
    'check',
    /^step 2 of 2: the plan after the apply/,
    /maintenance_exclusion.0.exclusion_name: "freeze" -> not set/,
  );
  t.match(tests.lost, { status: 'failed', notes: [/left \S+tf-test-lost-\w+ behind, so tfvcr deleted it/] });
  passes(t, tests.aliases);
  failsWith(t, tests.stuck, 'leak', /google_container_cluster.main \(\S+tf-test-stuck-/);
  const kept = /The state is kept in (\S+)\. /.exec(tests.stuck.failure.message)[1];
  t.match(readFileSync(join(folder, kept, 'terraform.tfstate'), 'utf8'), 'tf-test-stuck-');
  t.ok(existsSync(join(folder, kept, 'main.tf')));
  t.match(await upstream.clusterNames(), { length: 1, 0: /^tf-test-stuck-/ });
  t.same(readdirSync(join(folder, 'cassettes/container')), ['aliases.har', 'denied.har', 'quota.har']);
});
