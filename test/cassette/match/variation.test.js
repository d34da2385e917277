import t from 'tap';
import { differencesIn } from '../../../dist/cassette/match/variation.js';

const UUIDS = ['0b9f4c1e-7a52-4d3b-9c11-5e8f2a6d7c90', '0b9f4c1e-7a52-4d3b-9c11-aaaaaaaaaaaa'];

t.test('a difference is the run of words that differ, and no more', async (t) => {
  const cases = [
    ['web-k3j9x2-a', 'web-p0q7m4-a', [['k3j9x2', 'p0q7m4']]],
    [
      'a1-e2-standard-4-b1',
      'a2-e2-standard-4-b2',
      [
        ['a1', 'a2'],
        ['b1', 'b2'],
      ],
    ],
    ['lb-epic-turing', 'lb-shy-noether', [['epic-turing', 'shy-noether']]],
    [
      'one two',
      'uno dos',
      [
        ['one', 'uno'],
        ['two', 'dos'],
      ],
    ],
    [
      'x:one -two',
      'x:uno -dos',
      [
        ['one', 'uno'],
        ['two', 'dos'],
      ],
    ],
    ['key: ab+cd/ef end', 'key: ghijklmn end', [['ab+cd/ef', 'ghijklmn']]],
    ['a-b', 'a_b', [['-', '_']]],
    ['a', 'a-a', [['', '-a']]],
    ['same', 'same', []],
  ];
  for (const [recorded, sent, expected] of cases) t.strictSame(differencesIn(recorded, sent), expected, recorded);
});

t.test('a time, a UUID and base64 vary as a whole, although only a piece differed', async (t) => {
  for (const pair of [
    ['2026-01-02T03:04:05Z', '2026-01-02T03:04:09Z'],
    ['2026-01-02T03:04:05.123+01:00', '2026-01-02T03:04:05.9+01:00'],
    ['20260102-030405', '20260102-030409'],
    ['Fri, 02 Jan 2026 03:04:05', 'Fri, 02 Jan 2026 03:04:09'],
    ['v120260102-030405b', 'v120260102-030409b'],
    ['02-01-2026 03:04', '02-01-2026 03:05'],
    UUIDS,
    ['ab+cdefghijklm/n==', 'ab+cdefghijklmon=='],
  ]) {
    t.strictSame(differencesIn(`at ${pair[0]}.`, `at ${pair[1]}.`), [pair]);
  }
});
