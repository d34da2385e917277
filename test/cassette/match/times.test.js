// How a text is read as a time, and which other times are written like it.
import t from 'tap';
import { DAY_MS, HOUR_MS, isBetween, MINUTE_MS, patternOfTimes, timesIn } from '../../../dist/cassette/match/times.js';

const readingsOf = (text) => timesIn(text).filter((time) => time.text === text);
const described = ({ ms, unitMs }) => [new Date(ms).toISOString().slice(0, 19), unitMs];

t.test('each way to write a time gives its beginning and its unit', async (t) => {
  for (const [text, beginning, unitMs] of [
    ['2026-03-14', '2026-03-14T00:00:00', DAY_MS],
    ['14.03.2026', '2026-03-14T00:00:00', DAY_MS],
    ['03/14/2026', '2026-03-14T00:00:00', DAY_MS],
    ['260314', '2026-03-14T00:00:00', DAY_MS],
    ['4-Mar-26', '2026-03-04T00:00:00', DAY_MS],
    ['Sat Mar 14, 2026', '2026-03-14T00:00:00', DAY_MS],
    ['2026-03-14_09', '2026-03-14T09:00:00', HOUR_MS],
    ['2026-03-14 09:41', '2026-03-14T09:41:00', MINUTE_MS],
    ['2026-03-14T09:41-02:30', '2026-03-14T12:11:00', MINUTE_MS],
    ['2026-03-14T09:41:07.25+01:00', '2026-03-14T08:41:07', 1000],
    ['Sat, 14 Mar 2026 09:41:07', '2026-03-14T09:41:07', 1000],
    ['2026031409410712340000000a', '2026-03-14T09:41:07', 1000],
    ['26031400f', '2026-03-14T00:00:00', DAY_MS],
    ...['', '.5', '123', '123456', '123456789'].map((fraction) => [
      `1773481267${fraction}`,
      '2026-03-14T09:41:07',
      1000,
    ]),
  ]) {
    t.same(described(readingsOf(text)[0]), [beginning, unitMs], text);
  }
});

t.test('every month is known by its name', async (t) => {
  for (let month = 0; month < 12; month++) {
    const date = new Date(Date.UTC(2026, month, 20));
    t.equal(readingsOf(date.toUTCString().slice(0, 16))[0].ms, date.getTime());
  }
});

t.test('times are found inside a word, the longest first, and none where the fields are out of range', async (t) => {
  t.match(timesIn('v120260314094107x')[0], { text: '20260314094107', index: 2 });
  t.same(readingsOf('01022026').map(described), [
    ['2026-02-01T00:00:00', DAY_MS],
    ['2026-01-02T00:00:00', DAY_MS],
  ]);
  for (const text of ['2026-13-14', '2026-03-32', '2026-03-14T24', '2026-03-14T09:60', '5773481267']) {
    t.same(readingsOf(text), [], text);
  }
});

t.test('a clock shows a time from its beginning until the next one', async (t) => {
  const time = { ms: 1000, unitMs: 1000 };
  const isShownAt = (ms) => isBetween(time, ms, ms);
  t.same([999, 1000, 1999, 2000].map(isShownAt), [false, true, true, false]);
});

t.test('a pattern fits later times of the same layout, and keeps the digits that never moved', async (t) => {
  for (const { seen, fits, misfits, isFine = false } of [
    {
      seen: ['2026-03-14T09:41:07Z', '2026-03-14T09:41:09Z'],
      fits: ['2027-11-02T23:00:59Z', '2027-11-02T23:00:59-05:00'],
      misfits: ['2027-11-02T23:00:59', '2027-11-02 23:00:59Z', '2027-11-2T23:00:59Z', '2027-11-02T23:00:59.1Z'],
    },
    {
      seen: ['2026-03-14 09:41:00', '2026-03-14 09:42:00'],
      fits: ['2027-01-01 10:10:00'],
      misfits: ['2027-01-01 10:10:01'],
    },
    {
      seen: ['20260314094107.1', '20260314094109.1'],
      fits: ['20270101101010.1'],
      misfits: ['20270101101010.2', '20270101101010x1'],
    },
    {
      seen: ['20260314094107.12', '20260314094109.5'],
      fits: ['20270101101010.987'],
      misfits: ['20270101101010'],
      isFine: true,
    },
    { seen: ['1773481267123', '1773481269456'], fits: ['1800000000999'], misfits: ['18000000009999'], isFine: true },
    {
      seen: ['20260314094107123400000001', '20260314094107871100000002'],
      fits: ['2027010110105999990000001f'],
      misfits: ['2027010110105999990000001', '2027010110105999990000001g'],
      isFine: true,
    },
    {
      seen: ['Sat, 14 Mar 2026', 'Sun, 15 Mar 2026'],
      fits: ['Mon, 2 Nov 2027'],
      misfits: ['Mon, 2 Nov 27', 'Mon, 2 11 2027'],
    },
    { seen: ['Mar 4, 2026 09:41', 'Mar 4, 2026 09:42'], fits: ['Nov 12, 2027 10:00'], misfits: ['Nov 12, 2027 1:00'] },
    { seen: ['Mar 14 2026', 'Mar 15 2026'], fits: ['Nov 2 2027'], misfits: ['Nov 2, 2027'] },
  ]) {
    const found = patternOfTimes(seen.map((text) => readingsOf(text)[0]));
    const fitting = [...seen, ...fits, ...misfits].filter((text) => new RegExp(`^${found.pattern}$`).test(text));
    t.same(fitting, [...seen, ...fits], found.pattern);
    t.equal(found.isFine, isFine);
  }
});
