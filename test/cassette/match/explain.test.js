import t from 'tap';
import { changedWrites } from '../../../dist/cassette/match/changed-writes.js';
import { explainMiss, explainUnplayed } from '../../../dist/cassette/match/explain.js';
import { Playback } from '../../../dist/cassette/match/playback.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { form } from '../../support/matching.js';
import { entry, request } from '../../support/traffic.js';

const API = 'https://example.googleapis.com';
const get = (path) => request('GET', API + path);
const put = (body, path = '/pools/a') => request('PUT', API + path, body);
const create = (name, config) => request('POST', `${API}/pools`, { pool: { name, config } });
const inStep = (phase, ...requests) => requests.map((sent) => entry(phase, sent, {}));

/** The failure for the last request, in step 1, after the others have been played. */
function missOf(entries, ...requests) {
  const playback = new Playback(entries, trafficRulesOf);
  for (const sent of requests.slice(0, -1)) playback.play(sent);
  return explainMiss(requests.at(-1), playback, trafficRulesOf).failure;
}
const reasonFor = (...args) =>
  missOf(...args)
    .message.split('\n')
    .slice(1);

t.test('a miss names the nearest request and each path with both values', async (t) => {
  const entries = inStep(1, put({}), create('a', { disk: 10, spot: true }), create('b', { disk: 50, spot: true }));
  t.strictSame(missOf(entries, create('b', { disk: 60, image: 'cos' })), {
    kind: 'mismatch',
    message: [
      'the cassette has no answer to POST https://example.googleapis.com/pools',
      'It replaces POST /pools, from step 1:',
      '  pool.config.disk: recorded 50, sent 60',
      '  pool.config.spot: recorded true, sent nothing',
      '  pool.config.image: recorded nothing, sent "cos"',
    ].join('\n'),
    changes: [
      { request: 'POST /pools', path: 'pool.config.disk', recorded: '50', sent: '60' },
      { request: 'POST /pools', path: 'pool.config.spot', recorded: 'true', sent: undefined },
      { request: 'POST /pools', path: 'pool.config.image', recorded: undefined, sent: '"cos"' },
    ],
  });
});

t.test('a miss of a recorded request says why that could not answer', async (t) => {
  const entries = [...inStep(1, put({ size: 2 }), get('/pools/a')), ...inStep('destroy', put({ size: 0 }, '/pools/b'))];
  t.strictSame(missOf(entries, put({ size: 2 }), put({ size: 2 })), {
    kind: 'mismatch',
    message: `the cassette has no answer to PUT ${API}/pools/a\nIt has been played already, and a write plays once.`,
    changes: [{ request: 'PUT /pools/a', path: '', sent: 'sent' }],
  });
  t.strictSame(reasonFor(entries, put({ size: 0 }, '/pools/b')), ['It was recorded in the final destroy.']);
  t.strictSame(reasonFor(entries, get('/pools/a')), [
    'It was recorded, but not after the writes that have been played so far.',
  ]);
});

t.test('a request like no recorded one is new, and is compared with nothing', async (t) => {
  const entries = inStep(
    1,
    create('a', { disk: 10 }),
    put({}),
    get('/pools/a'),
    request('POST', `${API}/pools/a:stop`),
  );
  t.strictSame(missOf(entries, request('POST', `${API}/accounts`, { name: 'a' })), {
    kind: 'mismatch',
    message: `the cassette has no answer to POST ${API}/accounts\nIt is a new request: the recording has none like it in this step.`,
    changes: [{ request: 'POST /accounts', path: '', sent: 'sent' }],
  });
  const others = [
    request('PATCH', `${API}/pools/a`, {}),
    request('PUT', 'https://other.googleapis.com/pools/a', {}),
    request('POST', `${API}/pools/a:start`),
    put({}, '/pools/a/disks/d-1'),
  ];
  for (const sent of others) t.match(reasonFor(entries, sent), [/^It is a new request: /]);
  t.match(reasonFor(entries, create('a', { disk: 10 }), create('b', { disk: 10 })), [/^It is a new request: /]);
  t.strictSame(reasonFor(inStep(1, put({})), get('/pools/a')), [
    'It is a new request: the recording has none like it.',
  ]);
  t.match(reasonFor(inStep(2, get('/pools/a?view=1')), get('/pools/a?view=2')), [/^It is a new request: /]);
  const action = (name) => form({ Action: name, UserName: 'u' });
  t.match(reasonFor(inStep(1, action('TagUser')), action('UpdateUser')), [/^It is a new request: /]);
});

t.test('a delete in the place of an update is named as that', async (t) => {
  const deletion = request('DELETE', `${API}/pools/a`);
  const playback = new Playback([...inStep(1, put({ size: 2 })), ...inStep('destroy', deletion)], trafficRulesOf);
  const miss = explainMiss(deletion, playback, trafficRulesOf);
  t.match(miss, { wasUpdate: true, message: /\nIt was an update \(PUT \/pools\/a\), now a delete or a replacement.$/ });
  t.match(miss.failure.changes, [
    { request: 'DELETE /pools/a', sent: 'sent' },
    { request: 'PUT /pools/a', recorded: 'sent' },
  ]);
  playback.play(put({ size: 2 }));
  t.match(explainMiss(deletion, playback, trafficRulesOf), {
    wasUpdate: false,
    message: /recorded in the final destroy/,
  });
  t.equal(explainMiss(create('b'), playback, trafficRulesOf).wasUpdate, false);
});

