// A test's result in plain words, as the terminal, TAP and JUnit share them.
import { stripVTControlCharacters } from 'node:util';
import type { TestResult, WireChange } from '../model/result.ts';

// Controls but tab and line feed, halves of surrogate pairs, line separators, direction overrides, and what XML forbids.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Users' text without colours, and with whatever could move a cursor or break a file spelled out. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const printableLine = (text: string): string => printable(text).replace(/[\t\n]+/g, ' ');

export function describeChange({ request, path, recorded, sent }: WireChange): string {
  if (path === '') return `${request}: ${recorded === undefined ? 'newly sent' : 'no longer sent'}`;
  return `${request}: ${path}: ${recorded ?? '(absent)'} → ${sent ?? '(absent)'}`;
}

/** TAP and JUnit know no pass in part, and would draw one green. So they show it as a skip, with these words. */
export const whyNoPass = ({ status, reason = '' }: TestResult): string =>
  status === 'partial' ? `Passed in part: ${reason}` : reason;

export const describeStepTimes = ({ steps = [] }: TestResult): string =>
  steps.map(({ name, durationMs }) => `${name} took ${(durationMs / 1000).toFixed(1)} s`).join(', ');

/** What there is to say of a test besides its failure or reason. */
export function remarksOn(test: TestResult): string[] {
  const { status, failure, notes = [], changes = [], ignored = [], whySlow = [], folder, command } = test;
  const place = failure?.at && `${failure.at.file}:${failure.at.line}`;
  const remarks = [...(place && !failure.message.includes(place) ? [`At ${place}`] : []), ...notes];
  remarks.push(...whySlow.map((cause) => `Slow: ${cause}`));
  if (changes.length > 0) {
    remarks.push('Changed on the wire since the last recording:', ...changes.map((c) => `  ${describeChange(c)}`));
  }
  if (ignored.length > 0) {
    remarks.push('Ignored, as "traffic" in the config says:', ...ignored.map((c) => `  ${describeChange(c)}`));
  }
  if (folder) remarks.push(`Its files for debugging are in ${folder}/`);
  if (command && failure) {
    const advice = failure.kind === 'missing-cassette' ? 'Record it' : 'Run it again';
    remarks.push(`${advice}: ${command}`);
  }
  if (command && status === 'skipped') remarks.push(`Run it: ${command}`);
  return remarks;
}
