// IAM policies and enabled services, changed by several resources at once.
import { deepStrictEqual } from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { changedWrites } from '../../../dist/cassette/match/changed-writes.js';
import { Matcher } from '../../../dist/cassette/match/matcher.js';
import { prune } from '../../../dist/cassette/match/prune.js';
import { cassetteOf, failureOf, RULES, replay, sendAll } from '../../support/matching.js';
import { entry, request } from '../../support/traffic.js';

const SECRET = 'https://secretmanager.googleapis.com/v1/projects/p/secrets/s';
const policyOf = (members, etag) => ({ etag, bindings: members.length > 0 ? [{ role: 'viewer', members }] : [] });
const read = request('GET', `${SECRET}:getIamPolicy`);
const write = (members, more, headers) =>
  request('POST', `${SECRET}:setIamPolicy`, { policy: policyOf(members, 'any'), ...more }, headers);
const membersIn = ({ bindings }) => bindings.flatMap(({ members }) => members).sort();

/** Each state is written after a read of the one before. */
function recordingOf(first, ...states) {
  const writes = states.flatMap((it) => [
    entry(1, write(it), policyOf(it, it.join(''))),
    entry(1, read, policyOf(it, it.join(''))),
  ]);
  return cassetteOf([entry(1, read, policyOf(first, 'first')), ...writes]);
}
const THREE = recordingOf(['old'], ['old', 'a'], ['old', 'a', 'b'], ['a', 'b']);

t.test('members are added and removed in any order and any batches, and each read shows what is there', async (t) => {
  const changes = ['a', 'b', 'old'];
  const run = fc.record({ order: fc.shuffledSubarray(changes, { minLength: 3 }), joined: fc.subarray([0, 1]) });
  const property = fc.asyncProperty(run, async ({ order, joined }) => {
    const matcher = new Matcher(THREE, RULES);
    let members = membersIn((await sendAll(matcher, [read]))[0]);
    for (const [index, member] of order.entries()) {
      members = member === 'old' ? members.filter((it) => it !== member) : [...members, member].sort();
      if (joined.includes(index)) continue;
      deepStrictEqual((await sendAll(matcher, [write(members), read])).map(membersIn), [members, members]);
    }
    deepStrictEqual(await sendAll(matcher, [read]), [policyOf(['a', 'b'], 'ab')]);
    matcher.checkComplete(1);
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 40 }));
});

t.test('in the recorded order the answers are the recorded ones', async (t) => {
  const answers = await replay(THREE, [read, write(['a', 'old']), read, write(['a', 'b'])]);
  t.strictSame(
    answers.map(({ etag }) => etag),
    ['first', 'olda', 'olda', 'ab'],
  );
});

t.test('another change is a mismatch, and a missing one is unplayed', async (t) => {
  const failure = await replay(THREE, [read, write(['old', 'b']), write(['old', 'b', 'c'])]).catch((it) => it.failure);
  t.strictSame(failure, {
    kind: 'mismatch',
    message: [
      `the cassette has no answer to POST ${SECRET}:setIamPolicy`,
      'No recorded write of this step makes these changes:',
      '  adds {"member":"c","role":"viewer"}',
      'Still expected:',
      '  adds {"member":"a","role":"viewer"}',
      '  removes {"member":"old","role":"viewer"}',
    ].join('\n'),
    changes: [
      {
        request: 'POST /v1/projects/p/secrets/s:setIamPolicy',
        path: '(change)',
        sent: 'adds {"member":"c","role":"viewer"}',
      },
    ],
  });
  t.match(await failureOf(replay(THREE, [read, write(['old', 'a']), write(['old'])])), 'removes {"member":"a"');
  t.match(
    await failureOf(replay(THREE, [read, write(['b'])])),
    /never sent:.*were not made:\n {2}adds \{"member":"a","role":"viewer"\}$/s,
  );
  t.match(
    await failureOf(replay(THREE, [read, write(['b'])])),
    /never sent:\n {2}POST [^\n]+\nThese changes/,
    'the later writes, whose changes were made, are not listed',
  );
  for (const odd of [
    write(['old']),
    write(['a', 'b'], { updateMask: 'x' }),
    write(['a', 'b'], {}, { 'x-goog-user-project': 'q' }),
  ]) {
    t.match(await failureOf(replay(THREE, [read, odd])), 'It changes nothing, or its version, mask or headers');
  }
  t.match(await failureOf(replay(THREE, [read, write(['a', 'b']), write(['a', 'b'])])), /recorded writes\.$/);
});

