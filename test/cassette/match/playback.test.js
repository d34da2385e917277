import t from 'tap';
import { changedWrites, explainMiss } from '../../../dist/cassette/match/explain.js';
import { keyOf } from '../../../dist/cassette/match/identity.js';
import { Playback } from '../../../dist/cassette/match/playback.js';
import { prune } from '../../../dist/cassette/match/prune.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { seededRandom } from '../../support/random.js';
import { CLUSTERS, entry, OPERATIONS, request } from '../../support/traffic.js';

const get = request('GET', `${CLUSTERS}/c`);
const put = (size) => request('PUT', `${CLUSTERS}/c`, { update: { size } });
const key = (sent) => keyOf(sent, trafficRulesOf(sent));

function playbackOf(entries) {
  const playback = new Playback(prune(entries, trafficRulesOf), trafficRulesOf);
  const answer = (sent) => {
    const found = playback.play(sent);
    return found && JSON.parse(found.response.body);
  };
  return { playback, answer, explain: (sent) => explainMiss(sent, playback, trafficRulesOf).failure };
}

const TWO_STEPS = [
  entry(1, get, 'old'),
  entry(1, put(2), 'ok'),
  entry(1, get, 'new'),
  entry(2, put(3), 'ok'),
  entry(2, get, 'newest'),
];

t.test("a read follows the writes played so far, and an extra one never takes a later step's answer", async (t) => {
  const { playback, answer } = playbackOf(TWO_STEPS);
  t.same([get, get, put(2), get, get].map(answer), ['old', 'old', 'ok', 'new', 'new']);
  playback.enter(2);
  t.same([get, put(3), get].map(answer), ['new', 'ok', 'newest']);
});

t.test('a write plays once, in its own step', async (t) => {
  const { playback, answer, explain } = playbackOf(TWO_STEPS);
  t.equal(playback.unplayedThrough(1).length, 1);
  t.equal(answer(put(3)), undefined);
  t.equal(answer(put(2)), 'ok');
  t.equal(answer(put(2)), undefined);
  t.match(explain(put(2)).message, /played already/);
  t.match(explain(put(3)).message, /recorded in step 2/);
  t.same(playback.unplayedThrough(1), []);
  t.equal(playback.unplayedThrough('destroy').length, 1);
});

t.test('a read sees neither a write that was not played nor the time before one that was', async (t) => {
  t.equal(playbackOf([entry(1, put(2), 'ok'), entry(1, get, 'new')]).answer(get), undefined);
  const { answer } = playbackOf([entry(1, get, 'old'), entry(1, put(2), 'ok')]);
  t.same([put(2), get].map(answer), ['ok', undefined]);
});

t.test('waiting is dropped, but a refusal that the test ended on stays', async (t) => {
  const poll = request('GET', `${OPERATIONS}/op`);
  const busy = { error: { message: 'Cluster is running incompatible operation op.' } };
  const entries = [
    entry(1, put(2), {}, 429),
    entry(1, put(2), {}, 503),
    entry(1, put(2), busy, 400),
    entry(1, put(2), 'ok'),
    entry(1, poll, { status: 'RUNNING' }),
    entry(1, get, { status: 'RECONCILING' }),
    entry(1, poll, { status: 'DONE' }),
    entry(1, get, { status: 'RUNNING' }),
    entry(2, put(3), {}, 429),
  ];
  t.same(
    prune(entries, trafficRulesOf),
    [3, 6, 7, 8].map((index) => entries[index]),
  );
});

t.test('a miss names the nearest request and each path with both values', async (t) => {
  const create = (name, diskSizeGb) =>
    request('POST', `${CLUSTERS}/c/nodePools`, { nodePool: { name, config: { diskSizeGb } } });
  const { explain } = playbackOf([
    entry(1, put(2), 'ok'),
    entry(1, create('a', 10), 'ok'),
    entry(1, create('b', 50), 'ok'),
  ]);
  const { kind, message, changes } = explain(create('b', 60));
  t.equal(kind, 'mismatch');
  t.match(
    message,
    /nearest recorded request is POST \S+\/nodePools, from step 1:\n {2}nodePool.config.diskSizeGb: recorded 50, sent 60$/,
  );
  t.match(changes, [{ path: 'nodePool.config.diskSizeGb', recorded: '50', sent: '60' }]);
});

