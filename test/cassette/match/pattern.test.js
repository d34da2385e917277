// What may stand for a varying value, and what may not. A value is made from the time of its run and a random number.
import { equal } from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import t from 'tap';
import { Learner } from '../../../dist/cassette/match/learner.js';
import { shapeOf } from '../../../dist/cassette/match/pattern.js';
import { ownValuesBetween } from '../../../dist/cassette/steady/own-values.js';
import { cassetteOf, failureOf, post, RECORDED_AT, RULES, replay, setClock } from '../../support/matching.js';
import { entry } from '../../support/traffic.js';

const HOUR = 3_600_000;
const LATER = Date.parse('2027-03-09T17:41:23.456Z');
const iso = (ms) => new Date(ms).toISOString().replace(/\.\d+/, '');
const digits = (ms) => iso(ms).replace(/\D/g, '');
const hex = (run) => createHash('sha256').update(String(run)).digest('hex');
const big = (run) => BigInt(`0x${hex(run).slice(0, 16)}`);
const counter = (run) => run.toString(16).padStart(8, '0');
const write = (name) => post('/things', { name });

/** Verifies as `verify` does: until nothing is in doubt, and three times more. */
async function learned(valueAt) {
  let cassette = cassetteOf([entry(1, write(valueAt(RECORDED_AT - 20_000, 0)))]);
  const learner = new Learner(cassette, RULES);
  for (let run = 1, clean = 0; clean < 3; run++) {
    setClock(RECORDED_AT + run * 1237);
    await replay(cassette, [write(valueAt(Date.now(), run))], { learner });
    clean = learner.hasLearned ? 0 : clean + 1;
    cassette = learner.conclude();
    if (learner.isInDoubt) clean = 0;
  }
  return cassette;
}

function replayLater(cassette, valueAt, run = 171) {
  setClock(LATER);
  return failureOf(replay(cassette, [write(valueAt(LATER - 3000, run))]));
}

const VARYING = {
  name_prefix: (ms, run) => `${digits(ms)}${String(big(run)).slice(-4)}${counter(run)}`,
  'name_prefix of a new provider process': (ms, run) => `${digits(ms)}${String(big(run)).slice(-4)}00000001`,
  "google's short name_prefix": (ms, run) => digits(ms).slice(2, 8) + counter(run).slice(-3),
  YYYYMMDDhhmmss: digits,
  'YYYYMMDD-hhmmss': (ms) => digits(ms).replace(/^\d{8}/, '$&-'),
  DDMMYYYYhhmmss: (ms) => digits(ms).replace(/^(\d{4})(\d\d)(\d\d)/, '$3$2$1'),
  'RFC 3339': iso,
  'Unix seconds': (ms) => String(Math.floor(ms / 1000)),
  'Unix milliseconds': String,
  '12 hex digits': (_, run) => hex(run).slice(0, 12),
  'a date and hex digits': (ms, run) => digits(ms).slice(0, 8) + hex(run).slice(0, 6),
  'a UUID': (_, run) => hex(run).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
};

for (const [kind, varying] of Object.entries(VARYING)) {
  t.test(`a change beside ${kind} is a mismatch`, async (t) => {
    const between = (before, after) => (ms, run) => before + varying(ms, run) + after;
    for (const [prefix, suffix, ...changes] of [
      ['pool1', '', ['pool2', ''], ['pool12', ''], ['pool', ''], ['pool1', '7']],
      ['prod', '', ['prod2', ''], ['pro', ''], ['test', '']],
      ['', 'v1', ['', 'v2'], ['', 'v12'], ['1', 'v1']],
    ]) {
      const cassette = await learned(between(prefix, suffix));
      t.equal(await replayLater(cassette, between(prefix, suffix)), 'no failure', cassette.facts.varying[0].pattern);
      for (const change of changes)
        t.match(await replayLater(cassette, between(...change)), /name: recorded [^\n]+$/, `${change}`);
    }
  });
}

