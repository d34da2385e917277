import { mock } from 'node:test';
import t from 'tap';
import { Learner } from '../../../dist/cassette/match/learner.js';
import { Matcher } from '../../../dist/cassette/match/matcher.js';
import { Turns } from '../../../dist/cassette/match/turns.js';
import { cassetteOf, failureOf, get, learn, post, put, RULES, remove, replay } from '../../support/matching.js';
import { entry, request } from '../../support/traffic.js';

const recordingOf = (...requests) => cassetteOf(requests.map((sent) => (sent.phase ? sent : entry(1, sent, 'ok'))));
const orderIn = ({ entries }) => entries.flatMap(({ id, after = [] }) => (id ? [[id, ...after].join(' < ')] : []));

const network = post('/networks', { name: 'a' });
const firewall = post('/firewalls', { name: 'f', network: 'global/networks%2Fa' });

t.test('a write follows the one before it to its resource, and those that made what it names', async (t) => {
  const patch = put('/firewalls/f', { on: true });
  const recording = recordingOf(
    network,
    firewall,
    post('/disks', { name: 'd', note: 'ab a-b' }),
    get('/firewalls/f'),
    patch,
    patch,
    post('/firewalls/f/stop'),
  );
  t.strictSame(orderIn(recording), [
    'POST networks/a',
    'POST firewalls/f < POST networks/a',
    'POST disks/d',
    'PUT firewalls/f < POST firewalls/f',
    'PUT firewalls/f (2) < POST firewalls/f < PUT firewalls/f',
    'POST firewalls/f (2) < POST firewalls/f < PUT firewalls/f (2)',
  ]);
});

t.test('an equal name or number is no mention, unless its collection stands before it', async (t) => {
  const [a, b] = [put('/a/1', { size: 1 }), put('/b/1', { size: 1 })];
  t.strictSame(orderIn(recordingOf(a, b, put('/c/2', { size: 1 }), put('/d/1', { in: 'x/a/1' }))).slice(1), [
    'PUT b/1',
    'PUT c/2',
    'PUT d/1 < PUT a/1',
  ]);
  const twin = (body) =>
    orderIn(recordingOf(network, post('/disks', { name: 'a', ...body }), remove('/disks/a'), remove('/networks/a')));
  t.match(twin({}), { 1: /^POST disks\/a$/, 3: /^DELETE networks\/a < POST networks\/a$/ });
  t.match(twin({ network: 'networks/a' }), { 1: '< POST networks/a', 3: '< DELETE disks/a' });
});

t.test('a delete follows the deletes of what named its resource, in whatever step that was made', async (t) => {
  const destroy = ['/firewalls/f', '/disks/d', '/networks/a'].map((path) => entry('destroy', remove(path), 'ok'));
  t.strictSame(orderIn(recordingOf(network, firewall, post('/disks', { name: 'd' }), ...destroy)).slice(3), [
    'DELETE firewalls/f',
    'DELETE disks/d',
    'DELETE networks/a < DELETE firewalls/f',
  ]);
});

t.test('a write that was refused made nothing, and one after a delete makes anew', async (t) => {
  t.strictSame(orderIn(recordingOf(entry(1, network, 'no', 400), firewall))[1], 'POST firewalls/f');
  t.strictSame(orderIn(recordingOf(remove('/networks/a'), firewall))[1], 'POST firewalls/f');
  const inStep2 = (...requests) => requests.map((sent) => entry(2, sent, 'ok'));
  t.strictSame(orderIn(recordingOf(network, ...inStep2(put('/networks/a', {}), firewall)))[2], 'POST firewalls/f');
  t.strictSame(orderIn(recordingOf(network, ...inStep2(remove('/networks/a'), network, firewall))).slice(2), [
    'POST networks/a < DELETE networks/a',
    'POST firewalls/f < POST networks/a',
  ]);
});

t.test('writes that add elements to one resource commute with each other', async (t) => {
  const NETWORKS = 'https://compute.googleapis.com/compute/v1/projects/p/global/networks';
  const peer = (name) => request('POST', `${NETWORKS}/n/addPeering`, { peer: name });
  const recording = recordingOf(
    request('POST', NETWORKS, { name: 'n' }),
    request('GET', `${NETWORKS}/n`),
    peer('x'),
    peer('y'),
  );
  t.strictSame(orderIn(recording).slice(1), [
    'POST networks/n (2) < POST networks/n',
    'POST networks/n (3) < POST networks/n',
  ]);
});

t.test('a replay in another order fails, and says which write came too early', async (t) => {
  const replaced = recordingOf(remove('/networks/a'), network);
  t.match(
    await failureOf(replay(replaced, [network])),
    /^the writes are out of order: POST networks\/a came before DELETE networks\/a was sent\nIn the recording/,
  );
  t.equal(await failureOf(replay(replaced, [remove('/networks/a'), network])), 'no failure');
  const disk = post('/disks', { name: 'd' });
  t.equal(await failureOf(replay(recordingOf(network, disk), [disk, network])), 'no failure');
});

