import t from 'tap';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { checkRequests } from '../../../dist/runner/checks/requests.js';
import { CLUSTERS, request } from '../../support/traffic.js';

const PATH = new URL(CLUSTERS).pathname;
const post = (body) => request('POST', CLUSTERS, body);
const READ = request('GET', CLUSTERS);
const check = (expectations, sent) => checkRequests(expectations, sent, (text) => text, trafficRulesOf);

t.test('a body is a subset, and a failure names the path with both values', async (t) => {
  const pools = [
    { name: 'a', n: 1 },
    { name: 'b', n: 1 },
  ];
  const sent = [post({ cluster: { zero: 0, nil: null, none: [], pools } })];
  const differences = (cluster) =>
    check([{ body: { cluster } }], sent).map((line) => line.replace(`POST ${PATH}: `, ''));
  t.same(differences({ zero: 0, nil: null, none: [], absent: undefined, pools: [{ n: 1 }, { name: /a/ }] }), []);
  t.same(differences({}), []);
  t.same(differences({ zero: '0', nil: undefined, absent: 0 }), [
    'cluster.zero: expected "0", sent 0',
    'cluster.nil: expected nothing, sent null',
    'cluster.absent: expected 0, sent nothing',
  ]);
  t.same(differences({ pools: [{ name: 'a' }, { name: 'a' }] }), ['cluster.pools[1].name: expected "a", sent "b"']);
  t.same(differences({ absent: { n: 1 } }), ['cluster.absent.n: expected 1, sent nothing']);
  for (const wrong of [{ pools: [] }, { absent: {} }, { zero: /0/ }, { zero: [0] }, { pools: [{ name: /z/ }] }]) {
    t.equal(differences(wrong).length, 1);
  }
  t.equal(differences({ none: [undefined] }).length, 1);
  t.same(check([{ body: 1 }], [post({})]), [`POST ${PATH}: body: expected 1, sent {}`]);
});

t.test('a number keeps every digit', async (t) => {
  const sent = [post(Buffer.from('{"big":9007199254740993,"small":7,"text":"7","one":1.0}'))];
  t.same(check([{ body: { big: 9007199254740993n, small: 7n, one: 1 } }], sent), []);
  t.match(check([{ body: { big: 9007199254740992n } }], sent), ['expected 9007199254740992, sent 9007199254740993']);
  t.equal(check([{ body: { text: 7n } }], sent).length, 1);
});

t.test('method and path choose the requests, and the nearest is explained', async (t) => {
  const sent = [READ, post({ a: 2, b: 2 }), post({ a: 1, b: 2 }), post({ a: 3, b: 3 })];
  for (const path of [PATH, /clusters$/, /^\/v1/, undefined]) t.same(check([{ method: 'post', path }], sent), []);
  t.same(check([{ method: 'POST', body: { a: 1, b: 1 } }], sent), [`POST ${PATH}: b: expected 1, sent 2`]);
  t.same(check([{ method: 'PUT', path: /x/ }], sent), [`expected a request PUT /x/, but the step sent POST ${PATH}`]);
  t.same(check([{ path: '/v1' }], [READ]), ['expected a request /v1, but the step sent no write']);
  t.equal(check([{ path: /pools$/ }], sent).length, 1);
});

t.test('each expected request needs one of its own', async (t) => {
  const twice = [{ method: 'POST' }, { body: { a: 1 } }];
  t.same(check(twice, [post({ a: 1 }), post({ a: 2 })]), [], 'the first gives way to the second');
  t.same(check(twice, [post({ a: 1 })]), ['expected one more request than the step sent']);
});

t.test('an empty list demands that no write is sent', async (t) => {
  t.same(check([], [READ, request('POST', `${CLUSTERS}:getIamPolicy`)]), []);
  t.same(check([], [READ, post({}), request('DELETE', CLUSTERS)]), [
    `expected no write, but the step sent POST ${PATH}, DELETE ${PATH}`,
  ]);
});

t.test('a long value is redacted before it is cut', async (t) => {
  const key = 'k'.repeat(2000);
  const sent = [post({ key })];
  t.match(
    checkRequests([{ body: { key: '' } }], sent, (text) => text.replace(key, 'GONE'), trafficRulesOf),
    [/sent "GONE"$/],
  );
  t.ok(check([{ body: { key: '' } }], sent)[0].length < 1200);
});
