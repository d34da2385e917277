// Whether the attribute that a check names exists. Otherwise a misspelt one would pass as "not set".
import type { StateCheck } from '../../model/test.ts';
import { flatten, isTypedValue, type StateEntry } from '../../terraform/state.ts';
import type { TypeOfResource, ValueType } from '../../terraform/types.ts';
import { isJsonObject, type Json } from '../../text/json.ts';
import { type Entries, sizeAt, withBrackets } from './values.ts';

const OUTPUT_TYPE: ValueType = ['object', { value: 'dynamic' }];
const INDEX = /^(\d+|\*)$/;

function childOf(value: Json | undefined, name: string): Json | undefined {
  if (Array.isArray(value)) return value[name === '*' ? 0 : Number(name)];
  return isJsonObject(value) ? value[name] : undefined;
}

/** `value` is needed only where the type is dynamic, and the state says what it is. */
function faultIn(type: ValueType, value: Json | undefined, names: readonly string[]): string | undefined {
  const [name, ...rest] = names;
  if (name === undefined) return undefined;
  if (type === 'dynamic') return isTypedValue(value) ? faultIn(value.type, value.value, names) : undefined;
  if (typeof type === 'string') return `there is no attribute ${name} in a ${type}`;

  const [kind, inner] = type;
  const child = childOf(value, name);
  const isKeyed = kind === 'map' || kind === 'object';
  const [sign, wrongSign] = isKeyed ? '%#' : '#%';
  if (name === wrongSign) return `the size of a ${isKeyed ? 'map' : 'list'} is written ${sign}`;
  if (name === sign) return faultIn('number', undefined, rest);
  if (kind === 'object') {
    const member = Object.hasOwn(inner, name) ? inner[name] : undefined;
    return member ? faultIn(member, child, rest) : `there is no attribute ${name}`;
  }
  // The rest of the path may be one key with dots in it, such as `example.com/team`.
  if (kind === 'map') return typeof inner === 'string' ? undefined : faultIn(inner, child, rest);
  if (!INDEX.test(name)) return `there is no attribute ${name} in a list: give an index first`;
  const element = kind === 'tuple' ? (inner[Number(name)] ?? inner[0] ?? 'dynamic') : inner;
  return faultIn(element, child, rest);
}

/** The attributes that a check reads. */
function pathsOf(check: StateCheck): { address: string; attribute: string }[] {
  if ('sameAs' in check) return [check, check.sameAs];
  if (!('contains' in check) || typeof check.contains === 'string') return [check];
  return Object.keys(check.contains).map((key) => ({ ...check, attribute: `${check.attribute}.${key}` }));
}

/** Whether the state alone shows that the path exists. It has every attribute at the top, set or not. */
export function isInState({ attributes }: StateEntry, path: string): boolean {
  const flat = flatten(attributes);
  const ofFirstElement = path.replaceAll('*', '0');
  return Object.hasOwn(attributes, path) || flat.has(ofFirstElement) || sizeAt(flat, ofFirstElement) !== undefined;
}

/**
 * Why a check names an attribute that cannot exist; undefined where it does not. The schemas take a command, so
 * `readTypes` is called only where the state leaves a doubt.
 */
export async function findUnknownAttribute(
  check: StateCheck,
  entries: Entries,
  readTypes: () => Promise<TypeOfResource>,
): Promise<string | undefined> {
  for (const { address, attribute } of pathsOf(check)) {
    const entry = entries.get(withBrackets(address));
    if (entry === undefined || isInState(entry, attribute)) continue;
    const type = entry.resource ? (await readTypes())(entry.resource) : OUTPUT_TYPE;
    const fault = faultIn(type, entry.attributes, attribute.split('.'));
    if (fault) return `${address}: ${attribute}: ${fault}`;
  }
  return undefined;
}
