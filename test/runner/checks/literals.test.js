import t from 'tap';
import { checkedValuesOf } from '../../../dist/runner/checks/literals.js';

t.test('every value that a check compares with is found, and no RegExp', async (t) => {
  const steps = [
    { config: 'not checked', expect: { 'a.b': { name: 'one', size: 2, id: /x/, unset: null } } },
    { import: 'a.b', expect: { 'a.b': { name: 'never read' } } },
    {
      checks: [
        { address: 'a.b', attribute: 'name', equals: 'three' },
        { address: 'a.b', attribute: 'rule.*', contains: { name: 'four' } },
        { address: 'a.b', attribute: 'id', isSet: true },
      ],
      expectRequests: [{ body: { names: ['five', undefined] } }],
    },
  ];
  t.strictSame(checkedValuesOf(steps), ['one', '2', 'three', 'four', 'five']);
});
