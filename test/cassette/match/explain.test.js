import t from 'tap';
import { changedWrites, explainMiss, explainUnplayed } from '../../../dist/cassette/match/explain.js';
import { Playback } from '../../../dist/cassette/match/playback.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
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
      'The nearest recorded request is POST /pools, from step 1:',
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
  });
  t.strictSame(reasonFor(entries, put({ size: 0 }, '/pools/b')), ['It was recorded in the final destroy.']);
  t.strictSame(reasonFor(entries, get('/pools/a')), [
    'It was recorded, but not after the writes that have been played so far.',
  ]);
});

t.test('a read is never compared with a write', async (t) => {
  t.strictSame(missOf(inStep(1, put({})), get('/pools/a?alt=json')), {
    kind: 'mismatch',
    message: `the cassette has no answer to GET ${API}/pools/a?alt=json\nIt holds no request of this kind.`,
  });
  t.strictSame(reasonFor(inStep(1, get('/pools/a')), put({})), ['It holds no request of this kind.']);
});

t.test('the write that this step still expects is nearer than an equal one that it does not', async (t) => {
  const entries = [...inStep(1, put({ size: 1 }), put({ size: 2 })), ...inStep(2, put({ size: 3 }))];
  t.equal(reasonFor(entries, put({ size: 1 }), put({ size: 3 }))[1], '  size: recorded 2, sent 3');
  t.equal(reasonFor(entries, put({ size: 1 }), put({ size: 1 }))[1], '  size: recorded 2, sent 1');
});

t.test('of requests to other paths that are equally near, an unplayed one is named', async (t) => {
  const entries = inStep(1, put({}, '/pools/a'), put({}, '/pools/b'));
  t.strictSame(reasonFor(entries, put({}, '/pools/a'), put({}, '/pools/c')), [
    'The nearest recorded request is PUT /pools/b, from step 1:',
    '  (path): recorded /pools/b, sent /pools/c',
  ]);
});

t.test('a request to the same address is nearer than an equal body sent elsewhere', async (t) => {
  const body = { a: 1, b: 1, c: 1, d: 1 };
  const elsewhere = [
    put(body, '/pools/b'),
    request('PATCH', `${API}/pools/a`, body),
    request('PUT', 'https://other.googleapis.com/pools/a', body),
  ];
  const entries = [...inStep(1, elsewhere[0], elsewhere[1]), ...inStep(2, elsewhere[2], put({ a: 2 }))];
  t.strictSame(reasonFor(entries, put(body)).slice(0, 2), [
    'The nearest recorded request is PUT /pools/a, from step 2:',
    '  a: recorded 2, sent 1',
  ]);
});

t.test('of other paths, the one that shares most with the request is named', async (t) => {
  const entries = inStep(1, get('/zones/z/disks/d'), get('/pools/a:describe'), get('/networks/n'));
  t.match(reasonFor(entries, get('/pools/a:inspect'))[0], 'GET /pools/a:describe,');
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
