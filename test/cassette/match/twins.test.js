// Like resources with random names, which only their dependents tell apart.
import { deepStrictEqual } from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { Matcher } from '../../../dist/cassette/match/matcher.js';
import { cassetteOf, failureOf, get, learn, post, put, RULES, remove, replay } from '../../support/matching.js';
import { entry } from '../../support/traffic.js';

const pool = (name) => [post('/pools', { name }), { name }];
const read = (name) => [get(`/pools/${name}`), { name }];
const alert = (index, on) => [post('/alerts', { name: `alert${index}`, on }), { on }];
const requestsOf = (calls) => calls.map(([sent]) => sent);
const varyingOf = (values, pattern = '[a-z]{8}') => values.map((value) => ({ name: 'name', value, pattern }));
// Without the order of writes, so that no answer is held.
const recordingOf = (calls, varying) => ({
  facts: cassetteOf([], { varying }).facts,
  entries: calls.map((call) => entry(1, ...call)),
});

const [A, B, C] = ['aaaaaaaa', 'bbbbbbbb', 'cccccccc'];
const [X, Y, Z] = ['xxxxxxxx', 'yyyyyyyy', 'zzzzzzzz'];
const life = (name, index) => [pool(name), read(name), alert(index, name), [remove(`/pools/${name}`), name]];
const TWO = [pool(A), pool(B), alert(0, A), alert(1, B)];

t.test('twins replay in any order, and each answer has the name of its request', async (t) => {
  const cassette = recordingOf([A, B, C].flatMap(life), varyingOf([A, B, C]));
  const turns = [0, 1, 2].flatMap((index) => life(A, index).map(() => index));
  const property = fc.asyncProperty(fc.shuffledSubarray(turns, { minLength: turns.length }), async (order) => {
    const lives = [X, Y, Z].map(life);
    const calls = order.map((index) => lives[index].shift());
    deepStrictEqual(
      await replay(cassette, requestsOf(calls)),
      calls.map(([, answer]) => answer),
    );
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 100 }));
});

t.test('twins are learned although they came crosswise, and keep their order of writes', async (t) => {
  const crossed = (first, second) => requestsOf([pool(second), pool(first), alert(0, first), alert(1, second)]);
  const recording = cassetteOf(TWO.map((call) => entry(1, ...call)));
  const known = await learn(recording, crossed(X, Y), crossed('mmmmmmmm', 'nnnnnnnn'));
  t.strictSame(known.entries, recording.entries);
  t.equal(await failureOf(replay(known, requestsOf([pool(Y), alert(1, Y), pool(X), alert(0, X)]))), 'no failure');
  const matcher = new Matcher(known, RULES);
  const [held, early] = requestsOf([pool(Y), alert(1, Y)]).map((sent) => matcher.answer(sent));
  t.match(await failureOf(early), 'out of order');
  t.match(String((await held).body), Y);
});

t.test('two recordings list twins in one order, whichever came first', async (t) => {
  const listed = async (...pools) => {
    const recording = recordingOf([...pools.map(pool), alert(0, A), alert(1, B)]);
    const { facts } = await learn(recording, requestsOf([pool(X), pool(Y), alert(0, X), alert(1, Y)]));
    return facts.varying.map(({ value }) => value);
  };
  t.strictSame(await listed(B, A), await listed(A, B));
});

t.test('dependents that are wired in another way are a mismatch', async (t) => {
  const cassette = recordingOf(TWO, varyingOf([A, B]));
  for (const calls of [
    [pool(X), pool(Y), alert(0, X), alert(1, X)],
    [pool(X), pool(Y), alert(0, Y), alert(1, Y)],
    [pool(X), alert(0, X), alert(1, X)],
    [pool(X), pool(Y), alert(0, Z)],
  ]) {
    t.match(await failureOf(replay(cassette, requestsOf(calls))), /no answer to POST.*count.index in its name/s);
  }
});

t.test('resources that differ in a setting or a prefix never change places', async (t) => {
  const sized = (name, size) => [post('/pools', { name, size }), 'ok'];
  const unlike = recordingOf([sized(A, 1), sized(B, 2), alert(0, A), alert(1, B)], varyingOf([A, B]));
  t.match(await failureOf(replay(unlike, requestsOf([sized(X, 1), sized(Y, 2), alert(0, Y)]))), /on: recorded[^\n]+$/);
  const prefixed = recordingOf(TWO, [...varyingOf([A], 'a\\w+'), ...varyingOf([B], 'b\\w+')]);
  const calls = [pool(`a${X}`), pool(`b${Y}`), alert(0, `b${Y}`)];
  t.match(await failureOf(replay(prefixed, requestsOf(calls))), 'no answer');
});

t.test('a prefix decides which of two like resources a new name belongs to', async (t) => {
  const both = (first, second) => [pool(`pool1${first}`), pool(`pool2${second}`)];
  const known = await learn(recordingOf(both(A, B)), requestsOf(both(X, Y)).reverse());
  t.match(known.facts.varying, [{ pattern: /^pool1/ }, { pattern: /^pool2/ }]);
});

t.test('what hangs on twins, and their other random values, change places with them', async (t) => {
  const [T, U, V, W] = ['tttttttt', 'uuuuuuuu', 'vvvvvvvv', 'wwwwwwww'];
  const disk = (name, of) => [post('/disks', { name, of }), 'ok'];
  const calls = [pool(A), pool(B), disk(T, A), disk(U, B), alert(0, T), alert(1, U), [put(`/pools/${A}`, {}), 'ok']];
  const cassette = recordingOf(calls, varyingOf([A, B, T, U]));
  const sent = [pool(Y), pool(X), disk(W, Y), disk(V, X), alert(0, V), alert(1, W)];
  t.equal(await failureOf(replay(cassette, [...requestsOf(sent), put(`/pools/${X}`, {})])), 'no failure');
  t.match(await failureOf(replay(cassette, [...requestsOf(sent), put(`/pools/${Y}`, {})])), 'no answer to PUT');
});

t.test('one request may put several twins in their places', async (t) => {
  const cassette = recordingOf([...[A, B, C].map(pool), alert(0, `${A} ${B} ${C}`)], varyingOf([A, B, C]));
  const calls = [...[Z, X, Y].map(pool), alert(0, `${X} ${Y} ${Z}`)];
  t.equal(await failureOf(replay(cassette, requestsOf(calls))), 'no failure');
});
