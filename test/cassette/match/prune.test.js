import t from 'tap';
import { prune } from '../../../dist/cassette/match/prune.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { CLUSTERS, entry, OPERATIONS, request } from '../../support/traffic.js';

const get = request('GET', `${CLUSTERS}/c`);
const put = request('PUT', `${CLUSTERS}/c`, { update: {} });
const poll = request('GET', `${OPERATIONS}/op`);
const [RUNNING, DONE] = [{ status: 'RUNNING' }, { status: 'DONE' }];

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
  ['dropped', entry(1, get, { status: 'RECONCILING' })],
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
  ['dropped', entry(1, get, { status: 'RECONCILING' })],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, get, { status: 'RECONCILING' })],
]);

prunes('a busy answer stays where a read has no other before the write that follows it', [
  ['dropped', entry(1, get, { status: 'RECONCILING', name: 'first' })],
  ['kept', entry(1, get, { status: 'RECONCILING' })],
  ['kept', entry(1, put, 'ok')],
  ['kept', entry(1, get, RUNNING)],
  ['dropped', entry(2, get, { status: 'RECONCILING' })],
  ['kept', entry(2, put, 'ok')],
  ['kept', entry(2, get, RUNNING)],
]);

prunes('a busy answer that was waited out before the write is dropped', [
  ['dropped', entry(1, get, { status: 'RECONCILING' })],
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
