import t from 'tap';
import { Playback } from '../../../dist/cassette/match/playback.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { CLUSTERS, entry, OPERATIONS, request } from '../../support/traffic.js';

const MISS = undefined;
const POOL = `${CLUSTERS}/c/nodePools/p`;

const get = request('GET', POOL);
const put = (size) => request('PUT', POOL, { size });
const putCluster = (version) => request('PUT', `${CLUSTERS}/c`, { version });
const create = (name) => request('POST', `${CLUSTERS}/c/nodePools`, { nodePool: { name } });
const poll = request('GET', `${OPERATIONS}/op`);
/** Making a pool changes this list, though nothing in the two URLs says so. */
const list = request('GET', 'https://compute.googleapis.com/compute/v1/projects/p/zones/z/instanceGroupManagers');

function replayOf(...entries) {
  const playback = new Playback(entries, trafficRulesOf);
  const answer = (sent) => {
    const found = playback.play(sent);
    return found && JSON.parse(found.response.body);
  };
  return { playback, answersTo: (...requests) => requests.map(answer) };
}

const TWO_STEPS = [
  entry(1, get, 'size 1'),
  entry(1, put(2), 'ok'),
  entry(1, get, 'size 2'),
  entry(2, put(3), 'ok'),
  entry(2, get, 'size 3'),
];

t.test("a read follows the writes played so far, and an extra one never takes a later step's answer", async (t) => {
  const { playback, answersTo } = replayOf(...TWO_STEPS);
  t.strictSame(answersTo(get, get, put(2), get, get), ['size 1', 'size 1', 'ok', 'size 2', 'size 2']);
  playback.enter(2);
  t.strictSame(answersTo(get, put(3), get), ['size 2', 'ok', 'size 3']);
});

t.test('a request that was never recorded is a miss', async (t) => {
  t.strictSame(replayOf(...TWO_STEPS).answersTo(put(4), list), [MISS, MISS]);
  t.strictSame(replayOf().answersTo(get, put(2)), [MISS, MISS]);
});

t.test('a write plays once, in its own step', async (t) => {
  const { playback, answersTo } = replayOf(...TWO_STEPS);
  t.strictSame(answersTo(put(3), put(2), put(2)), [MISS, 'ok', MISS]);
  const late = replayOf(...TWO_STEPS);
  late.playback.enter(2);
  t.strictSame(late.answersTo(put(2)), [MISS]);
  playback.enter('destroy');
  t.strictSame(answersTo(put(3)), [MISS]);
});

t.test('equal writes get their answers in the recorded order', async (t) => {
  const { answersTo } = replayOf(entry(1, put(2), 'first'), entry(1, put(2), 'second'), entry(2, put(2), 'third'));
  t.strictSame(answersTo(put(2), put(2), put(2)), ['first', 'second', MISS]);
});

t.test('the writes that are still owed are those of this step and earlier ones, and never reads', async (t) => {
  const { playback, answersTo } = replayOf(...TWO_STEPS);
  const [, first, , second] = TWO_STEPS;
  t.strictSame(playback.unplayedThrough(1), [first]);
  t.strictSame(playback.unplayedThrough(2), [first, second]);
  answersTo(put(2));
  t.strictSame(playback.unplayedThrough(1), []);
  t.strictSame(playback.unplayedThrough('destroy'), [second]);
});

t.test('a read or a poll of a later step is a miss until that step', async (t) => {
  const { playback, answersTo } = replayOf(
    entry(1, get, 'here'),
    entry(2, poll, 'done'),
    entry('destroy', get, 'gone'),
  );
  t.strictSame(answersTo(get, poll), ['here', MISS]);
  playback.enter(2);
  t.strictSame(answersTo(get, poll), ['here', 'done']);
  playback.enter('destroy');
  t.strictSame(answersTo(get), ['gone']);
});

t.test('a read never sees a write to its resource that was not played', async (t) => {
  t.strictSame(replayOf(entry(1, put(2), 'ok'), entry(1, get, 'size 2')).answersTo(get), [MISS]);
  const { answersTo } = replayOf(entry(1, create('p'), 'ok'), entry(1, create('q'), 'ok'), entry(1, get, 'made'));
  t.strictSame(answersTo(create('q'), get, create('p'), get), ['ok', MISS, 'ok', 'made']);
});

