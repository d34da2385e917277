// Times that are equal in all verifying replays.
import t from 'tap';
import { msUntilClocksTick, notesOnConstantTimes } from '../../../dist/cassette/match/constant-times.js';
import { cassetteOf, failureOf, get, learn, post, RULES, replay, setClock } from '../../support/matching.js';
import { entry } from '../../support/traffic.js';

const recordedAt = '2026-03-04T10:20:45.000Z';
const write = (label) => post('/things', { label });
const recordingOf = (label, ...earlier) => cassetteOf([...earlier, entry(1, write(label))], { recordedAt });

t.test('verifying waits for the next minute only where a time may count minutes', async (t) => {
  const waitFor = (label) => msUntilClocksTick(recordingOf(label), RULES);
  for (const label of ['2026-03-04 10:20', 'v1202603041020', '2026-03-05 10:50', '2026-03-04T10:20:00Z'])
    t.equal(waitFor(label), 16_000, label);
  for (const label of ['2026-03-04', '2030-01-01T00:00:00Z', '2026-03-04T10:20:44Z', '03:00', '1201011200'])
    t.equal(waitFor(label), 1000, label);
});

t.test('a time that counts minutes is learned once it has moved', async (t) => {
  setClock('2026-03-04T10:21:01Z');
  const runs = ['2026-03-04 10:20', '2026-03-04 10:21', '2026-03-04 10:21'].map((it) => [write(it)]);
  const cassette = await learn(recordingOf('2026-03-04 10:20'), ...runs);
  t.strictSame(notesOnConstantTimes(cassette, RULES), []);
  setClock('2027-11-30T23:59:59Z');
  t.equal(await failureOf(replay(cassette, [write('2027-11-30 23:59')])), 'no failure');
  t.match(await failureOf(replay(cassette, [write('2027-11-30 22:59')])), 'recorded as now, and is sent as now - 1h.');
});

t.test("today's date stays a constant, and is named when it is recorded", async (t) => {
  const notesOn = (...args) => notesOnConstantTimes(recordingOf(...args), RULES);
  t.match(notesOn('until 2026-03-04'), { length: 1, 0: /^label holds 2026-03-04, which is today.*time_static/ });
  for (const label of ['p260304001', '2026-03-04T00:00:00Z', '4 Mar 2026']) t.equal(notesOn(label).length, 1, label);
  t.strictSame(notesOn('2026-03-05'), []);
  const created = '2026-03-04T10:19:00Z';
  t.strictSame(notesOn(created, entry(1, get('/things'), { created })), [], 'the cloud gave it');
});

t.test('a miss says where a date has moved with the clock', async (t) => {
  const missOf = (recorded, sent) => failureOf(replay(recordingOf(recorded), [write(sent)]));
  setClock('2026-03-14T01:00:00Z');
  t.equal(await missOf('2026-03-04', '2026-03-04'), 'no failure');
  t.match(await missOf('2026-03-04', '2026-03-14'), /sent "2026-03-14"\nlabel seems to follow the clock/);
  t.match(await missOf('2026-03-05', '2026-03-15'), 'seems to follow the clock');
  t.match(await missOf('2026-03-04', '2027-01-01'), /sent "2027-01-01"$/);
  setClock('2026-03-04T11:00:00Z');
  t.match(await missOf('2026-03-04', '2026-03-05'), /sent "2026-03-05"$/);
});
