// What a cloud makes anew for each resource and each call: ids, times, addresses and fingerprints.
// Here a value is judged by its looks. A wrong guess costs only lines of a diff, since no request is matched by it.
import type { Headers, HttpResponse } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';
import { sharedBytes } from '../../text/large.ts';
import { editJsonText } from '../json-text.ts';

const NOISE = new RegExp(
  [
    /\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)?/,
    /[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} [\d:]{8} GMT/,
    /(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}(?![\d.])/,
    /(?<![a-zA-Z\d])[\da-fA-F]{8,}(?:-[\da-fA-F]{4,})*(?![a-zA-Z\d])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** The whole value of such a key or header is noise, whatever it looks like. */
const NOISY_KEY = /etag$|fingerprint$|certificate$|^u?id$|[-_]u?id$|suffix$|^resourceVersion$/i;
/** Such as a size in bytes. */
const SETTING = /^\d{1,12}$/;

export const noiseIn = (text: string): string[] => text.match(NOISE) ?? [];

export type Pair = [fresh: string, old: string];

/** The pieces of noise in which two values differ. Undefined where they differ in anything else. */
export function noiseBetween(fresh: string, old: string, key: string): Pair[] | undefined {
  if (fresh === old) return [];
  const isTime = /time|date|created|updated/i.test(key);
  const hasSameFrame = fresh.replace(NOISE, '\0') === old.replace(NOISE, '\0') && (isTime || !SETTING.test(fresh));
  if (hasSameFrame) {
    const olds = noiseIn(old);
    return noiseIn(fresh).flatMap((piece, index): Pair[] =>
      piece === olds[index] ? [] : [[piece, olds[index] as string]],
    );
  }
  const isNoisy =
    (NOISY_KEY.test(key) || /[a-z]Id$/.test(key)) && fresh !== '' && old !== '' && !fresh.includes('/locations/');
  return isNoisy ? [[fresh, old]] : undefined;
}

/** Gets a value of an answer, the one at the same place in another answer, and its key. Gives the value to keep. */
type Choose = (value: string, counterpart: string, key: string) => string;

function editBody(text: string, other: string, choose: Choose): string {
  if (parseJson(text) === undefined || parseJson(other) === undefined) return choose(text, other, '');
  const counterparts = new Map<string, string[]>();
  editJsonText(other, {
    string(value, path) {
      const values = counterparts.get(path.join('.')) ?? [];
      values.push(value);
      counterparts.set(path.join('.'), values);
      return value;
    },
  });
  return editJsonText(text, {
    string: (value, path) => choose(value, counterparts.get(path.join('.'))?.shift() ?? value, path.at(-1) ?? ''),
  });
}

/** Goes through the headers and the strings of an answer, beside those of another. */
export function editBeside(answer: HttpResponse, other: HttpResponse, choose: Choose): HttpResponse {
  const headers: Headers = {};
  for (const [name, value] of Object.entries(answer.headers))
    headers[name] = choose(value, other.headers[name] ?? value, name);
  const text = answer.body.toString();
  const edited = editBody(text, other.body.toString(), choose);
  return { ...answer, headers, body: edited === text ? answer.body : sharedBytes(edited) };
}