t.test('the write that this step still expects is nearer than an equal one that it does not', async (t) => {
  const entries = [...inStep(1, put({ size: 1 }), put({ size: 2 })), ...inStep(2, put({ size: 3 }))];
  t.equal(reasonFor(entries, put({ size: 1 }), put({ size: 3 }))[1], '  size: recorded 2, sent 3');
  t.equal(reasonFor(entries, put({ size: 1 }), put({ size: 1 }))[1], '  size: recorded 2, sent 1');
});

t.test('the same call for a resource of another name is offered as that, if it is still expected', async (t) => {
  const entries = inStep(1, put({}, '/pools/p-1'), put({}, '/pools/p-2'), put({ a: 1 }, '/pools/p-4'));
  t.strictSame(reasonFor(entries, put({}, '/pools/p-1'), put({}, '/pools/c')), [
    'It is a new request, unless it is this one under another name: PUT /pools/p-2, from step 1:',
    '  (path): recorded /pools/p-2, sent /pools/c',
  ]);
  t.match(reasonFor(inStep(1, create('a')), create('b'))[1], 'pool.name: recorded "a", sent "b"');
});

t.test('a read is compared with the nearest read, of this step or an earlier one', async (t) => {
  const entries = inStep(1, get('/zones/z-1/disks/d-1'), get('/zones/z-2/disks/d-1'), get('/pools/a?view=1'));
  t.match(reasonFor(entries, get('/zones/z-2/disks/d-2'))[0], 'GET /zones/z-2/disks/d-1,');
  t.strictSame(missOf(entries, get('/pools/a?view=2')).changes, [
    { request: 'GET /pools/a', path: '?view', recorded: '"1"', sent: '"2"' },
  ]);
});

t.test('a message lists 25 paths and counts the rest, and the result keeps them all', async (t) => {
  const missWith = (count) => missOf(inStep(1, put(Array(count).fill(0))), put(Array(count).fill(1)));
  t.match(missWith(25).message, /\n {2}\[24\]: recorded 0, sent 1$/);
  t.match(missWith(27).message, /\n {2}\[24\]: recorded 0, sent 1\n {2}and 2 more$/);
  t.equal(missWith(27).changes.length, 27);
});

t.test('unplayed writes are listed with their resource and step', async (t) => {
  const writes = [...inStep(2, create('extra')), ...inStep('destroy', request('DELETE', `${API}/pools/a`))];
  t.strictSame(explainUnplayed(writes, trafficRulesOf).failure, {
    kind: 'unplayed',
    message: [
      'the cassette holds writes that were never sent:',
      '  POST /pools (extra, recorded in step 2)',
      '  DELETE /pools/a (a, recorded in the final destroy)',
    ].join('\n'),
    changes: [
      { request: 'POST /pools', path: '', recorded: 'sent' },
      { request: 'DELETE /pools/a', path: '', recorded: 'sent' },
    ],
  });
});

const changes = (old, fresh) => changedWrites(old, fresh, trafficRulesOf);
const sizeChange = (recorded, sent) => ({ request: 'PUT /pools/a', path: 'size', recorded, sent });

t.test('two recordings do not differ by their reads, or by the order or step of their writes', async (t) => {
  const old = inStep(1, put({ size: 1 }), put({ size: 2 }), get('/old'));
  t.strictSame(changes(old, inStep(2, get('/new'), put({ size: 2 }), put({ size: 1 }))), []);
});

t.test('two recordings differ by changed, added and dropped writes', async (t) => {
  const old = inStep(1, request('DELETE', `${API}/pools/a`), put({ size: 1 }));
  t.strictSame(changes(old, inStep(1, create('b'), put({ size: 2 }))), [
    { request: 'POST /pools', path: '', sent: 'sent' },
    sizeChange('1', '2'),
    { request: 'DELETE /pools/a', path: '', recorded: 'sent' },
  ]);
});

t.test('an old write accounts for only one new one', async (t) => {
  const added = { request: 'PUT /pools/a', path: '', sent: 'sent' };
  const old = inStep(1, put({ size: 1 }));
  t.strictSame(changes(old, inStep(1, put({ size: 1 }), put({ size: 1 }))), [added]);
  t.strictSame(changes(old, inStep(1, put({ size: 2 }), put({ size: 3 }))), [sizeChange('1', '2'), added]);
  t.strictSame(changes(old, inStep(1, put({ size: 2 }), put({ size: 1 }))), [added]);
});

t.test('a changed write is compared with one of its own step, or else with one of any step', async (t) => {
  const old = [...inStep(1, put({ size: 1 })), ...inStep(2, put({ size: 2 }))];
  t.strictSame(changes(old, inStep(2, put({ size: 5 })))[0], sizeChange('2', '5'));
  t.strictSame(changes(old, inStep(3, put({ size: 5 })))[0], sizeChange('1', '5'));
});
