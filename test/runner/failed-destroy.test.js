// A destroy that succeeds only at the second try leaves nothing, and its error is not lost.
import t from 'tap';
import { makeFolder, runTests } from '../support/cli.js';
import { goRepository, goTest, TEST_FILE } from '../support/go.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, editJson, startUpstream } from '../support/upstream.js';

t.jobs = 3;

const goCluster = (isProtected) => `{Config: ´resource "google_container_cluster" "main" {
  name                = "tf-test-a"
  location            = "us-central1-a"
  initial_node_count  = 1
  deletion_protection = ${isProtected}
}´}`;

const CONFIG_FILE = { 'tfvcr.config.ts': CONFIG };
const suiteProject = (t, steps) => makeFolder(t, { ...CONFIG_FILE, 'suites/a.suite.ts': suiteOf({ a: steps }) });
const goProject = (t, test) => goRepository(t, test, CONFIG_FILE);

/** A cluster is deleted, but its operation ends with an error. */
async function failingTheDelete(request, emulator) {
  const response = await emulator(request);
  if (!response.body.includes('DELETE_CLUSTER')) return response;
  return editJson(response, (operation) => Object.assign(operation, { statusMessage: 'a disk was in use' }));
}

/** Gives the result of the one test, once nothing is left of it. */
async function record(t, cwd, args, interfere) {
  const upstream = await startUpstream(t, interfere);
  const { tests } = await runTests(cwd, [...args, ...upstream.flags('record')], CREDENTIALS);
  t.same(await upstream.clusterNames(), []);
  return Object.values(tests)[0];
}

t.test('a suite passes with the error as a note, in its replay too', async (t) => {
  const cwd = suiteProject(t, "[{ config: cluster(c, 'a') }]");
  const result = await record(t, cwd, [], failingTheDelete);
  const { tests } = await runTests(cwd);
  for (const each of [result, tests.a]) {
    passes(t, each);
    t.match(each.notes?.join('\n'), /a disk was in use[\s\S]*A second destroy, with a refresh, succeeded/);
  }
});

t.test('a suite that ends with a destroy step fails', async (t) => {
  const steps = "[{ config: cluster(c, 'a') }, { config: cluster(c, 'a'), destroy: true }]";
  const result = await record(t, suiteProject(t, steps), [], failingTheDelete);
  failsWith(t, result, 'terraform', /^step 2 of 2/, /a disk was in use/);
});

t.test('a Go test fails, as it does in Go', async (t) => {
  const cwd = goProject(t, goTest('A', goCluster(false)));
  const result = await record(t, cwd, [TEST_FILE], failingTheDelete);
  failsWith(t, result, 'terraform', /^the final destroy/, /a disk was in use/, /A second destroy/);
});

t.test('a Go test whose cluster is still protected fails', async (t) => {
  const result = await record(t, goProject(t, goTest('A', goCluster(true))), [TEST_FILE]);
  failsWith(t, result, 'terraform', /^the final destroy/, /protected from deletion, so tfvcr lifted that/);
});

t.test('a Go test does not fail for the destroy of its fixture, which Go would never make', async (t) => {
  async function failingTheNetwork(request, emulator) {
    const response = await emulator(request);
    if (!/"operationType":\s*"delete"/.test(response.body)) return response;
    const error = { errors: [{ message: 'a route was in use' }] };
    return editJson(response, (operation) => Object.assign(operation, { status: 'DONE', error }));
  }
  const test = goTest('A', goCluster(false), '_ = acctest.BootstrapSharedTestNetwork(t, "gke")');
  const result = await record(t, goProject(t, test), [TEST_FILE], failingTheNetwork);
  passes(t, result);
  t.match(result.notes?.join('\n'), /a route was in use/);
});
