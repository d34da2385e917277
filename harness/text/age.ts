// Ages as users write and read them: `90m`, `3h`, `30d`.
import { UsageError } from '../model/errors.ts';

const UNIT_MS: Record<string, number> = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
/** A capital M is left out, since it may mean months. */
const PART = /(\d+(?:\.\d+)?) ?(weeks?|days?|hours?|min(?:ute)?s?|sec(?:ond)?s?|[wdhmsWDHS]) ?/g;

/** In milliseconds. A number without a unit is refused, since a wrong guess could delete what is in use. */
export function parseAge(text: string, flag: string): number {
  if (text.trim() === '0') return 0;
  const parts = [...text.matchAll(PART)];
  if (parts.length === 0 || text.replace(PART, '').trim() !== '') {
    throw new UsageError(`${flag} takes a number and a unit, such as 90m, 3h or 30d, and not "${text}".`);
  }
  const unitMs = (unit = ''): number => UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0;
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs(unit), 0);
}

/** The age rounded down, in the largest unit up to days that fits twice: `90m`, but `2h`. */
export function describeAge(ms: number): string {
  const [unit, unitMs] = Object.entries(UNIT_MS).find(([name, size]) => name !== 'w' && ms >= 2 * size) ?? ['s', 1000];
  return `${Math.floor(Math.max(ms, 0) / unitMs)}${unit}`;
}
