import t from 'tap';
import { GoRegExp } from '../../dist/go/library/regexp.js';
import { goTest, readGo } from '../support/go.js';

/** A pattern, a text, and where Go finds the first in the second. JavaScript's engine differs on each. */
const SEARCHES = [
  ['a\\sb', 'a\u00a0b', -1],
  ['a.b', '-a\rb', 1],
  ['^.$', '😀', 0],
  ['(?m)a$', 'a\r\n', -1],
  ['\\pL', '1é', 1],
  ['a(?i)b', 'AB aB', 3],
  ['[[:^alpha:]]', 'ab1', 2],
  ['\\Qa.\\E\\z', 'ab a.', 3],
];

t.test('a pattern matches what it matches in Go', async (t) => {
  for (const [pattern, text, index] of SEARCHES) {
    t.equal(text.search(new GoRegExp(pattern)), index, pattern);
    t.equal(new GoRegExp(pattern).test(text), index !== -1, pattern);
  }
  t.strictSame([...new GoRegExp('(?P<n>b+)(c)').exec('abbc')], ['bbc', 'bb', 'c']);
});

t.test('a message shows the pattern as it was written', async (t) => {
  t.equal(`${new GoRegExp('(?i)no\\.')}`, '/(?i)no\\./');
});

t.test('a pattern that only re2js rejects is not taken for a panic', async (t) => {
  const step = '{Config: "a", ExpectError: regexp.MustCompile("(?P<n>a)(?P<n>b)")}';
  const [test] = (await readGo(t, goTest('Twice', step))).tests;
  t.strictSame([test.skip?.when, test.certainFailure], ['unreadable', undefined]);
});
