// Whether the times that several runs sent follow the clock, and at which distance.
import t from 'tap';
import {
  changedOffsetIn,
  clockIn,
  describeOffset,
  describeVarying,
  haveSameOffsets,
  mayStandFor,
} from '../../../dist/cassette/match/clock.js';
import { setClock } from '../../support/matching.js';

const NOW = Date.parse('2026-03-14T09:41:07Z');
const at = (minutes) => NOW + minutes * 60_000;
const iso = (minutes) => new Date(at(minutes)).toISOString().replace('.000', '');

/** Each run is the text that it sent, or the minute that its text shows, and the minute at which it was sent. */
const clockOf = (...runs) =>
  clockIn(runs.map(([shown, sent]) => ({ text: typeof shown === 'string' ? shown : iso(shown), at: at(sent) })));
/** Undefined also where only a part of the text is taken for a clock, such as its date. */
function offsetOf(...runs) {
  const clock = clockOf(...runs);
  return clock?.times[0].text.endsWith('Z') && clock.times[0].unitMs === 1000 ? clock.offsetMinutes : undefined;
}

t.test('the distance from the clock is that of the replays, since a recording may have taken long', async (t) => {
  t.equal(offsetOf([0, 30], [31, 31], [32, 32]), 0);
  t.equal(offsetOf([120, 30], [151, 31], [151.5, 32]), 120);
  t.equal(offsetOf([-90, 0], [-89, 1]), -90);
  t.ok(Object.is(offsetOf([0, 0], [0.5, 1]), 0), 'never -0');
  t.equal(offsetOf([0, 1440], [1440, 1440]), 0, 'a recording may take a day');
  t.equal(offsetOf([0, 1441], [1441, 1441]), undefined);
});

t.test('times that go back, or stray from the clock, are no clock', async (t) => {
  t.equal(offsetOf([1, 1], [0, 1]), undefined);
  t.equal(offsetOf([0, 0], [2, 2], [1, 2]), undefined);
  t.equal(offsetOf([0, 0], [1, 1], [7, 2]), 5);
  t.equal(offsetOf([0, 0], [1, 1], [7.1, 2]), undefined);
  t.equal(clockOf([0, 0], ['no time', 1]), undefined);
  t.equal(clockOf(['1773481267', 0], ['2026-03-14', 1]), undefined, 'nor are times of two layouts');
});

t.test('digits that stood still are a clock only where they show the present', async (t) => {
  const still = (text, sent = 0) => clockOf([text, sent], [text, sent])?.offsetMinutes;
  t.same(
    ['2026-03-14', '2026-03-15', '2026-03-13'].map((date) => still(date)),
    [0, undefined, undefined],
  );
  t.same(
    [0, 5, 5.1, -0.1].map((sent) => still('1773481267', sent)),
    [0, 0, undefined, undefined],
  );
  t.equal(clockOf(['2026-04-14', 0], ['2026-04-15', 1440]), undefined, 'a day that moved proves no distance');
  t.equal(clockOf(['2026-04-14 09:41', 0], ['2026-04-14 09:42', 1]).offsetMinutes, 31 * 1440, 'a minute does');
});

t.test('a time is found beside text of another length, at either end', async (t) => {
  const indexes = (...texts) => clockOf(...texts.map((text, run) => [text, run]))?.times.map(({ index }) => index);
  t.same(indexes(`a ${iso(0)} b`, `a ${iso(1)} longer`), [2, 2]);
  t.same(indexes(`a ${iso(0)} b`, `longer ${iso(1)} b`), [2, 7]);
  t.equal(indexes(`a ${iso(0)} b`, `longer ${iso(1)} longer`), undefined);
});

t.test('of several clocks the longest is taken, and of equals the nearest to the present', async (t) => {
  const takenOf = (text) => clockOf([text(0), 0], [text(1), 1]);
  t.equal(takenOf((run) => `${at(run) / 1000} ${iso(run + 60)}`).offsetMinutes, 60);
  t.equal(takenOf((run) => `${iso(run - 120)} ${iso(run + 60)} ${iso(run + 90)}`).offsetMinutes, 60);
});

const TIME = '(\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z)';
const window = { value: 'v', pattern: `${TIME}/${TIME}`, clock: { offsetMinutes: [0, 120] } };

t.test('a later value must fit the pattern, with each time within five minutes of its distance', async (t) => {
  setClock(NOW);
  const mayStand = (from, to) => mayStandFor(window, `${iso(from)}/${iso(to)}`);
  t.same([mayStand(0, 120), mayStand(5, 115), mayStand(-5, 125)], [true, true, true]);
  t.same([mayStand(5.1, 120), mayStand(0, 125.1), mayStand(0, 100)], [false, false, false]);
  t.notOk(mayStandFor(window, `x${iso(0)}/${iso(120)}`));
  t.same(
    ['abc', 'abcd'].map((text) => mayStandFor({ pattern: '[a-z]{3}' }, text)),
    [true, false],
  );
  const date = { pattern: '(\\d{8})', clock: { offsetMinutes: [0] } };
  setClock('2026-01-02T12:00:00Z');
  t.ok(mayStandFor(date, '01022026'), 'one of its two readings is enough');
  t.notOk(mayStandFor({ ...date, pattern: '(\\d{9})' }, '901022026'), 'a part of it is not');
});

t.test('a time at another distance is named with both distances', async (t) => {
  setClock(NOW);
  t.same(changedOffsetIn(`"${iso(0)}/${iso(180)}"`, window), [120, 180]);
  t.equal(changedOffsetIn(`"${iso(0)}/${iso(120)}"`, window), undefined);
  t.equal(changedOffsetIn(`x${iso(0)}/${iso(180)}`, window), undefined);
  t.equal(changedOffsetIn('abc', { pattern: '[a-z]{3}' }), undefined);
});

t.test('two values have the same distances where each is within five minutes', async (t) => {
  const isSame = (offsetMinutes) => haveSameOffsets(window, { clock: { offsetMinutes } });
  t.same([[0, 120], [5, 115], [0, 126], [0], [0, 120, 0]].map(isSame), [true, true, false, false, false]);
  t.same([haveSameOffsets({}, {}), haveSameOffsets({}, window), haveSameOffsets(window, {})], [true, false, false]);
});

t.test('a distance and a value are said in words', async (t) => {
  t.same([0, 1440, -90, 7].map(describeOffset), ['now', 'now + 24h', 'now - 1h30m', 'now + 7m']);
  t.equal(describeVarying({ value: 'abc', pattern: '\\w+' }), 'abc, or any that fits \\w+');
  t.equal(describeVarying({ ...window, pattern: 'P' }), 'v, or any that fits P, with the time now and now + 2h');
});
