// Recording, verifying and replaying as a whole, with a function in the place of Terraform and another as the cloud.
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { folderStore, unverifiedStore } from '../../dist/cassette/store.js';
import { failureOf } from '../../dist/model/errors.js';
import { jsonResponse } from '../../dist/model/exchange.js';
import { openMode, withCassette } from '../../dist/session/with-cassette.js';
import { makeFolder } from '../support/cli.js';
import { get, post, put } from '../support/matching.js';
import { FACTS } from '../support/traffic.js';

t.jobs = 8;

/** Keeps one thing, and gives it an id, a time and an address. `defaults` are what else it fills in. */
function cloudWith(defaults = {}) {
  let thing;
  return async ({ method, body }) => {
    const made = { id: randomUUID(), createTime: new Date().toISOString(), ip: `10.0.0.${randomBytes(1)[0]}` };
    if (method !== 'GET') thing = { ...made, ...defaults, ...JSON.parse(body) };
    const headers = {
      date: new Date().toUTCString(),
      'x-request-id': randomUUID(),
      'x-api-version': '7',
      'set-cookie': 'a=b',
    };
    return jsonResponse(200, thing, headers);
  };
}

/** `script` gets a function that sends a request, the session's seed, and the number of the run. */
function projectWith(t, source = 'custom') {
  const folder = makeFolder(t);
  const store = folderStore(folder, folder);
  const keptFile = join(folder, '.tfvcr/unverified/s/a.har');
  const choice = { mode: 'record', upstream: 'emulator', unverified: unverifiedStore(folder) };
  const modeFor = (more) => openMode({ ...choice, ...more }, [], { config: {}, env: {} });
  let runs = 0;
  function take(mode, script, more) {
    async function run({ recorder, seed }) {
      runs += 1;
      const send = async (sent) => JSON.parse((await recorder.handle(sent)).body);
      await script(send, seed, runs);
      const facts = { terraform: FACTS.terraform, providers: {} };
      return Promise.resolve()
        .then(() => recorder.checkPhase())
        .then(
          () => ({ facts, ...more }),
          (error) => ({ facts, failure: failureOf(error) }),
        );
    }
    return withCassette(mode, store, { id: { service: 's', name: 'a' }, clouds: [], config: {}, env: {}, run });
  }
  return {
    record: async (script, defaults, more) =>
      take({ ...(await modeFor({})), upstream: { source, open: () => cloudWith(defaults) } }, script, more),
    resume: async (script) => take(await modeFor({ resumes: true }), script),
    isKept: () => existsSync(keptFile),
    kept: () => readFileSync(keptFile, 'utf8'),
    replay: (script) => take({ name: 'replay' }, script),
    lines: () => readFileSync(join(folder, 's/a.har'), 'utf8').split('\n'),
  };
}

const sized = (size) => async (send, seed) => {
  const { id } = await send(post('/things', { name: `tf-test-${seed}`, token: randomUUID(), size }));
  await send(get(`/things/${id}`));
};
const changedLines = (before, after) =>
  after.filter((line, index) => line !== before[index]).map((line) => line.trim());

t.test('recording again changes one line, and a changed field only its own', async (t) => {
  const project = projectWith(t);
  const seeds = [];
  t.match(await project.record(sized(1)), { failure: undefined, notes: [/lets them vary: token/] });
  const first = project.lines();
  t.match(first.join('\n'), '"x-api-version"');
  t.notMatch(first.join('\n'), /x-request-id|set-cookie|"date"/);

  const noting = (send, seed) => sized(1)(send, seeds[seeds.push(seed) - 1]);
  t.match(await project.record(noting), { failure: undefined, changes: { length: 0 } });
  t.match(changedLines(first, project.lines()), { length: 1, 0: /^"recordedAt": / });
  t.match(await project.replay(noting), { failure: undefined });
  t.equal(new Set(seeds).size, 1, 'a replay has the names of the last recording');
  t.notMatch(first.join('\n'), seeds[0]);

  t.match(await project.record(sized(2)), { changes: { length: 1, 0: { path: 'size', recorded: '1', sent: '2' } } });
  t.match(changedLines(first, project.lines()).slice(1), {
    length: 3,
    0: /"size\\":2/,
    1: '"size": 2',
    2: '"size": 2',
  });
});

t.test("a change in the cloud's answers is kept", async (t) => {
  const project = projectWith(t);
  await project.record(sized(1), { version: '1.34.1-gke.1000', bytes: '17179869184' });
  const first = project.lines();
  await project.record(sized(1), { version: '1.35.0-gke.2000', bytes: '34359738368' });
  t.same(
    [...new Set(changedLines(first, project.lines()).slice(1))],
    ['"version": "1.35.0-gke.2000",', '"bytes": "34359738368",'],
  );
});

t.test('one lucky replay saves nothing', async (t) => {
  const { failure } = await projectWith(t).record((send, _seed, run) =>
    send(put('/things/a', { size: run < 3 ? 4 : 8 })),
  );
  t.match(failure, { kind: 'nondeterministic', message: /A value differs from run to run.*size: recorded 4, sent 8/s });
});