t.test('a write that no longer waits fails, even where it comes second', async (t) => {
  const matcher = new Matcher(recordingOf(network, firewall), RULES);
  const first = matcher.answer(network);
  await new Promise(setImmediate);
  t.match(await failureOf(matcher.answer(firewall)), 'came before POST networks/a had been answered');
  await first;
});

t.test('an order that a verifying replay does not keep was chance', async (t) => {
  t.strictSame(orderIn(await learn(recordingOf(network, firewall), [firewall, network])), [
    'POST networks/a',
    'POST firewalls/f',
  ]);
  const updates = [1, 2, 3].map((size) => put('/things/t', { size, in: size === 2 ? 'a' : '' }));
  const recording = recordingOf(
    network,
    ...updates,
    entry(2, updates[0], 'ok'),
    entry(2, updates[1], 'ok'),
    entry(2, updates[2], 'ok'),
  );
  const learner = new Learner(recording, RULES);
  learner.free({ phase: 1, id: 'PUT things/t (3)' }, 'PUT things/t (2)');
  const freed = orderIn(learner.conclude());
  t.strictSame([freed[3], freed[6]], ['PUT things/t (3) < PUT things/t', 'PUT things/t (3) < PUT things/t (2)']);
});

t.test('held answers are given when requests have stopped, all at once or one by one', async (t) => {
  const makers = ['a', 'b'].map((name) => ({ phase: 1, id: `POST things/${name}` }));
  const own = { phase: 1, id: 'POST things/c' };
  const entries = [...makers, own, { phase: 1, id: 'PUT things/c', after: [...makers, own].map(({ id }) => id) }];
  async function releasesOf(patience) {
    const turns = new Turns(entries, patience);
    const released = [];
    const holds = [...makers, own].map((it) => turns.hold(it).then(() => released.push(it.id.at(-1))));
    await Promise.race(holds);
    await new Promise(process.nextTick);
    const atFirst = released.join('');
    await Promise.all(holds);
    return `${atFirst} ${released.join('')}`;
  }
  t.equal(await releasesOf(undefined), 'c cab');
  t.equal(await releasesOf({ quietMs: 20, release: 'all' }), 'abc abc');
  t.equal(await releasesOf({ quietMs: 20, release: 'oldest' }), 'a abc');
  t.equal(await releasesOf({ quietMs: 20, release: 'newest' }), 'c cba');
});

t.test('a freed write takes over the order of its own resource, and no other', async (t) => {
  const updates = [
    put('/things/t', { size: 1 }),
    put('/things/t', { size: 2, in: 'a' }),
    put('/things/t', { size: 3 }),
    put('/things/t', { size: 4 }),
  ];
  const elsewhere = [put('/others/o', { in: 't' }), ...updates.map((sent) => entry(2, sent, 'ok'))];
  const recording = recordingOf(network, put('/things/t', { size: 0 }), ...updates, ...elsewhere);
  const learner = new Learner(recording, RULES);
  learner.free({ phase: 1, id: 'PUT things/t (4)' }, 'PUT things/t (3)');
  learner.free({ phase: 1, id: 'PUT others/o' }, 'PUT things/t');
  const { entries } = learner.conclude();
  t.strictSame(entries[4].after, ['PUT things/t', 'PUT things/t (2)']);
  t.notOk('after' in entries[6] || 'after' in entries[0]);
  const others = (list) => list.filter((_, index) => index !== 4 && index !== 6);
  t.strictSame(others(entries), others(recording.entries));
});

t.test('a POST to a collection that is also read is no write to its parent', async (t) => {
  const inParent = (...requests) => orderIn(recordingOf(get('/things/t'), ...requests)).at(-1);
  t.equal(inParent(post('/things/t/stop?now=1')), 'POST things/t');
  t.equal(inParent(get('/things/t/keys'), post('/things/t/keys')), 'POST t/keys');
  t.equal(inParent(post('/things/t', { name: 'n' })), 'POST t/n');
  t.equal(inParent(post('/others/o/stop')), 'POST o/stop');
});

t.test('an answer is held for as long as requests keep coming, up to a limit', async (t) => {
  mock.timers.enable({ apis: ['setTimeout'] });
  t.teardown(() => mock.timers.reset());
  let now = 1000;
  t.capture(performance, 'now', () => now);
  const [maker, later] = [
    { phase: 1, id: 'POST things/a' },
    { phase: 1, id: 'POST things/b' },
  ];
  async function heldFor(busyMs) {
    const turns = new Turns([{ phase: 1, id: 'POST other/c', after: [maker.id, later.id] }]);
    const started = now;
    let releasedAt;
    turns.hold(maker).then(() => {
      releasedAt = now;
    });
    while (releasedAt === undefined) {
      if (now - started <= busyMs) turns.noteRequest();
      if (now - started === 50) turns.hold(later);
      now += 10;
      mock.timers.tick(10);
      await new Promise(process.nextTick);
    }
    return releasedAt - started;
  }
  t.strictSame([await heldFor(0), await heldFor(250), await heldFor(5000)], [100, 350, 1000]);
});
