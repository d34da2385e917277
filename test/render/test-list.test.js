import t from 'tap';
import { renderList } from '../../dist/render/test-list.js';

const TESTS = [
  { id: 'a/short', cassette: 'cloud', isSkipped: false, remark: '' },
  { id: `a/${'Long'.repeat(30)}`, isSkipped: false, remark: 'compiled' },
  { id: 'a/skipped', isSkipped: true, remark: `skipped: ${'a reason '.repeat(20)}${'x'.repeat(100)}` },
];

t.test('the list fits any width, and loses nothing', async (t) => {
  const letters = (text) => text.replace(/[\s;]/g, '');
  for (const width of [60, 80, 120]) {
    const list = renderList(TESTS, width);
    t.ok(list.split('\n').every((line) => line.length <= width));
    t.equal(letters(list), letters(renderList(TESTS, undefined)));
  }
});

t.test('in a pipe each test has one line, and totals follow', async (t) => {
  t.same(renderList(TESTS, undefined).split('\n').slice(3), [
    '',
    '3 tests: 2 would run (1 with no cassette), 1 skipped',
    '',
  ]);
});
