import t from 'tap';
import { checkImport } from '../../dist/runner/checks/import.js';
import { checkActions, describePlan } from '../../dist/runner/checks/plan.js';
import { checkRequests } from '../../dist/runner/checks/requests.js';
import { checkState } from '../../dist/runner/checks/state.js';
import { CLUSTERS, request } from '../support/traffic.js';

const values = new Map([
  ['a.b', { id: 'x', size: 3, unset: null, none: [], tags: ['t', 'u'], rule: [{ port: 80, name: 'web' }] }],
  ['a.c[0]', { id: 'x', other: 'y' }],
]);

t.test('each state check can pass and can fail', async (t) => {
  const expect = (attributes, address = 'a.b') => checkState({ expect: { [address]: attributes } }, values);
  t.same(expect({ size: 3, id: /^x$/, unset: null, none: null, 'none.#': 0, 'unset.#': 0, 'rule.0.port': '80' }), []);
  t.same(expect({ size: 4, unset: '', id: null, tags: null, szie: null }), [
    'a.b: size: expected "4", got "3"',
    'a.b: unset: expected "", got not set',
    'a.b: id: expected not set, got "x"',
    'a.b: tags: expected not set, got 2 elements',
    'a.b: szie: expected not set, but there is no attribute szie',
  ]);
  t.same(expect({ 'rule.0.prot': null, 'rule.port': null, 'rule.1.port': null }), [
    'a.b: rule.0.prot: expected not set, but there is no attribute prot',
    'a.b: rule.port: expected not set, but there is no attribute port in a list: give an index first',
  ]);
  t.match(expect({}, 'a.typo'), [/a.typo is not in the state, which has a.b, a.c\[0\]/]);
  const pairs = [
    [{ attribute: 'id', isSet: true }, { attribute: 'unset' }],
    [{ attribute: 'id', sameAs: { address: 'a.c.0', attribute: 'id' } }, { attribute: 'size' }],
    [{ attribute: 'tags.*', contains: 'u' }, { contains: 'v' }],
    [{ attribute: 'rule.*', contains: { port: 80, name: 'web' } }, { contains: { port: 80, name: 'db' } }],
  ];
  for (const [check, change] of pairs) {
    t.same(checkState({ checks: [{ address: 'a.b', ...check }] }, values), []);
    t.equal(checkState({ checks: [{ address: 'a.b', ...check, ...change }] }, values).length, 1);
  }
});

t.test('a request check takes a subset, and names the path with both values', async (t) => {
  const sent = [
    request('POST', CLUSTERS, {
      cluster: {
        zero: 0,
        pools: [
          { name: 'a', n: 1 },
          { name: 'b', n: 1 },
        ],
      },
    }),
  ];
  const check = (cluster, more) =>
    checkRequests([{ method: 'post', path: /clusters$/, body: { cluster }, ...more }], sent);
  t.same(check({ zero: 0, absent: undefined, pools: [{ n: 1 }, { name: /a/ }] }), []);
  t.match(check({ zero: '0' }), [/cluster.zero: expected "0", sent 0$/]);
  t.match(check({ zero: undefined }), [/cluster.zero: expected nothing, sent 0$/]);
  t.match(check({ absent: 0 }), [/cluster.absent: expected 0, sent nothing$/]);
  for (const wrong of [{ pools: [] }, { absent: {} }, { pools: [{ name: 'a' }, { name: 'a' }] }])
    t.equal(check(wrong).length, 1);
  t.match(check({}, { method: 'PUT' }), [/expected a request PUT .* but the step sent POST/]);
});

t.test('a long value is redacted before it is cut', async (t) => {
  const key = 'k'.repeat(2000);
  const redact = (text) => text.replace(key, 'GONE');
  t.match(checkRequests([{ body: { key: '' } }], [request('POST', CLUSTERS, { key })], redact), [/sent "GONE"$/]);
});

t.test('a plan check knows no-op from a misspelt address', async (t) => {
  const planned = new Map([['a.c[0]', 'replace']]);
  t.same(checkActions({ expectActions: { 'a.b': 'no-op', 'a.c[0]': 'replace' } }, planned, values), []);
  t.match(
    checkActions(
      { expectActions: { 'a.typo': 'no-op', 'a.b': 'update' }, forbidActions: ['replace'] },
      planned,
      values,
    ),
    [
      { message: /no such address/ },
      { message: /expected update, but the plan says no-op/ },
      { message: /replace, which this step forbids/ },
    ],
  );
});

t.test('a plan is described without its sensitive values', async (t) => {
  const change = {
    actions: ['update'],
    before: { key: 'old', n: 1 },
    after: { key: 'new', n: 2 },
    after_sensitive: { key: true },
  };
  t.equal(
    describePlan(JSON.stringify({ resource_changes: [{ address: 'a.b', change }] })).get('a.b'),
    'a.b: update\n  key: (sensitive)\n  n: "1" -> "2"',
  );
});

t.test('an import is compared but for what is ignored or empty', async (t) => {
  const [applied, imported] = [
    { a: 1, list: [], timeouts: { create: '1m' }, b: { c: 1 } },
    { a: 2, list: null, b: { c: 2 } },
  ];
  t.same(checkImport(applied, imported, ['b']), ['a: applied "1", imported "2"']);
});
