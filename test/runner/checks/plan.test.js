import t from 'tap';
import { describeEntry, hasUnknownValue } from '../../../dist/runner/checks/describe-plan.js';
import { checkPlan, describeChanges, holdsInSummary } from '../../../dist/runner/checks/plan.js';

const entry = (address, action, more) => ({ address, action, isOutput: address.startsWith('output.'), ...more });
const SAME = entry('a.same', 'no-op');
const PLAN = [
  SAME,
  entry('a.new[0]', 'delete-then-create', { before: { n: 1 }, after: { n: 2 }, replace_paths: [['n']] }),
  entry('output.o', 'update', { before: 1, after: 2 }),
];

t.test('an action is checked by address, and a replacement by its order where that is asked', async (t) => {
  const check = (address, action) => checkPlan([{ address, action }], PLAN);
  for (const action of ['replace', 'delete-then-create']) t.same(check('a.new[0]', action), []);
  t.same(check('a.same', 'no-op'), []);
  t.same(check('a.same', 'update'), ['a.same: expected update, but the plan says no-op']);
  t.same(check('a.new[0]', 'no-op'), [
    'a.new[0]: expected no-op, but the plan says replace\n  n: "1" -> "2" (forces replacement)',
  ]);
  t.match(check('a.new[0]', 'create-then-delete'), [
    'expected create-then-delete, but the plan says delete-then-create',
  ]);
  t.same(check('output.o', 'no-op'), ['output.o: expected no-op, but the plan says update\n  value: "1" -> "2"']);
  t.same(check('a.typo', 'no-op'), [
    'a.typo: expected no-op, but the plan has no such address. It has a.same, a.new[0], output.o',
  ]);
});

t.test('a forbidden action is looked for among all resources', async (t) => {
  t.same(checkPlan([{ forbidden: ['update', 'create'] }], PLAN), []);
  t.match(checkPlan([{ forbidden: ['replace'] }], PLAN), {
    length: 1,
    0: 'a.new[0]: the plan says replace, which this step forbids',
  });
  t.equal(checkPlan([{ forbidden: ['delete'] }], [SAME, entry('a.same', 'delete')]).length, 1, 'a deposed object');
});

t.test('a change of an output makes a plan not empty', async (t) => {
  t.same([checkPlan([{ isEmpty: true }], [SAME]), checkPlan([{ isEmpty: false }], PLAN)], [[], []]);
  t.same(checkPlan([{ isEmpty: true }], [SAME, entry('output.o', 'create')]), [
    'expected an empty plan, but it has output.o: create',
  ]);
  t.same(checkPlan([{ isEmpty: false }], [SAME]), ['expected a plan with changes, but the plan is empty']);
});

t.test('a summary settles only a check of an address that it lists once, with that action', async (t) => {
  const update = { address: 'a.b', action: 'update' };
  const changes = [update, { address: 'a.c', action: 'create' }];
  t.ok(holdsInSummary(update, { changes }));
  t.notOk(holdsInSummary(update, { changes: [update, { ...update, action: 'delete' }] }));
  for (const check of [{ ...update, action: 'create' }, { address: 'a.d', action: 'no-op' }, { isEmpty: false }]) {
    t.notOk(holdsInSummary(check, { changes }));
  }
});

t.test('a change is described without its sensitive values', async (t) => {
  const change = entry('a.b', 'update', {
    before: { key: 'old', keys: 1, was: { secret: 'x' }, id: 'i', later: { n: 1 }, same: 1 },
    after: { key: 'new', keys: 2, was: { secret: 'y' }, same: 1 },
    before_sensitive: { was: true, keys: false },
    after_sensitive: { key: true },
    after_unknown: { id: true, later: true, fresh: true },
  });
  t.same(describeChanges([SAME, change])[0].split('\n  '), [
    'a.b: update',
    'key: (sensitive)',
    'keys: "1" -> "2"',
    'was.secret: (sensitive)',
    'id: "i" -> (known after apply)',
    'later.%: "1" -> (known after apply)',
    'later.n: "1" -> (known after apply)',
    'later: not set -> (known after apply)',
    'fresh: not set -> (known after apply)',
  ]);
  t.same([hasUnknownValue(change), hasUnknownValue({ after_unknown: { id: false } })], [true, false]);
  const secret = entry('output.o', 'update', { before: { a: 1 }, after: { a: 2 }, after_sensitive: true });
  t.equal(describeEntry('o', secret), 'o\n  a: (sensitive)');
});

t.test('a replacement shows what forces it, and a creation nothing', async (t) => {
  const values = { before: { a: [{ n: 1 }], id: 1, t: 1 }, after: { a: [{ n: 2 }], id: 2, t: 1 } };
  const replaced = entry('a.b', 'create-then-delete', { ...values, replace_paths: [['a', 0], ['t']] });
  t.equal(describeEntry('h', replaced), 'h\n  a.0.n: "1" -> "2" (forces replacement)\n  t (forces replacement)');
  t.equal(describeEntry('h', entry('a.b', 'create', values)), 'h');
});

t.test('a long description is cut', async (t) => {
  const linesOf = (count) => {
    const after = Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, at]));
    return describeEntry('h', entry('a.b', 'update', { before: {}, after })).split('\n  ');
  };
  t.match(linesOf(15), { length: 16, 15: /^k14/ });
  t.match(linesOf(17), { length: 17, 16: 'and 2 more' });
});
