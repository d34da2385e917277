// Go's `Sprintf` and its siblings, and the `%{name}` templates of the google provider.
import { invoke } from '../language/calls.ts';
import { textOfList } from '../language/conversions.ts';
import { mapIn } from '../language/locations.ts';
import { Panic } from '../language/machine.ts';
import { declaredMethod, wantsPointer } from '../language/members.ts';
import { elementsIn } from '../language/slices.ts';
import { BYTE, elementOf } from '../language/types.ts';
import {
  type Call,
  type Closure,
  dereference,
  dynamicValue,
  guessOf,
  isText,
  joinTexts,
  Pointer,
  type Text,
  typeOf,
  Unknown,
  unknownResult,
  type Value,
  withoutType,
} from '../language/values.ts';
import { type Directive, formatBasic } from './verbs.ts';

const DIRECTIVE = /%([-+# 0]*)([1-9]\d{0,3})?(?:\.(\d{0,2}))?(?:\[([1-9]\d*)\])?([\s\S]?)/g;
const SUPPORTED_VERBS = /^[vsqxXdobctfFeg]$/;
const PLAIN: Directive = { verb: 'v', flags: '' };

/** The verbs for which a value's `Error` or `String` method gives its text. */
const TEXT_VERBS = /^[vsqxX]$/;

/** Stands for what Go prints in another way, such as `%!d(MISSING)`. A config with that in it is a mistake. */
const unprintable = ({ machine, site }: Call, message: string): Unknown => machine.unknown(site, message);

/** The method of this name that fmt would find on the value, with its receiver set. */
function methodOf(value: Value, name: string, call: Call): Closure | undefined {
  const method = declaredMethod(typeOf(dereference(value)), name, call);
  if (!method || (wantsPointer(method) && !(value instanceof Pointer))) return undefined;
  method.receiver = wantsPointer(method) ? value : dereference(value);
  return method;
}

/** What a type's own method makes of the value, if it has one for that. */
function ownText(value: Value, verb: string, call: Call): Text | undefined {
  if (!typeOf(dereference(value)).home) return undefined;
  const unsupported = (): Unknown => unprintable(call, 'the method that prints a value is not supported');
  // An embedded type may bring any of these methods with it.
  const embeds = typeOf(dereference(value))
    .fields?.()
    .some((field) => field.isEmbedded);
  if (embeds || methodOf(value, 'Format', call)) return unsupported();
  const method = TEXT_VERBS.test(verb) && (methodOf(value, 'Error', call) ?? methodOf(value, 'String', call));
  if (!method) return undefined;
  const signature = method.syntax();
  if (signature.get('parameters').children.length > 0) return unsupported();
  try {
    const text = invoke(method, [], call);
    return isText(text) ? text : unsupported();
  } catch (error) {
    // fmt recovers, and prints the panic.
    if (error instanceof Panic) return unsupported();
    throw error;
  }
}

function formatValue(operand: Value, directive: Directive, call: Call): Text {
  const { verb, flags } = directive;
  const held = dynamicValue(operand);
  const isGoSyntax = flags === '#' && verb === 'v';
  if (isGoSyntax && isText(held)) return formatValue(held, { ...directive, verb: 'q', flags: '' }, call);
  const isLiteral = typeof held === 'bigint' || typeof held === 'boolean';
  if (isGoSyntax && isLiteral) return formatValue(held, { ...directive, flags: '' }, call);
  if (/[# ]/.test(flags)) return unprintable(call, `%${flags}${verb} is not supported`);

  const value = ownText(held, verb, call) ?? held;
  if (value instanceof Unknown) return joinTexts(verb === 'q' ? ['"', value, '"'] : [value]);
  const elements = elementsIn(value);
  const element = elementOf(typeOf(value));
  const isBytes = element.bits === BYTE.bits && element.isUnsigned && verb !== 'v' && verb !== 'd';
  if (elements && !isBytes) {
    call.machine.reserveElements(elements.length, call.site);
    const texts = elements.map((one) => formatValue(one, directive, call));
    return joinTexts(['[', joinTexts(texts, ' '), ']']);
  }
  const basic = elements ? (textOfList(value) ?? null) : withoutType(value);
  return formatBasic(basic, directive) ?? unprintable(call, `%${verb} is given a value that it cannot print`);
}

/** Splits a template at each match, and fills the gaps. An unknown template stays unknown. */
function fill(template: Text, pattern: RegExp, filling: (match: RegExpExecArray) => Text): Text[] {
  const text = guessOf(template);
  const parts: Text[] = typeof template === 'string' ? [] : [new Unknown(template.note, { guess: '' })];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(end, match.index), filling(match));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

const optionalNumber = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : Number(digits);

export function sprintf([format, ...operands]: Value[], call: Call): Text | undefined {
  if (!isText(format)) return undefined;
  let next = 0;
  let isIndexed = false;
  const parts = fill(format, DIRECTIVE, ([whole, flags = '', width, precision, index, verb = '']) => {
    if (verb === '%') return index ? unprintable(call, `${whole} is not supported`) : '%';
    if (index) {
      next = Number(index) - 1;
      isIndexed = true;
    }
    const operand = operands[next];
    next++;
    if (operand === undefined) return unprintable(call, `%${verb} has no argument`);
    if (!SUPPORTED_VERBS.test(verb)) return unprintable(call, `${whole} is not supported`);
    const directive = { verb, flags, width: optionalNumber(width), precision: optionalNumber(precision) };
    return formatValue(operand, directive, call);
  });
  if (!isIndexed && next < operands.length) {
    parts.push(unprintable(call, 'the format has more arguments than verbs').with({ guess: '' }));
  }
  return joinTexts(parts);
}

/** A space goes between operands when neither is a string. */
export function sprint(operands: Value[], call: Call): Text {
  const isString = (index: number): boolean => isText(withoutType(operands[index] ?? null));
  const parts = operands.flatMap((operand, index) => [
    index > 0 && !isString(index) && !isString(index - 1) ? ' ' : '',
    formatValue(operand, PLAIN, call),
  ]);
  return joinTexts(parts);
}

/** `Sprintln` without its line end. */
export function sprintSpaced(operands: Value[], call: Call): Text {
  const parts = operands.map((operand) => formatValue(operand, PLAIN, call));
  return joinTexts(parts, ' ');
}

export function nprintf([format, values = null]: Value[], call: Call): Text | undefined {
  if (!isText(format)) return undefined;
  const map = mapIn(values);
  const parts = fill(format, /%\{([^{}\n]*)\}/g, ([whole, key = '']) => {
    if (!map && values !== null) return unknownResult([values], call);
    const value = map?.get(key);
    return value === undefined ? whole : formatValue(value, PLAIN, call);
  });
  return joinTexts(parts);
}
