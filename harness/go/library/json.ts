// `json.Marshal` of maps, slices and plain values. A struct's JSON depends on its tags, and is not supported.
import { listOfText } from '../language/conversions.ts';
import { mapIn } from '../language/locations.ts';
import { declaredMethod } from '../language/members.ts';
import { compareTexts } from '../language/operators.ts';
import { elementsIn } from '../language/slices.ts';
import { BYTE, elementOf, keyOf, STRING, sliceType } from '../language/types.ts';
import { dynamicValue, type Native, type Site, Typed, typeOf, type Value, withoutType } from '../language/values.ts';
import { withoutError } from './strings.ts';

const MAX_DEPTH = 10;

function stringToJson(text: string): string | undefined {
  // Go 1.22 changed how these two are written.
  if (text.includes('\b') || text.includes('\f')) return undefined;
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, escaped);
}

function joinMembers(open: string, members: (string | undefined)[], close: string): string | undefined {
  return members.includes(undefined) ? undefined : open + members.join(',') + close;
}

function toJson(operand: Value, at: Site, depth: number): string | undefined {
  at.machine.count(at.site);
  const value = dynamicValue(operand);
  const type = typeOf(value);
  const content = withoutType(value);
  const marshalsItself = ['MarshalJSON', 'MarshalText'].some((name) => declaredMethod(type, name, at));
  if (depth > MAX_DEPTH || marshalsItself) return undefined;
  if (typeof content === 'string') return stringToJson(content);
  if (content === null || ['bigint', 'number', 'boolean'].includes(typeof content)) return String(content);

  const inner = (member: Value): string | undefined => toJson(member, at, depth + 1);
  const elements = elementsIn(value);
  // Bytes are written in base64.
  if (elements) return elementOf(type).bits === BYTE.bits ? undefined : joinMembers('[', elements.map(inner), ']');
  const map = mapIn(value);
  if (!map || keyOf(type) !== STRING) return undefined;
  const keys = Array.from(map.keys(), String).sort(compareTexts);
  const members = keys.map((key) => {
    const [name, member] = [stringToJson(key), inner(map.get(key) ?? null)];
    return name && member && `${name}:${member}`;
  });
  return joinMembers('{', members, '}');
}

export const marshal: Native = (_args, call) => {
  const json = toJson(call.operands[0] ?? null, call, 0);
  return json === undefined ? undefined : withoutError(new Typed(sliceType(BYTE), listOfText(json, BYTE, call)));
};
