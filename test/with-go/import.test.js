// Takes over a go-vcr cassette of the provider's test, made here from the emulator's answers to it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { stringify } from 'yaml';
import { runTests, writeFiles } from '../support/cli.js';
import { CONFIG, CREDENTIALS, PROJECT, startUpstream } from '../support/upstream.js';
import { cassetteOf, compiled, copyOf, edit } from '../support/with-go.js';

const TEST = compiled('Shared_one');
const IMPORT = [...TEST, '--mode', 'record', '--upstream', 'go-vcr:fixtures'];

t.test('an import needs no look-ups, and fails where the test has changed', async (t) => {
  const interactions = [];
  const upstream = await startUpstream(t, async (request, emulator) => {
    const response = await emulator(request);
    const { method, url, body } = request;
    // A provider's recorder does not see the helpers for shared resources.
    if (`${url}${body}`.includes('tf-test-')) {
      const answer = { code: response.status, body: String(response.body), duration: '1ms' };
      interactions.push({ request: { method, url, body: String(body) }, response: answer });
    }
    return response;
  });
  const folder = copyOf(t, 'provider', { 'tfvcr.config.ts': CONFIG });
  edit(folder, 'network/network.go', '"name": name,', '"name": name, "networkProfile": "n1-standard-1",');
  await runTests(folder, [...TEST, ...upstream.flags('live')], CREDENTIALS);
  writeFiles(folder, { 'fixtures/TestAccShared_one.yaml': stringify({ version: 1, interactions }) });

  const changes = [
    ['network.go', '"name": name,', '"name": name, "mtu": 1500,', /body\.mtu: the file has nothing, the request 1500/],
    ['network.go', 'n1-standard-1', 'e2-highmem-16', /the file has "n1-standard-1", the request "e2-highmem-16"/],
    ['network_test.go', '"tf-test-" +', '"tf-test-other-" +', /the request "tf-test-other-/],
  ];
  for (const [file, from, to, message] of changes) {
    const undo = edit(folder, `network/${file}`, from, to);
    t.match((await runTests(folder, IMPORT)).tests.TestAccShared_one, { status: 'failed', failure: { message } }, to);
    t.notOk(existsSync(join(folder, 'cassettes')));
    undo();
  }

  const { tests, stdout } = await runTests(folder, IMPORT);
  t.match(tests.TestAccShared_one, { status: 'passed', cassette: { source: 'imported' } }, stdout);
  t.notMatch(cassetteOf(folder, 'network/TestAccShared_one'), PROJECT);
  t.equal((await runTests(folder, TEST)).exitCode, 0);
  const over = await runTests(folder, [...TEST, '--mode', 'record', '--upstream', 'emulator']);
  t.equal(over.tests.TestAccShared_one.failure.kind, 'refused', 'it counts as from the cloud');
});
