// Go's fmt verbs, and the `%{name}` templates of the google provider.
import { GoMap, isText, joinTexts, type Text, Unknown, type Value } from '../language/values.ts';

/** Makes the unknown value that stands for what cannot be printed as Go would print it. */
type Fault = (message: string) => Unknown;

const VERB = /%([-+# 0]*)(?:\[(\d+)\])?(\d{1,4})?(?:\.(\d{0,2}))?(?:\[(\d+)\])?([\s\S]?)/g;
const RADIXES: Record<string, number> = { d: 10, v: 10, x: 16, X: 16, o: 8, b: 2 };

export const quote = (text: string): string => JSON.stringify(text);

const twoDigitExponent = (text: string): string => text.replace(/e([-+])(\d)$/, 'e$10$2');

function formatFloat(value: number, verb: string, precision: number | undefined): string | undefined {
  if (verb === 'f' || verb === 'F') return value.toFixed(precision ?? 6);
  if (verb === 'e') return twoDigitExponent(value.toExponential(precision ?? 6));
  if ((verb !== 'g' && verb !== 'v') || precision !== undefined) return undefined;
  const size = Math.abs(value);
  const usesExponent = size !== 0 && (size < 1e-4 || size >= 1e6);
  return usesExponent ? twoDigitExponent(value.toExponential()) : String(value);
}

function formatScalar(value: Value, verb: string, precision: number | undefined): string | undefined {
  if (typeof value === 'boolean') return verb === 't' || verb === 'v' ? String(value) : undefined;
  if (typeof value === 'number') return formatFloat(value, verb, precision);
  if (typeof value === 'bigint') {
    if (verb === 'c') return String.fromCodePoint(Number(value));
    return verb in RADIXES ? value.toString(RADIXES[verb]).padStart(precision ?? 0, '0') : undefined;
  }
  if (typeof value !== 'string') return undefined;
  const text = precision === undefined ? value : [...value].slice(0, precision).join('');
  if (verb === 'x' || verb === 'X') return Buffer.from(text).toString('hex');
  return verb === 'q' ? quote(text) : verb === 's' || verb === 'v' ? text : undefined;
}

export function formatValue(value: Value, fault: Fault, verb = 'v', precision?: number): Text {
  if (value instanceof Unknown) return verb === 'q' ? joinTexts(['"', value, '"']) : value;
  const inner = (element: Value): Text =>
    Array.isArray(element) || element instanceof GoMap
      ? fault('a nested collection is not printed')
      : formatValue(element, fault, verb, precision);
  if (Array.isArray(value)) return joinTexts(['[', joinTexts(value.map(inner), ' '), ']']);
  const text = formatScalar(value, verb, precision);
  return (verb === 'X' ? text?.toUpperCase() : text) ?? fault(`%${verb} is given a value that it cannot print`);
}

function pad(text: string, flags: string, width: number, isNumber: boolean): string {
  const signed = isNumber && flags.includes('+') && !text.startsWith('-') ? `+${text}` : text;
  if (flags.includes('-')) return signed.padEnd(width);
  if (!flags.includes('0')) return signed.padStart(width);
  const sign = (isNumber && /^[-+]/.exec(signed)?.[0]) || '';
  return sign + signed.slice(sign.length).padStart(width - sign.length, '0');
}

/** Splits a template at each match, and fills the gaps. An unknown template stays unknown. */
function fill(template: Text, pattern: RegExp, filling: (match: RegExpExecArray) => Text): Text[] {
  const source = typeof template === 'string' ? template : template.guess;
  const parts: Text[] = typeof template === 'string' ? [] : [new Unknown(template.note, { guess: '' })];
  let end = 0;
  for (const match of source.matchAll(pattern)) {
    parts.push(source.slice(end, match.index), filling(match));
    end = match.index + match[0].length;
  }
  return [...parts, source.slice(end)];
}

export function sprintf([format, ...args]: Value[], fault: Fault): Text | undefined {
  if (!isText(format)) return undefined;
  let next = 0;
  let isIndexed = false;
  const parts = fill(format, VERB, ([, flags = '', early, width, digits, late, verb = '']) => {
    if (verb === '%') return '%';
    const index = late ?? early;
    if (index) [next, isIndexed] = [Number(index) - 1, true];
    const value = args[next++];
    if (value === undefined) return fault(`%${verb} has no argument`);
    const precision = digits === undefined ? undefined : Number(digits);
    if (/[# ]/.test(flags) && !(flags === '#' && verb === 'v' && !Array.isArray(value))) {
      return fault(`%${flags}${verb} is not supported`);
    }
    const text = formatValue(value, fault, flags === '#' && isText(value) ? 'q' : verb, precision);
    const isNumber = verb !== 'v' && (typeof value === 'bigint' || typeof value === 'number');
    return typeof text === 'string' ? pad(text, flags, Number(width ?? 0), isNumber) : text;
  });
  if (!isIndexed && next < args.length) {
    parts.push(Object.assign(fault('the format has more arguments than verbs'), { guess: '' }));
  }
  return joinTexts(parts);
}

/** A space goes between operands when neither is a string. */
export const sprint = (args: Value[], fault: Fault): Text =>
  joinTexts(
    args.flatMap((value, index) => [
      index > 0 && !isText(value) && !isText(args[index - 1]) ? ' ' : '',
      formatValue(value, fault),
    ]),
  );

export function nprintf([format, values]: Value[], fault: Fault): Text | undefined {
  if (!isText(format)) return undefined;
  const parts = fill(format, /%\{([^{}\n]*)\}/g, ([whole, key = '']) => {
    if (values instanceof Unknown) return new Unknown(values.note);
    const value = values instanceof GoMap ? values.get(key) : undefined;
    return value === undefined ? whole : formatValue(value, fault);
  });
  return joinTexts(parts);
}
