// Finds the piece of a varying value that follows the clock, and holds later replays to its distance from the clock.
import type { Varying } from '../cassette.ts';
import { DAY_MS, isBetween, MINUTE_MS, type Time, timesIn } from './times.ts';

/** For the while between reading the clock and sending what it showed, which differs from machine to machine. */
export const TOLERANCE_MS = 5 * MINUTE_MS;
/** The longest timeout that a test can have. */
const LONGEST_RECORDING_MS = DAY_MS;

/** What one run sent for a value. */
export interface Sample {
  text: string;
  /** When it was sent. For the recording it is when that ended. */
  at: number;
}

export interface Clock {
  /** One for each sample. */
  times: Time[];
  offsetMinutes: number;
}

/** The time in another sample that is written like this one, as far from its beginning or from its end. */
function counterpartOf(time: Time, holder: string, other: string): Time | undefined {
  const alike = timesIn(other).filter(({ format }) => format === time.format);
  const indexFromEnd = time.index + other.length - holder.length;
  return alike.find(({ index }) => index === time.index) ?? alike.find(({ index }) => index === indexFromEnd);
}

/** Undefined where the times did not move as the clock did. */
function offsetMinutesOf(times: readonly Time[], samples: readonly Sample[]): number | undefined {
  const [{ ms, unitMs }] = times as [Time];
  const [recorded = 0, ...replayed] = times.map((time, index) => time.ms - (samples[index] as Sample).at);
  const latest = Math.max(...replayed);
  const isSteady =
    times.every((time, index) => time.ms >= (times[index - 1]?.ms ?? ms)) &&
    Math.min(...replayed) >= latest - unitMs - TOLERANCE_MS &&
    recorded >= latest - unitMs - LONGEST_RECORDING_MS;
  if (!isSteady) return undefined;
  const hasMoved = unitMs <= MINUTE_MS && times.some((time) => time.ms !== ms);
  // Adding 0 turns -0 into 0.
  if (hasMoved) return Math.ceil(latest / MINUTE_MS) + 0;
  // Digits that stood still are taken for a clock only where they show the present, such as today's date.
  return latest <= 0 && latest > -unitMs - TOLERANCE_MS ? 0 : undefined;
}

/** The longest piece that follows the clock, and of equals the nearest to it. The first sample is the recording's. */
export function clockIn(samples: readonly Sample[]): Clock | undefined {
  const [{ text: recorded }] = samples as [Sample];
  const clocks = timesIn(recorded).flatMap((time) => {
    const times = samples.flatMap(({ text }) => counterpartOf(time, recorded, text) ?? []);
    const offsetMinutes = times.length === samples.length ? offsetMinutesOf(times, samples) : undefined;
    return offsetMinutes === undefined ? [] : { times, offsetMinutes, length: time.text.length };
  });
  return clocks.sort((a, b) => b.length - a.length || Math.abs(a.offsetMinutes) - Math.abs(b.offsetMinutes))[0];
}

/** The times that a text is as a whole. `01022026` is two. */
const readingsOf = (text = ''): Time[] => timesIn(text).filter((time) => time.text === text);

/** The clock may have been read at any moment since tfvcr started, since a suite file is loaded only then. */
function keepsOffset(text: string | undefined, offsetMinutes: number): boolean {
  const due = Date.now() + offsetMinutes * MINUTE_MS;
  return readingsOf(text).some((time) => isBetween(time, due - performance.now() - TOLERANCE_MS, due + TOLERANCE_MS));
}

export function mayStandFor({ pattern, clock }: Varying, text: string): boolean {
  const [whole, ...times] = new RegExp(`^(?:${pattern})$`).exec(text) ?? [];
  const offsets = clock?.offsetMinutes ?? [];
  return whole !== undefined && offsets.every((minutes, index) => keepsOffset(times[index], minutes));
}

/** For a text that has the value's pattern in it, but with a time at another distance from the clock: both distances. */
export function changedOffsetIn(
  text: string,
  { pattern, clock }: Varying,
): [recorded: number, sent: number] | undefined {
  const [, ...times] = new RegExp(`(?<![A-Za-z\\d])(?:${pattern})(?![A-Za-z\\d])`).exec(text) ?? [];
  for (const [index, minutes] of (clock?.offsetMinutes ?? []).entries()) {
    const [time] = readingsOf(times[index]);
    if (time && !keepsOffset(time.text, minutes)) return [minutes, Math.ceil((time.ms - Date.now()) / MINUTE_MS)];
  }
  return undefined;
}

/** Whether two values are as far from the clock as a replay can tell. */
export function haveSameOffsets({ clock: one }: Varying, { clock: other }: Varying): boolean {
  const [these = [], those = []] = [one?.offsetMinutes, other?.offsetMinutes];
  const isNear = (minutes: number, index: number): boolean =>
    Math.abs(minutes - (those[index] as number)) * MINUTE_MS <= TOLERANCE_MS;
  return these.length === those.length && these.every(isNear);
}

/** Such as `now`, `now + 24h` or `now - 1h30m`. */
export function describeOffset(offsetMinutes: number): string {
  if (offsetMinutes === 0) return 'now';
  const hours = Math.floor(Math.abs(offsetMinutes) / 60);
  const minutes = Math.abs(offsetMinutes) % 60;
  return `now ${offsetMinutes > 0 ? '+' : '-'} ${hours > 0 ? `${hours}h` : ''}${minutes > 0 ? `${minutes}m` : ''}`;
}

export function describeVarying({ value, pattern, clock }: Varying): string {
  const times = clock ? `, with the time ${clock.offsetMinutes.map(describeOffset).join(' and ')}` : '';
  return `${value}, or any that fits ${pattern}${times}`;
}
