import t from 'tap';
import { differencesIn, isCoarseClock, patternFor } from '../../../dist/cassette/match/variation.js';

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
    UUIDS,
    ['ab+cdefghijklm/n==', 'ab+cdefghijklmon=='],
  ]) {
    t.strictSame(differencesIn(`at ${pair[0]}.`, `at ${pair[1]}.`), [pair]);
    t.match(pair[1], new RegExp(`^(?:${patternFor(pair)})$`));
  }
  t.match('2031-11-30T23:59:59Z', new RegExp(`^${patternFor(['2026-01-02T03:04:05Z', '2026-01-02T03:04:09Z'])}$`));
});

t.test('a pattern keeps what the values have in common', async (t) => {
  const cases = [
    [['np2026010203040500001', 'np2026010203041100001'], 'np\\d+'],
    [['1234', '987654'], '\\d+'],
    [['tftest4f9a', 'tftest07c2', 'tftestb1d3'], 'tftest[A-Za-z\\d]+'],
    [['1234', 'a234b'], '[A-Za-z\\d]+'],
    [['epic-turing', 'shy-noether'], '[A-Za-z\\d]+-[A-Za-z\\d]+'],
    [['abcd-efgh', 'ijklmnop'], '[\\w.+/=-]+'],
    [['aBcDeFgH', 'IjKlMnOp'], '[\\w.+/=-]+'],
    [['aBcDeFgH', 'ijklmnop'], '[A-Za-z\\d]+'],
    [['ABCDEFGH', 'IJKLMNOP'], '[A-Za-z\\d]+'],
    [['abcd', 'axyzw'], 'a[A-Za-z\\d]+'],
    [[UUIDS[0], 'abcd'], '[\\w.+/=-]+'],
  ];
  for (const [values, pattern] of cases) t.equal(patternFor(values), pattern, values.join(' '));
});

t.test('a setting, a sentence and a document get no pattern', async (t) => {
  for (const values of [
    ['4', '8'],
    ['100', '2000'],
    ['standard4', 'standard8'],
    ['abcd', 'axyz'],
    ['two words', 'other words'],
    ['', 'abcd'],
    ['abcd', 'b'.repeat(257)],
  ]) {
    t.equal(patternFor(values), undefined, values.join(' '));
  }
  t.ok(patternFor(['abcd', 'b'.repeat(256)]));
});

t.test('a clock is coarse unless it has fractions of a second', async (t) => {
  const coarse = ['2026-01-02T03:04:05Z', '1767323045', '202601020304', '20260102030405', '2 Jan 2026 03:04'];
  const others = ['2026-01-02T03:04:05.123Z', '1767323045123', '2026010203040500001', '9767323045', 'abc'];
  t.strictSame([...coarse, ...others].filter(isCoarseClock), coarse);
});
