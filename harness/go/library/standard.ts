// The parts of Go's standard library that tests use to build their configs.
import { assignable } from '../language/conversions.ts';
import { mapIn } from '../language/locations.ts';
import { compareTexts } from '../language/operators.ts';
import { sliceIn } from '../language/slices.ts';
import { elementOf } from '../language/types.ts';
import {
  type Call,
  dereference,
  dynamicValue,
  GoMap,
  guessOf,
  isText,
  joinTexts,
  type Native,
  Pointer,
  Struct,
  type Text,
  Typed,
  typeOf,
  unknownResult,
  type Value,
} from '../language/values.ts';
import { sprint, sprintf, sprintSpaced } from './format.ts';
import { marshal } from './json.ts';
import { REGEXP_NATIVES } from './regexp.ts';
import { areStrings, STRING_NATIVES, withoutError } from './strings.ts';

export { areStrings };

export const nothing: Native = () => null;

export const BUFFER_TYPES = ['strings.Builder', 'bytes.Buffer'];

const MAX_EXACT_POWER_OF_TEN = 22n;

function contentOf(buffer: Value): Text | undefined {
  if (!(buffer instanceof Struct) || !BUFFER_TYPES.includes(buffer.type)) return undefined;
  const content = buffer.fields.get('content');
  return isText(content) ? content : '';
}

function write(writer: Value, text: Text | undefined, call: Call): Value | undefined {
  const { machine, site } = call;
  const pointer = dynamicValue(writer);
  const content = contentOf(dereference(pointer));
  if (!(pointer instanceof Pointer && pointer.value instanceof Struct) || content === undefined) {
    // Whatever this writer does with the text is missing.
    machine.host.doubt(unknownResult([dereference(pointer)], call).note);
    return undefined;
  }
  const joined = joinTexts([content, text ?? machine.unknown(site)]);
  machine.reserve(guessOf(joined).length, site);
  pointer.value = pointer.value.withField('content', joined);
  return withoutError(typeof text === 'string' ? BigInt(Buffer.byteLength(text)) : unknownResult([joined], call));
}

const BUFFER_METHODS: Record<string, Native> = {
  WriteString: ([, text], call) => write(call.operands[0] ?? null, isText(text) ? text : undefined, call),
  String: ([buffer = null]) => contentOf(dereference(buffer)),
};

const sortStrings: Native = ([texts], call) => {
  const [list = null] = call.operands;
  const slice = sliceIn(list);
  if (texts === null) return null;
  if (!slice || !areStrings(texts)) return undefined;
  for (const [index, text] of texts.sort(compareTexts).entries()) {
    slice.set(index, assignable(text, elementOf(typeOf(list)), call), call);
  }
  return null;
};

const cloneMap: Native = ([entries], { operands: [original = null] }) => {
  const map = mapIn(original);
  if (entries === null) return original;
  return map && new Typed(typeOf(original), new GoMap(map));
};

const copyMap: Native = ([entries], { operands: [to = null, from = null] }) => {
  const [target, additions] = [mapIn(to), mapIn(from)];
  if (entries === null || !target || !additions) return undefined;
  for (const [key, value] of additions) target.set(key, value);
  return null;
};

export const STANDARD_LIBRARY: Record<string, Native> = {
  ...STRING_NATIVES,
  ...REGEXP_NATIVES,
  'fmt.Sprintf': (_args, call) => sprintf(call.operands, call),
  'fmt.Sprint': (_args, call) => sprint(call.operands, call),
  'fmt.Sprintln': (_args, call) => joinTexts([sprintSpaced(call.operands, call), '\n']),
  'fmt.Fprintf': (_args, call) => write(call.operands[0] ?? null, sprintf(call.operands.slice(1), call), call),
  'fmt.Fprint': (_args, call) => write(call.operands[0] ?? null, sprint(call.operands.slice(1), call), call),
  ...Object.fromEntries(
    ['fmt', 'log'].flatMap((from) => ['Print', 'Printf', 'Println'].map((name) => [`${from}.${name}`, nothing])),
  ),
  ...Object.fromEntries(
    BUFFER_TYPES.flatMap((type) => Object.entries(BUFFER_METHODS).map(([name, method]) => [`${type}.${name}`, method])),
  ),
  'slices.Contains'([list = null, item], { operands: [original = null] }) {
    if (typeof item !== 'string' || elementOf(typeOf(original)).kind !== 'string') return undefined;
    if (list === null) return false;
    return areStrings(list) ? list.includes(item) : undefined;
  },
  'slices.Sort': sortStrings,
  'sort.Strings': sortStrings,
  'maps.Clone': cloneMap,
  'maps.Copy': copyMap,
  'math.Pow10': ([power]) =>
    typeof power === 'bigint' && power >= 0n && power <= MAX_EXACT_POWER_OF_TEN ? Number(10n ** power) : undefined,
  'json.Marshal': marshal,
};