t.test('random values replay, also where their length varies', async (t) => {
  const fraction = (run) => Number(big(run) >> 11n) / 2 ** 53;
  const makers = [
    (run) => `n${big(run) >> 1n}`,
    (run) => `n${big(run) % 1_000_000_000n}`,
    (run) => (big(run) >> 1n).toString(16),
    (run) => fraction(run).toString(36).slice(2),
    (run) => fraction(run).toString(16).slice(2),
    (run) => `web${hex(run).slice(0, 8)}`,
  ];
  const property = fc.asyncProperty(fc.constantFrom(...makers), fc.nat(), async (make, seed) => {
    const valueAt = (_, run) => make(`${seed} ${run}`);
    const cassette = await learned(valueAt);
    for (let run = 100; run < 110; run++) equal(await replayLater(cassette, valueAt, run), 'no failure');
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 60 }));
});

t.test('a constant digit before a number of any length stays', async (t) => {
  const cassette = await learned((_, run) => `pool1${big(run) >> 1n}`);
  t.match(await replayLater(cassette, (_, run) => `pool2${big(run) >> 1n}`), 'no answer');
});

t.test('a time keeps its distance from the clock', async (t) => {
  const mail = (ms) => new Date(ms).toUTCString();
  for (const format of [iso, digits, mail, String, (ms) => `until ${iso(ms)}.`]) {
    const ahead = (hours) => (ms) => format(ms + hours * HOUR);
    const cassette = await learned(ahead(24));
    t.strictSame(cassette.facts.varying[0].clock.offsetMinutes, [24 * 60]);
    t.equal(await replayLater(cassette, ahead(24)), 'no failure');
    for (const hours of [87600, -24, 0, 25, 23.5]) t.match(await replayLater(cassette, ahead(hours)), 'no answer');
    t.match(
      await replayLater(cassette, ahead(-24)),
      'The time in name was recorded as now + 24h, and is sent as now - 24h.',
    );
  }
});

t.test('each time of a value has its own distance, and a zone is no distance', async (t) => {
  const window = (hours) => (ms) => `${digits(ms)}-${digits(ms + hours * HOUR)}`;
  const cassette = await learned(window(2));
  t.equal(await replayLater(cassette, window(2)), 'no failure');
  t.match(await replayLater(cassette, window(3)), 'no answer');
  const inBerlin = (ms) => iso(ms + HOUR).replace('Z', '+01:00');
  t.equal(await replayLater(await learned(inBerlin), iso), 'no failure');
});

t.test('a new recording does not take over a time at another distance', async (t) => {
  const factsAt = async (hours) => (await learned((ms) => iso(ms + hours * HOUR))).facts;
  t.equal(ownValuesBetween(await factsAt(24), await factsAt(24)).length, 1);
  t.strictSame(ownValuesBetween(await factsAt(48), await factsAt(24)), []);
});

t.test('a counter, or a time that cannot be read, is refused', async (t) => {
  t.match(await failureOf(learned((ms) => `v1${ms.toString(36)}`)), /checks: name\nIt counts up/);
  t.match(await failureOf(learned((_, run) => `job-${48110 + run}`)), 'It counts up');
  t.match(await failureOf(learned((ms) => btoa(`made at ${iso(ms)}`))), 'no answer');
});

t.test('a setting, a sentence and a document get no pattern', async (t) => {
  const shapeOfTexts = (texts) => shapeOf(texts.map((text) => ({ text, at: RECORDED_AT })));
  for (const texts of [
    ['4', '8'],
    ['100', '2000'],
    ['standard4', 'standard8'],
    ['abcd', 'axyz'],
    ['two words', 'other words'],
    ['', 'abcd'],
    ['abcd', 'b'.repeat(257)],
  ]) {
    t.equal(shapeOfTexts(texts), undefined, texts.join(' '));
  }
  t.ok(shapeOfTexts(['abcd', 'b'.repeat(256)]));
});
