import t from 'tap';
import { prune } from '../../../dist/cassette/match/prune.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { CLUSTERS, entry, OPERATIONS, request } from '../../support/traffic.js';

const get = request('GET', `${CLUSTERS}/c`);
const put = request('PUT', `${CLUSTERS}/c`, { update: {} });
const poll = request('GET', `${OPERATIONS}/op`);
const [RUNNING, BUSY, DONE] = [{ status: 'RUNNING' }, { status: 'RECONCILING' }, { status: 'DONE' }];

/** Each row says whether its entry is `kept` or `dropped`. */
function prunes(name, rows) {
  t.test(name, async (t) => {
    const entries = rows.map(([, recorded]) => recorded);
    const kept = prune(entries, trafficRulesOf).map((recorded) => entries.indexOf(recorded));
    t.strictSame(
      kept,
      rows.flatMap(([fate], index) => (fate === 'kept' ? index : [])),
    );
  });
}

prunes('waiting is dropped, and the answer that ended it stays', [
  ['dropped', entry(1, put, {}, 429)],
  ['dropped', entry(1, put, {}, 503)],
  ['dropped', entry(1, put, { error: { message: 'Cluster is running incompatible operation op.' } }, 400)],
  ['kept', entry(1, put, 'ok')],
  ['dropped', entry(1, poll, RUNNING)],
  ['dropped', entry(1, get, BUSY)],
  ['kept', entry(1, poll, DONE)],
  ['kept', entry(1, get, RUNNING)],
]);

prunes('a refusal that a step ended on stays, though the next step asks again', [
  ['dropped', entry(1, put, {}, 429)],
  ['kept', entry(1, put, {}, 429)],
  ['kept', entry(1, get, 'old')],
  ['kept', entry(2, put, 'ok')],
]);

prunes('a poll that does not find its operation yet is waiting', [
  ['dropped', entry(1, poll, {}, 404)],
  ['kept', entry(1, poll, DONE)],
]);

prunes('a cluster that is busy by itself after the step has seen it at rest is not kept waiting for', [
  ['kept', entry(1, get, RUNNING)],
  ['dropped', entry(1, get, {}, 503)],
  ['dropped', entry(1, get, BUSY)],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, get, BUSY)],
]);

prunes('a busy answer stays where a read has no other before the write that follows it', [
  ['dropped', entry(1, get, { ...BUSY, name: 'first' })],
  ['kept', entry(1, get, BUSY)],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, get, RUNNING)],
  ['dropped', entry(2, get, BUSY)],
  ['kept', entry(2, put, 'ok')],
  ['kept', entry(2, get, RUNNING)],
]);

prunes('a busy answer that was waited out before the write is dropped', [
  ['dropped', entry(1, get, BUSY)],
  ['kept', entry(1, get, RUNNING)],
  ['kept', entry(1, put, 'ok')],
]);

prunes('equal writes all stay', [
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(2, put, 'ok')],
]);

prunes('an operation is kept where it was first seen finished', [
  ['kept', entry(1, poll, RUNNING)],
  ['kept', entry(2, poll, DONE)],
  ['kept', entry(2, put, 'ok')],
  ['dropped', entry(2, poll, DONE)],
  ['dropped', entry(3, poll, DONE)],
]);

prunes('each step that gave up on an operation keeps its last poll', [
  ['kept', entry(1, poll, RUNNING)],
  ['kept', entry(2, poll, RUNNING)],
]);

prunes("between two writes a step keeps a read's last answer", [
  ['dropped', entry(1, get, 'a')],
  ['kept', entry(1, request('GET', CLUSTERS), 'a')],
  ['kept', entry(1, poll, DONE)],
  ['kept', entry(1, get, 'b')],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, get, 'b')],
]);

prunes("a later step keeps a read only where its answer differs from the earlier step's", [
  ['kept', entry(1, get, 'a')],
  ['dropped', entry(2, get, 'a')],
  ['kept', entry(3, get, 'b')],
  ['kept', entry('destroy', get, 'b', 404)],
]);

prunes('a step that ends on a cluster that is busy by itself keeps the answer at rest', [
  ['kept', entry(1, get, RUNNING)],
  ['dropped', entry(1, get, BUSY)],
]);

prunes('a write to another cluster does not explain why this one is busy', [
  ['kept', entry(1, get, RUNNING)],
  ['kept', entry(1, request('PUT', `${CLUSTERS}/c2`, {}), 'ok')],
  ['dropped', entry(1, get, BUSY)],
]);

prunes('a write to one of its node pools does', [
  ['kept', entry(1, get, RUNNING)],
  ['kept', entry(1, request('PUT', `${CLUSTERS}/c/nodePools/p`, {}), 'ok')],
  ['kept', entry(1, get, BUSY)],
]);

prunes('a busy answer is not needed for a write to another cluster', [
  ['dropped', entry(1, get, BUSY)],
  ['kept', entry(1, request('PUT', `${CLUSTERS}/c2`, {}), 'ok')],
  ['kept', entry(1, get, RUNNING)],
]);

t.test('the reads of a step are sorted by URL, but none passes a write, a poll or the end of the step', async (t) => {
  const read = (name) => request('GET', `${CLUSTERS}/${name}`);
  const [a, b, c, d, e, f] = [...'abcdef'].map(read);
  const entries = [...[f, e, put, d, poll, c, b].map((sent) => entry(1, sent, DONE)), entry(2, a, DONE)];
  t.strictSame(
    prune(entries, trafficRulesOf).map((it) => it.request),
    [e, f, put, d, poll, b, c, a],
  );
});

t.test('the first good answer to a read that never changes is the only one kept after it', async (t) => {
  const rulesOf = (sent) => ({ ...trafficRulesOf(sent), isConstant: () => sent === get });
  const entries = [entry(1, get, {}, 404), entry(2, get, 'a'), entry(2, put, 'ok'), entry(2, get, 'a')];
  t.strictSame(prune(entries, rulesOf), entries.slice(0, 3));
});