t.test('a clock that counts seconds is seen, however fast the test is', async (t) => {
  const project = projectWith(t);
  const stamped = (offset) => (send) =>
    send(put('/things/a', { at: `${new Date(Date.now() + offset).toISOString().slice(0, 19)}Z` }));
  await project.record(stamped(0));
  t.match(await project.replay(stamped(60_000)), { failure: undefined });
  t.match(await project.replay(stamped(400 * 86_400_000)), { failure: { kind: 'mismatch' } });
});

t.test('a replay that fails for another cause is not blamed on a value', async (t) => {
  const { failure } = await projectWith(t).record((send, _seed, run) => run === 1 && send(put('/things/a', {})));
  t.match(failure, {
    kind: 'nondeterministic',
    message: /^The test passed, but .* was saved.\nthe cassette holds writes/,
  });
});

t.test('a value that a check compares with, or that seems to be a secret, may not vary', async (t) => {
  const values = [];
  const named = (field) => (send) => send(put('/things/a', { [field]: values[values.push(randomUUID()) - 1] }));
  const checked = await projectWith(t).record(named('label'), {}, { checkedValues: values });
  t.match(checked.failure, { kind: 'nondeterministic', message: /hide what the test checks: label\nA check compares/ });
  const project = projectWith(t);
  values.length = 0;
  const secret = await project.record(named('dbCredential'));
  t.match(secret.failure, { kind: 'refused', message: 'scrub: [{ field: "dbCredential" }]' });
  t.notMatch(project.kept(), values[0], 'nor is it in the recording that is kept');
});

t.test('a password that is new in each run is kept out, and one that was changed is a mismatch', async (t) => {
  const sending = (password) => (send) => send(put('/things/a', { rootPassword: password() }));
  const random = projectWith(t);
  t.match(await random.record(sending(randomUUID)), { failure: undefined });
  t.match(await random.replay(sending(randomUUID)), { failure: undefined });

  const fixed = projectWith(t);
  await fixed.record(sending(() => 'MARK-first-Zq81xw'));
  t.notMatch(fixed.lines().join(), 'MARK');
  t.match(await fixed.replay(sending(() => 'MARK-first-Zq81xw')), { failure: undefined });
  const { failure } = await fixed.replay(sending(() => 'MARK-other-Zq81xw'));
  t.match(failure, { kind: 'mismatch', message: /rootPassword/ });
  t.notMatch(failure.message, 'MARK');

  const weak = projectWith(t);
  await weak.record(sending(() => 'hunter2000'));
  t.match(weak.lines().join(), '"guessable"', 'a weak one leaves nothing to try guesses against');
});

t.test('a recording whose replay failed is kept, and saved by a second try that needs no cloud', async (t) => {
  const project = projectWith(t);
  const write = (send) => send(put('/things/a', { size: 4 }));
  t.match((await project.resume(write)).failure, { kind: 'missing-cassette', message: /none to resume/ });
  let isFirst = true;
  const onlyOnce = async (send) => {
    if (isFirst) await write(send);
    isFirst = false;
  };
  t.match(await project.record(onlyOnce), {
    canResume: true,
    failure: { message: /The run against the upstream passed. Its traffic is kept in .tfvcr.unverified.s.a.har/ },
  });
  t.match((await project.replay(write)).failure, { kind: 'missing-cassette' });
  t.match((await project.resume(onlyOnce)).failure, { kind: 'nondeterministic' });
  t.ok(project.isKept());
  t.match(await project.resume(write), { failure: undefined, cassette: { source: 'custom' } });
  t.notOk(project.isKept());
  t.match(await project.replay(write), { failure: undefined });
});

t.test('an import whose replay failed is not kept, so --resume cannot save it unchecked', async (t) => {
  const project = projectWith(t, 'imported');
  const write = (send) => send(put('/things/a', { size: 4 }));
  const outcome = await project.record((send, _seed, run) => run === 1 && write(send));
  t.match(outcome, { failure: { kind: 'nondeterministic' }, canResume: undefined });
  t.match((await project.resume(write)).failure, { kind: 'missing-cassette' });
});

t.test('writes that only happened to come in order are freed, and those that wait are not', async (t) => {
  const [network, firewall] = [post('/networks', { name: 'n' }), post('/firewalls', { name: 'f', network: 'n' })];
  const together = (send) =>
    Promise.all([send(network), new Promise((done) => setTimeout(done, 30)).then(() => send(firewall))]);
  const inTurn =
    (...requests) =>
    async (send) => {
      for (const sent of requests) await send(sent);
    };
  const project = projectWith(t);
  await project.record(together);
  t.match(await project.replay(inTurn(firewall, network)), { failure: undefined });
  await project.record(inTurn(network, firewall));
  t.match(await project.replay(inTurn(firewall, network)), { failure: { kind: 'mismatch', message: 'out of order' } });
});
