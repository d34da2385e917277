// A cluster whose create or delete gets no clear answer is deleted, or named with a command that deletes it.
import t from 'tap';
import { makeFolder, runAdvice, runTests } from '../support/cli.js';
import { failsWith, passes, suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, refusal, startUpstream } from '../support/upstream.js';

t.jobs = 3;

const page = (status) => ({ status, headers: { 'content-type': 'text/html' }, body: Buffer.from('<html>No</html>') });
const isCreate = ({ method, url }) => method === 'POST' && url.includes('/clusters?');

/** The first create takes effect, and gets this answer. */
function answeringCreateWith(answer) {
  let hasStruck = false;
  return async (request, emulator) => {
    const response = await emulator(request);
    if (hasStruck || !isCreate(request)) return response;
    hasStruck = true;
    return answer;
  };
}

/** `mend` ends the interference. */
async function record(t, interfere, config = "cluster(c, 'a')", args = []) {
  let isMended = false;
  const upstream = await startUpstream(t, (request, emulator) =>
    isMended ? emulator(request) : interfere(request, emulator),
  );
  const cwd = makeFolder(t, {
    'tfvcr.config.ts': CONFIG,
    'suites/a.suite.ts': suiteOf({ a: `[{ config: ${config} }]` }),
  });
  const { tests } = await runTests(cwd, [...upstream.flags('record'), ...args], CREDENTIALS);
  async function follow(pattern) {
    isMended = true;
    t.equal((await upstream.clusterNames()).length, 1);
    const [command] = pattern.exec(tests.a.failure.message);
    t.match(await runAdvice(command, { cwd, env: CREDENTIALS }), { exitCode: 0 }, command);
    t.same(await upstream.clusterNames(), []);
  }
  return { result: tests.a, upstream, follow };
}

const SWEEP = /tfvcr sweep .*/;
const DESTROY = /tfvcr exec .*/;

for (const [name, answer] of Object.entries({
  'a 499': refusal(499, 'The operation was cancelled.'),
  "a gateway's 408": page(408),
  'a page with status 200': page(200),
  'gzip that is none': { status: 200, headers: { 'content-encoding': 'gzip' }, body: Buffer.from('plain') },
})) {
  t.test(`a cluster whose create is answered with ${name} is deleted`, async (t) => {
    const { result, upstream } = await record(t, answeringCreateWith(answer));
    t.match(result, { status: 'failed', notes: [/left \S+tf-test-a-\w+ behind, so tfvcr deleted it/] });
    t.same(await upstream.clusterNames(), []);
  });
}

t.test('one with a name of its own is left to the user, with a command that works', async (t) => {
  const config = "cluster(c, 'a').replace(c.uniqueName('a'), 'demo')";
  const { result, follow } = await record(t, answeringCreateWith(page(504)), config);
  failsWith(t, result, 'leak', /clusters\/demo still exists/, /Unless it was there before/);
  await follow(SWEEP);
});

t.test("a gateway's 404 does not mean gone", async (t) => {
  let isDown = false;
  const { result, follow } = await record(t, (request, emulator) => {
    isDown ||= request.method === 'DELETE';
    return isDown ? page(404) : emulator(request);
  });
  failsWith(t, result, 'leak', /may still exist: reading it gave 404, not the API's "not found"/);
  await follow(SWEEP);
});

t.test('the kept state of a failed destroy can be destroyed', async (t) => {
  const refusingDeletes = (request, emulator) => (request.method === 'DELETE' ? refusal(403, 'No') : emulator(request));
  const { result, follow } = await record(t, refusingDeletes);
  failsWith(t, result, 'leak', /google_container_cluster.main/);
  await follow(DESTROY);
});

t.test('a create that is still on its way when the test is cut short is waited for', async (t) => {
  const slowly = async (request, emulator) => {
    if (isCreate(request)) await new Promise((done) => setTimeout(done, 12_000));
    return emulator(request);
  };
  const { result, upstream } = await record(t, slowly, undefined, ['--timeout', '8']);
  failsWith(t, result, 'timeout');
  t.same(await upstream.clusterNames(), []);
  t.ok(upstream.requests.some(({ method }) => method === 'DELETE'));
});

t.test('a protected cluster is destroyed', async (t) => {
  const config = "cluster(c, 'a').replace('deletion_protection = false', '')";
  const { result, upstream } = await record(t, (request, emulator) => emulator(request), config);
  passes(t, result);
  t.same(await upstream.clusterNames(), []);
});
