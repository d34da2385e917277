// Times that are equal in all verifying replays.
import t from 'tap';
import { clockCauseOf, msUntilClocksTick, notesOnConstantTimes } from '../../../dist/cassette/match/constant-times.js';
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

t.test('a minute is waited for where it is the present or has a year, and no digit follows it', async (t) => {
  const isWaitedFor = (label) => msUntilClocksTick(recordingOf(label), RULES) > 1000;
  t.same(['2603041020', '26-03-04 10:16', '2026-03-05 10:50 of 2'].map(isWaitedFor), [true, true, true]);
  t.same(['26-03-04 10:14', '2026-03-05 10:50:7', '2026-03-04 10'].map(isWaitedFor), [false, false, false]);
});

t.test('a date in a read, or one that a time resource or an earlier answer gave, gets no note', async (t) => {
  const countIn = (entries, facts) => notesOnConstantTimes(cassetteOf(entries, { recordedAt, ...facts }), RULES).length;
  const today = '2026-03-04';
  t.equal(countIn([entry(1, get(`/things?since=${today}`))]), 0);
  t.equal(countIn([entry(1, write(today))], { generated: { time_static: [{ today }] } }), 0);
  t.equal(countIn([entry(1, write(today), { label: today })]), 1, 'its own answer gave it too late');
  t.equal(countIn([entry(1, post('/things', { a: today, b: today }))]), 2);
  const listed = entry(1, get('/things'), { link: `other/${today}` });
  t.equal(countIn([entry(1, post(`/things/${today}`))]), 1);
  t.equal(countIn([entry(1, get('/other'), {}), listed, entry(1, post(`/things/${today}`))]), 0);
});

t.test('the clock is named only for the value that it has moved', async (t) => {
  setClock('2026-03-14T10:20:45Z');
  const dated = (value) => ({ value, pattern: '(\\d{4}-\\d\\d-\\d\\d)', clock: { offsetMinutes: [0] } });
  const causeOf = (recorded, sent, ...varying) => clockCauseOf({ path: 'a', recorded, sent }, { recordedAt, varying });
  const learned = dated('2026-03-04');
  t.match(causeOf('2026-03-04', '2026-03-20', learned, dated('2025-01-01')), /^The time in a was recorded as now,/);
  t.equal(causeOf('x 2026-03-04', 'y 2026-03-04', learned), undefined, 'it is bound, and the rest differs');
  t.equal(causeOf('x 2026-03-04', 'y 2026-03-14', learned), undefined, 'it kept its distance');
  t.equal(causeOf('2026-03-04', '2026-03-05', learned, dated('2026-03-05')), undefined, 'another value took its place');
  t.equal(causeOf('none', '2026-03-20', learned), undefined);
  t.match(causeOf('abcd 2026-03-04', 'abcd 2026-03-14', { value: 'abcd', pattern: '[a-z]{4}' }), 'follow the clock');
  t.equal(causeOf('2026-03-04', 'on 2026-03-14'), undefined);
  t.equal(causeOf('2026-03-14', '2026-03-04'), undefined);
  t.equal(causeOf(undefined, '2026-03-14'), undefined);
});
