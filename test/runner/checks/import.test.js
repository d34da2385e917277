import t from 'tap';
import { checkImport } from '../../../dist/runner/checks/import.js';

t.test('an import is compared but for what is ignored or empty', async (t) => {
  const applied = { a: 1, list: [], timeouts: { create: '1m' }, b: { c: 1 }, z: 1, zero: 0, timeouts_x: 1 };
  const imported = { a: 2, list: null, b: { c: 2 }, z: 1, more: ['x'], ab: 1 };
  t.same(checkImport(applied, imported, ['b', 'unused']), [
    'a: applied "1", imported "2"',
    'zero: applied "0", imported not set',
    'timeouts_x: applied "1", imported not set',
    'more.#: applied not set, imported "1"',
    'more.0: applied not set, imported "x"',
    'ab: applied not set, imported "1"',
  ]);
});

t.test('numbers that differ past the 53rd bit differ', async (t) => {
  t.equal(checkImport({ n: { $number: '9007199254740993' } }, { n: 9007199254740992 }, []).length, 1);
});