t.test('two recordings differ by changed, added and dropped writes', async (t) => {
  const [remove, create] = [request('DELETE', `${CLUSTERS}/c`), request('POST', CLUSTERS, { cluster: { name: 'c' } })];
  const recording = (...requests) => requests.map((sent) => entry(1, sent, {}));
  t.same(changedWrites(recording(put(1), get), recording(put(1)), trafficRulesOf), []);
  t.match(changedWrites(recording(put(1), remove), recording(put(2), create), trafficRulesOf), [
    { path: 'update.size', recorded: '1', sent: '2' },
    { request: /^POST/, path: '', sent: 'sent' },
    { request: /^DELETE/, path: '', recorded: 'sent' },
  ]);
});

t.test('values that only look alike do not match', async (t) => {
  const bodies = [
    '{}',
    '{"a":null}',
    '{"a":0}',
    '{"a":"0"}',
    '{"a":[]}',
    '{"a":{}}',
    '{"a":{"b":1}}',
    '{"a.b":1}',
    '{"a":[1,2]}',
    '{"a":[2,1]}',
    '{"a":9007199254740992}',
    '{"a":9007199254740993}',
    '',
    `${'['.repeat(5000)}${']'.repeat(5000)}`,
  ];
  t.equal(new Set(bodies.map((body) => key(request('PUT', CLUSTERS, Buffer.from(body))))).size, bodies.length);
  const urls = ['?a=1', '?a=2', '?a=1&a=2', '/x', ''].map((end) => CLUSTERS + end);
  t.equal(new Set([...urls, CLUSTERS.replace('container', 'other')].map((url) => key(request('GET', url)))).size, 6);
  t.equal(
    key(request('GET', `${CLUSTERS}?a=1&b=2`)),
    key(request('GET', `${CLUSTERS}?b=2&a=1`, undefined, { x: 'y' })),
  );
});

t.test('property: the order of keys never counts, and a changed value always does', async (t) => {
  const random = seededRandom(1);
  const objectOf = (depth) =>
    Object.fromEntries(
      ['a', 'b', 'c.d', 'é'].map((name) => [
        name,
        depth > 0 && random.next() < 0.4 ? objectOf(depth - 1) : random.pick([1, 'x', true, null, [1, 2]]),
      ]),
    );
  const isObject = (value) => value?.constructor === Object;
  const shuffled = (value) =>
    isObject(value)
      ? Object.fromEntries(random.shuffle(Object.entries(value)).map(([name, it]) => [name, shuffled(it)]))
      : value;
  const altered = (value) => {
    const name = isObject(value) && random.pick(Object.keys(value));
    return name ? { ...value, [name]: altered(value[name]) } : 'other';
  };
  const keyOfBody = (body) => key(request('PUT', CLUSTERS, body));
  const bodies = Array.from({ length: 200 }, () => objectOf(3));
  t.same(
    bodies.filter(
      (body) => keyOfBody(body) !== keyOfBody(shuffled(body)) || keyOfBody(body) === keyOfBody(altered(body)),
    ),
    [],
  );
});

t.test('property: pools made in one order replay in any other', async (t) => {
  const list = request('GET', 'https://compute.googleapis.com/compute/v1/projects/p/zones/z/instanceGroupManagers');
  const callsFor = (name) => [
    request('GET', `${CLUSTERS}/c/nodePools/${name}`),
    request('POST', `${CLUSTERS}/c/nodePools`, { nodePool: { name } }),
    request('GET', `${OPERATIONS}/${name}`),
    request('GET', `${CLUSTERS}/c/nodePools/${name}`),
    list,
  ];
  function* interleaved(random) {
    const running = [...'abcdefgh'].map((name) => ({ name, at: 0 }));
    while (running.length > 0) {
      const pool = random.pick(running);
      yield { ...pool, sent: callsFor(pool.name)[pool.at] };
      if (++pool.at === 5) running.splice(running.indexOf(pool), 1);
    }
  }
  const wrong = [];
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const finished = [];
    const recorded = [...interleaved(random)].map(({ name, at, sent }) => {
      if (at === 2) finished.push(name);
      return entry(1, sent, ['absent', 'ok', { status: 'DONE' }, 'present', [...finished]][at], at === 0 ? 404 : 200);
    });
    const { playback, answer } = playbackOf(recorded);
    for (const { name, at, sent } of interleaved(random)) {
      const got = answer(sent);
      const isRight = [
        got === 'absent',
        got === 'ok',
        got?.status === 'DONE',
        got === 'present',
        got?.includes?.(name),
      ][at];
      if (!isRight) wrong.push({ seed, name, at, got });
    }
    wrong.push(...playback.unplayedThrough(1));
  }
  t.same(wrong, []);
});