t.test("one member's changes keep their order, and a recorded write that changes nothing may come again", async (t) => {
  const there = recordingOf([], ['a'], ['a', 'b'], ['b'], ['b']);
  const answers = await replay(there, [read, write(['a']), write([]), read, write([]), write(['b'])]);
  t.strictSame(answers.map(membersIn), [[], ['a'], [], [], [], ['b']]);
});

t.test('a single change, or a step with a refused write, is matched as any other request', async (t) => {
  t.match(
    await failureOf(replay(recordingOf([], ['a']), [read, write(['b'])])),
    'policy.bindings[0].members[0]: recorded "a"',
  );
  const refused = cassetteOf([entry(1, write(['a']), policyOf(['a'])), entry(1, write(['a', 'b']), 'invalid', 400)]);
  t.match(await failureOf(replay(refused, [write(['b'])])), 'It replaces');
});

t.test('a write that lost a race for the policy is not kept', async (t) => {
  const lost = entry(1, write(['a']), 'There were concurrent policy changes.', 409);
  t.strictSame(prune([lost, entry(1, write(['a', 'b']), {})], RULES).length, 1);
});

t.test('a change waits for what it names, and not for what other members name', async (t) => {
  const account = request('POST', 'https://iam.googleapis.com/v1/projects/p/things', { name: 'a' });
  const cassette = cassetteOf([
    entry(1, account, 'ok'),
    ...recordingOf([], ['a'], ['a', 'b']).entries.map(({ id, after, ...it }) => it),
  ]);
  t.equal(await failureOf(replay(cassette, [read, write(['b']), account, write(['a', 'b'])])), 'no failure');
  t.match(await failureOf(replay(cassette, [read, write(['a'])])), 'came before POST things/a');
});

t.test('two recordings do not differ by the order of such changes', async (t) => {
  const entriesOf = (...states) => recordingOf([], ...states).entries;
  t.strictSame(changedWrites(entriesOf(['a'], ['a', 'b']), entriesOf(['b'], ['a', 'b']), RULES), []);
  t.match(changedWrites(entriesOf(['a'], ['a', 'b']), entriesOf(['a'], ['a', 'c']), RULES), [
    { recorded: '"b"', sent: '"c"' },
  ]);
});

t.test('services are enabled in any batches, and are not listed before they are', async (t) => {
  const SERVICES = 'https://serviceusage.googleapis.com/v1/projects/p/services';
  const list = request('GET', SERVICES);
  const listed = (...names) => ({ services: names.map((name) => ({ name: `projects/1/services/${name}` })) });
  const batch = (...serviceIds) => request('POST', `${SERVICES}:batchEnable`, { serviceIds });
  const cassette = cassetteOf([
    entry(1, list, listed('x')),
    entry(1, batch('a', 'b', 'c'), { done: true }),
    entry(1, list, listed('a', 'b', 'c', 'x')),
  ]);
  t.strictSame(
    await replay(cassette, [list, request('POST', `${SERVICES}/b:enable`, {}), list, batch('c', 'a'), list]),
    [listed('x'), { done: true }, listed('b', 'x'), { done: true }, listed('a', 'b', 'c', 'x')],
  );
  t.match(await failureOf(replay(cassette, [batch('a', 'b', 'd')])), 'adds d');
});

t.test('a read in between starts from a recorded success of the same read', async (t) => {
  const other = request('GET', `${SECRET}:getIamPolicy?version=3`);
  const plain = recordingOf([], ['a'], ['a', 'b']).entries.map(({ id, after, ...it }) => it);
  const failed = entry(1, read, { error: {} }, 403);
  const cassette = cassetteOf([
    ...plain.slice(0, 3),
    failed,
    ...plain.slice(3),
    entry(1, other, policyOf([], 'other')),
    failed,
  ]);
  const [, , between] = await sendAll(new Matcher(cassette, RULES), [read, write(['b']), read]);
  t.strictSame([between.etag, membersIn(between)], ['ab', ['b']]);
  const matcher = new Matcher(recordingOf(['a'], [], ['b']), RULES);
  t.match(await failureOf(sendAll(matcher, [write(['a'])])), 'adds {"member":"a"');
});
