import { deepStrictEqual, equal, ok } from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { keyOf } from '../../../dist/cassette/match/identity.js';
import { Playback } from '../../../dist/cassette/match/playback.js';
import { prune } from '../../../dist/cassette/match/prune.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { holds } from '../../support/property.js';
import { CLUSTERS, entry, OPERATIONS, request } from '../../support/traffic.js';

function keyOfBody(body) {
  const sent = request('PUT', CLUSTERS, body);
  return keyOf(sent, trafficRulesOf(sent));
}

function replayOf(recording) {
  const playback = new Playback(prune(recording, trafficRulesOf), trafficRulesOf);
  return { playback, answer: (sent) => JSON.parse(playback.play(sent)?.response.body ?? 'null') };
}

// Few keys and values, some of which look like paths, so that two bodies often nearly collide.
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, '0', '', null, true, '{}'),
    fc.array(tie('json'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'a.b', 'a[0]', '', 'é'), tie('json'), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
  ),
}));

function withKeysReversed(value) {
  if (Array.isArray(value)) return value.map(withKeysReversed);
  if (value?.constructor !== Object) return value;
  const pairs = Object.entries(value).map(([key, child]) => [key, withKeysReversed(child)]);
  return Object.fromEntries(pairs.reverse());
}

t.test('bodies match if they are equal, whatever the order of their keys, and only then', async (t) => {
  const property = fc.property(fc.array(json, { minLength: 8, maxLength: 8 }), (bodies) => {
    const keys = bodies.map((body) => keyOfBody(withKeysReversed(body)));
    for (const body of bodies) {
      const key = keyOfBody(body);
      deepStrictEqual(
        keys.map((other) => other === key),
        bodies.map((other) => isDeepStrictEqual(other, body)),
      );
    }
  });
  holds(t, property, 50);
});

t.test('a replay reads what the server held, however often either run reads', async (t) => {
  const get = request('GET', `${CLUSTERS}/c`);
  const put = (size) => request('PUT', `${CLUSTERS}/c`, { size });
  const change = fc.record({
    size: fc.nat(2),
    startsStep: fc.boolean(),
    recordedReads: fc.integer({ min: 1, max: 3 }),
    replayedReads: fc.nat(3),
  });
  const property = fc.property(fc.array(change, { maxLength: 6 }), (changes) => {
    const stepOf = (index) => 1 + changes.slice(0, index + 1).filter(({ startsStep }) => startsStep).length;
    const recording = changes.flatMap(({ size, recordedReads }, index) => [
      entry(stepOf(index), put(size), 'ok'),
      ...Array.from({ length: recordedReads }, () => entry(stepOf(index), get, size)),
    ]);
    const { playback, answer } = replayOf([entry(1, get, 'initial'), ...recording]);
    let held = 'initial';
    for (const [index, { size, replayedReads }] of changes.entries()) {
      playback.enter(stepOf(index));
      for (let count = 0; count < replayedReads; count++) equal(answer(get), held);
      equal(answer(put(size)), 'ok');
      held = size;
    }
    equal(answer(get), held);
    deepStrictEqual(playback.unplayedThrough('destroy'), []);
  });
  holds(t, property, 50);
});

t.test('pools made in parallel in one order replay in any other', async (t) => {
  const list = request('GET', 'https://compute.googleapis.com/compute/v1/projects/p/zones/z/instanceGroupManagers');
  const callsFor = (name) => [
    { sent: request('GET', `${CLUSTERS}/c/nodePools/${name}`), answer: 'absent', status: 404 },
    { sent: request('POST', `${CLUSTERS}/c/nodePools`, { nodePool: { name } }), answer: 'ok' },
    { sent: request('GET', `${OPERATIONS}/${name}`), answer: { status: 'DONE' }, finishes: true },
    { sent: request('GET', `${CLUSTERS}/c/nodePools/${name}`), answer: 'present' },
    { sent: list },
  ];
  const names = [...'abcdef'];
  // An order names, for each request, the pool whose turn it is.
  const turns = names.flatMap((name) => callsFor(name).map(() => name));
  const order = fc.shuffledSubarray(turns, { minLength: turns.length });
  function callsIn(turnsInOrder) {
    const pending = new Map(names.map((name) => [name, callsFor(name)]));
    return turnsInOrder.map((name) => ({ name, ...pending.get(name).shift() }));
  }

  const property = fc.property(order, order, (recordedOrder, replayedOrder) => {
    const finished = [];
    const recording = [];
    for (const { name, sent, answer, status, finishes } of callsIn(recordedOrder)) {
      if (finishes) finished.push(name);
      recording.push(entry(1, sent, sent === list ? finished : answer, status));
    }
    const { playback, answer } = replayOf(recording);
    for (const { name, sent, answer: expected } of callsIn(replayedOrder)) {
      if (sent === list) ok(answer(list).includes(name), `the list lacks ${name}`);
      else deepStrictEqual(answer(sent), expected);
    }
    deepStrictEqual(playback.unplayedThrough(1), []);
  });
  holds(t, property, 40);
});