t.test('an answer from before a played write to its resource is out of date', async (t) => {
  const afterWrite = (...entries) => replayOf(entry(1, get, 'size 1'), ...entries).answersTo(put(2), get)[1];
  t.equal(afterWrite(entry(1, put(2), 'ok')), MISS);
  t.equal(afterWrite(entry(1, put(2), 'ok'), entry(2, put(3), 'ok')), MISS);
  t.equal(afterWrite(entry(1, put(2), 'refused', 400)), 'size 1', 'unless the write was refused');
  t.equal(afterWrite(entry(1, put(2), 'ok'), entry(1, put(3), 'ok')), 'size 1', 'or the step is still writing to it');
});

t.test('after two writes to one resource in the other order, a read has seen both', async (t) => {
  const { answersTo } = replayOf(
    entry(1, put(2), 'ok'),
    entry(1, get, 'one write'),
    entry(1, list, 'one write'),
    entry(1, put(3), 'ok'),
    entry(1, get, 'both'),
    entry(1, list, 'both'),
  );
  t.strictSame(answersTo(put(3), put(2), get, list), ['ok', 'ok', 'both', 'both']);
});

t.test('a list gets the earliest answer that has seen all played writes', async (t) => {
  const entries = ['a', 'ab', 'abc'].flatMap((names) => [entry(1, create(names.at(-1)), 'ok'), entry(1, list, names)]);
  const listsAfter = (...names) =>
    replayOf(...entries)
      .answersTo(...names.flatMap((name) => [create(name), list]))
      .filter((answer) => answer !== 'ok');
  t.strictSame(listsAfter('a', 'b', 'c'), ['a', 'ab', 'abc']);
  t.strictSame(listsAfter('b', 'a', 'c'), ['ab', 'ab', 'abc']);
  t.strictSame(listsAfter('c', 'a', 'b'), ['abc', 'abc', 'abc']);
});

t.test('of several answers with no write between them, a read gets the last', async (t) => {
  const { answersTo } = replayOf(entry(1, get, 'starting'), entry(1, get, 'ready'), entry(1, put(2), 'ok'));
  t.strictSame(answersTo(get), ['ready']);
});

t.test('a finished operation moves later reads on, and an ordinary read does not', async (t) => {
  const { answersTo } = replayOf(
    entry(1, create('a'), 'ok'),
    entry(1, list, 'empty'),
    entry(1, create('b'), 'ok'),
    entry(1, get, 'another pool'),
    entry(1, poll, 'a is made'),
    entry(1, list, 'a'),
  );
  t.strictSame(answersTo(create('a'), get, list, poll, list), ['ok', 'another pool', 'empty', 'a is made', 'a']);
});

t.test("until a step has written, a read gets the earlier step's answer", async (t) => {
  const { playback, answersTo } = replayOf(
    entry(1, create('a'), 'ok'),
    entry(1, list, 'a'),
    entry(1, put(2), 'ok'),
    entry(2, create('b'), 'ok'),
    entry(2, list, 'ab'),
  );
  answersTo(create('a'), put(2));
  playback.enter(2);
  t.strictSame(answersTo(list, create('b'), list), ['a', 'ok', 'ab']);
});

t.test("a read that was recorded after another resource's write may come before that write", async (t) => {
  t.strictSame(replayOf(entry(1, create('a'), 'ok'), entry(1, get, 'size 1')).answersTo(get), ['size 1']);
  const { answersTo } = replayOf(entry(1, put(2), 'ok'), entry(1, putCluster(2), 'ok'), entry(1, get, 'size 2'));
  t.strictSame(answersTo(put(2), get), ['ok', 'size 2']);
});

t.test("a pool does not show its cluster's upgrade before that is played", async (t) => {
  const { answersTo } = replayOf(
    entry(1, get, 'version 1'),
    entry(1, create('a'), 'ok'),
    entry(1, putCluster(2), 'ok'),
    entry(1, get, 'version 2'),
  );
  t.strictSame(answersTo(create('a'), get, putCluster(2), get), ['ok', 'version 1', 'ok', 'version 2']);
});

t.test("a pool's own played write counts for more than an unplayed one to its cluster", async (t) => {
  const before = replayOf(
    entry(1, get, 'size 1'),
    entry(1, put(2), 'ok'),
    entry(1, putCluster(2), 'ok'),
    entry(1, get, 'size 2'),
  );
  t.strictSame(before.answersTo(put(2), get), ['ok', 'size 2']);
  const around = replayOf(
    entry(1, putCluster(2), 'ok'),
    entry(1, put(2), 'ok'),
    entry(1, get, 'version 2'),
    entry(1, create('a'), 'ok'),
    entry(1, putCluster(3), 'ok'),
    entry(1, get, 'version 3'),
  );
  t.strictSame(around.answersTo(put(2), create('a'), get), ['ok', 'ok', 'version 2']);
});
