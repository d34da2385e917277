// Gives a value a type: the zero value, the implicit conversion of an assignment, and the explicit `T(value)`.
import { Constant } from './constants.ts';
import { textOfBytes } from './literals.ts';
import { elementsIn, Slice } from './slices.ts';
import { BYTE, elementOf, type GoType, isBasic, RUNE, wrapped } from './types.ts';
import {
  dynamicValue,
  isInterface,
  type Site,
  Struct,
  Typed,
  typeOf,
  Unknown,
  unknownResult,
  type Value,
  withoutType,
  withType,
} from './values.ts';

const BASIC_ZEROS: Partial<Record<GoType['kind'], Value>> = { string: '', bool: false, int: 0n, float: 0 };
const REPLACEMENT_CHARACTER = '\ufffd';

export function zeroOf(type: GoType, at: Site): Value {
  const { machine, site } = at;
  if (type.kind === 'opaque') return machine.unknown(site, `the zero value of ${type.name || 'a type'} is not known`);
  if (type.kind === 'struct') return machine.within(site, () => zeroStruct(type, at));
  if (type.kind === 'array') return new Typed(type, zeros(elementOf(type), type.length ?? 0, at));
  return withType(type, BASIC_ZEROS[type.kind] ?? null);
}

export function zeros(type: GoType, count: number, at: Site): Value[] {
  at.machine.reserveElements(count, at.site);
  return count === 0 ? [] : Array<Value>(count).fill(at.machine.within(at.site, () => zeroOf(type, at)));
}

export function zeroStruct(type: GoType, at: Site): Struct {
  at.machine.count(at.site);
  const struct = new Struct(type.name);
  struct.goType = type;
  if (type.isForeign) return struct;
  for (const field of type.fields?.() ?? []) struct.fields.set(field.name, zeroOf(field.type, at));
  return struct;
}

/** An untyped constant takes its default type where nothing asks for another. */
export const withDefaultType = (value: Value, at: Site): Value =>
  value instanceof Constant ? assignable(value, value.defaultType, at) : value;

/**
 * The value that a variable, a parameter or a field of this type holds when it is given `value`.
 * The code is taken to compile, so the types fit.
 */
export function assignable(value: Value, type: GoType, at: Site): Value {
  if (value instanceof Unknown) return unknownOfType(value, type);
  if (type.kind === 'interface') {
    const held = dynamicValue(withDefaultType(value, at));
    return held instanceof Unknown ? held : new Typed(type, held);
  }
  if (type.kind === 'opaque') return assignableToOpaque(value, type, at);
  if (value instanceof Constant) {
    const number = value.as(type);
    return number === undefined ? unknownResult([], at) : withType(type, number);
  }
  if (value instanceof Struct) return asStruct(value, type);
  if (value instanceof Typed && value.type === type) return value;
  const content = withoutType(value);
  return type.kind === 'pointer' && content !== null ? content : withType(type, content);
}

function unknownOfType(value: Unknown, type: GoType): Unknown {
  if (value.type === type) return value;
  const assumed = type.kind === 'string' ? value.assumed : undefined;
  return value.with({ type, assumed, origins: isBasic(type) ? undefined : value.origins });
}

/** A number, a text or a list might gain a width or a `String` method from an opaque type. The rest stay as they are. */
function assignableToOpaque(value: Value, type: GoType, { machine, site }: Site): Value {
  const isAffected = value instanceof Typed ? !isInterface(value) : value instanceof Constant || isBasic(typeOf(value));
  if (!isAffected) return value;
  const message = type.name ? `the type ${type.name} is not supported` : 'the type of a value is not known';
  const unknown = machine.unknown(site, message).with({ origins: [value] });
  return typeof value === 'string' ? unknown.with({ guess: value }) : unknown;
}

function asStruct(struct: Struct, type: GoType): Struct {
  const { goType } = struct;
  if (!goType || goType === type) return struct;
  return Object.assign(struct.withFields(struct.fields), { type: type.name, goType: type });
}

/** `T(value)`. */
export function convert(value: Value, type: GoType, at: Site): Value {
  // A conversion may change the value, so what was assumed of it no longer holds.
  if (value instanceof Unknown) return assignable(value.with({ assumed: undefined }), type, at);
  const content = value instanceof Constant && type.kind === 'string' ? value.integer : withoutType(value);
  const converted = content === undefined ? undefined : convertContent(content, value, type, at);
  if (converted === undefined) return assignable(unknownResult([value], at), type, at);
  return converted === content ? assignable(value, type, at) : withType(type, converted);
}

/** Returns `content` itself where the conversion changes only the type. */
function convertContent(content: Value, value: Value, type: GoType, at: Site): Value | undefined {
  switch (type.kind) {
    case 'int':
      if (typeof content === 'number') return truncated(content, type);
      return typeof content === 'bigint' ? wrapped(content, type) : content;
    case 'float':
      return typeof content === 'bigint' ? Number(content) : content;
    case 'string':
      if (typeof content === 'string') return content;
      return typeof content === 'bigint' ? characterOf(content) : textOfList(value);
    case 'slice':
      return typeof content === 'string' ? listOfText(content, elementOf(type), at) : content;
    case 'array':
    case 'pointer':
      return content instanceof Slice || typeOf(value).kind === 'pointer' ? undefined : content;
    default:
      return content;
  }
}

/** The result for a float that does not fit depends on the processor. */
function truncated(float: number, type: GoType): bigint | undefined {
  const integer = BigInt(Math.trunc(float));
  return wrapped(integer, type) === integer ? integer : undefined;
}

export function characterOf(code: bigint): string {
  const isSurrogate = code >= 0xd800n && code <= 0xdfffn;
  return code < 0n || code > 0x10ffffn || isSurrogate ? REPLACEMENT_CHARACTER : String.fromCodePoint(Number(code));
}

/** The text in a `[]byte` or a `[]rune`. */
export function textOfList(list: Value): string | undefined {
  const codes = elementsIn(list)?.map(withoutType);
  if (!codes?.every((code) => typeof code === 'bigint')) return undefined;
  const isBytes = elementOf(typeOf(list)).bits === BYTE.bits;
  return isBytes ? textOfBytes(Buffer.from(codes.map(Number))) : codes.map(characterOf).join('');
}

export function listOfText(text: string, element: GoType, { machine, site }: Site): Slice {
  machine.reserveElements(text.length, site);
  const codes = element.bits === RUNE.bits ? Array.from(text, (char) => char.codePointAt(0) ?? 0) : Buffer.from(text);
  return Slice.of(Array.from(codes, (code) => withType(element, BigInt(code))));
}
