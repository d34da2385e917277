// Times that every verifying replay sent alike, and that may follow the clock all the same.
//
// A clock that counts minutes is waited for, so that it shows itself. One that counts hours or days cannot be told from
// a constant, and stays one: letting it vary would pass a test whose date was changed.
import type { WireChange } from '../../model/result.ts';
import type { RulesOf } from '../../model/traffic.ts';
import type { Cassette, CassetteFacts } from '../cassette.ts';
import { Renamer } from '../renamer.ts';
import { plainValue } from './bindings.ts';
import { changedOffsetIn, describeOffset, TOLERANCE_MS } from './clock.ts';
import { ADDRESS_PARTS, partsOf } from './identity.ts';
import { HOUR_MS, isBetween, MINUTE_MS, SECOND_MS, type Time, timesIn } from './times.ts';

const REMEDY = 'Use a constant, or the time_static resource, whose value a replay repeats.';

interface SentTime {
  name: string;
  value: string;
  time: Time;
}

/** The times in the writes, but for those that vary and those that the cloud or a `time` resource gave. */
function constantTimesIn({ facts, entries }: Cassette, rulesOf: RulesOf): SentTime[] {
  const withoutVarying = new Renamer(facts.varying?.map(({ value }) => [value, '…']));
  const generated = JSON.stringify(facts.generated ?? {});
  return entries.flatMap(({ request }, position) => {
    const rules = rulesOf(request);
    if (rules.isRead(request)) return [];
    const isGiven = (text: string): boolean =>
      generated.includes(text) || entries.slice(0, position).some(({ response }) => response.body.includes(text));
    return [...partsOf(request, rules)].flatMap(([name, text]) => {
      const value = plainValue(name, text);
      const times = timesIn(withoutVarying.text(value));
      const quoted = name === ADDRESS_PARTS.path ? value.slice(value.lastIndexOf('/')) : text;
      return times.length === 0 || isGiven(quoted) ? [] : times.map((time) => ({ name, value, time }));
    });
  });
}

/** How long after the recording every clock that it may have read shows another time, hours and days aside. */
export function msUntilClocksTick(recording: Cassette, rulesOf: RulesOf): number {
  const recordedAt = Date.parse(recording.facts.recordedAt);
  const mayCountMinutes = ({ time, value }: SentTime): boolean => {
    const isPresent = isBetween(time, recordedAt - TOLERANCE_MS, recordedAt);
    if (time.unitMs === SECOND_MS) return isPresent && time.fields.second === '00';
    const isFollowedByDigits = /^[-_:.]?\d/.test(value.slice(time.index + time.text.length));
    // Any long number can be read as a time, so one that is not the present must have a year.
    const hasYear = time.fields.year?.length === 4;
    return time.unitMs === MINUTE_MS && !isFollowedByDigits && (isPresent || hasYear);
  };
  if (!constantTimesIn(recording, rulesOf).some(mayCountMinutes)) return SECOND_MS;
  return SECOND_MS + MINUTE_MS - (recordedAt % MINUTE_MS);
}

/** Names the values that show the day of the recording. */
export function notesOnConstantTimes(cassette: Cassette, rulesOf: RulesOf): string[] {
  const recordedAt = Date.parse(cassette.facts.recordedAt);
  const present = constantTimesIn(cassette, rulesOf).filter(({ time }) =>
    isBetween(time, recordedAt - HOUR_MS, recordedAt),
  );
  // A value has several readings, of which the longest comes first.
  const longest = present.filter(({ name }, index) => present.findIndex((it) => it.name === name) === index);
  return longest.map(
    ({ name, time }) =>
      `${name} holds ${time.text}, which is today, and is kept as a constant. If it comes from timestamp() or another clock, the cassette will stop replaying when that moves on. ${REMEDY}`,
  );
}

/** What the clock has to do with a part that differs, if anything. */
export function clockCauseOf({ path, recorded = '', sent = '' }: WireChange, facts: CassetteFacts): string | undefined {
  // A bound value is shown as the cassette has it, with the time of the recording.
  const hasOtherValue = facts.varying?.some(({ value }) => sent.includes(value) && !recorded.includes(value));
  if (hasOtherValue) return undefined;
  for (const varying of facts.varying?.filter(({ value }) => recorded.includes(value) && !sent.includes(value)) ?? []) {
    const [before, now] = changedOffsetIn(sent, varying)?.map(describeOffset) ?? [];
    if (now) return `The time in ${path} was recorded as ${before}, and is sent as ${now}.`;
  }
  // A time that was learned has moved with the clock too, and is not why the part differs.
  const isLearned = ({ text }: Time): boolean =>
    facts.varying?.some(({ value }) => recorded.includes(value) && value.includes(text)) === true;
  const sentTimes = timesIn(sent);
  const moves = timesIn(recorded).flatMap((before) => {
    const now = sentTimes.find(({ format, index }) => format === before.format && index === before.index);
    return now && !isLearned(before) ? { before, now } : [];
  });
  const follows = moves.some(({ before, now: { ms, unitMs } }) => {
    const ticks = Math.floor(Date.now() / unitMs) - Math.floor(Date.parse(facts.recordedAt) / unitMs);
    return ms > before.ms && Math.abs(ms - before.ms - ticks * unitMs) <= TOLERANCE_MS;
  });
  return follows
    ? `${path} seems to follow the clock, too slowly for that to show when it was recorded. ${REMEDY}`
    : undefined;
}
