// Go's types, as far as they decide a value: its zero, its width, its methods, and how it compares.
import type { GoFile } from '../code/file.ts';

export interface Field {
  name: string;
  type: GoType;
  isEmbedded?: boolean;
}

type BasicKind = 'string' | 'bool' | 'int' | 'float';

export interface GoType {
  /** Nothing is known of an `opaque` type, such as one from outside the module. */
  kind: BasicKind | 'slice' | 'array' | 'map' | 'pointer' | 'func' | 'interface' | 'struct' | 'opaque';
  /** `resource.TestStep` for a type from outside the module, else the bare name. A type such as `[]int` has none. */
  name: string;
  /** The file that declares the type. Its package holds the type's methods. */
  home?: GoFile;
  bits?: number;
  isUnsigned?: boolean;
  length?: number;
  /** The parts of a type are functions, because a type may refer to itself. */
  element?: () => GoType;
  key?: () => GoType;
  fields?: () => readonly Field[];
  /** A struct from outside the module. It may have more fields than `fields` lists. */
  isForeign?: boolean;
}

export const STRING: GoType = { kind: 'string', name: 'string' };
export const BOOL: GoType = { kind: 'bool', name: 'bool' };
export const FLOAT: GoType = { kind: 'float', name: 'float64' };
export const ANY: GoType = { kind: 'interface', name: 'any' };
export const ERROR: GoType = { kind: 'interface', name: 'error' };
export const FUNC: GoType = { kind: 'func', name: '' };
export const OPAQUE: GoType = { kind: 'opaque', name: '' };

const integerType = (name: string): GoType => ({
  kind: 'int',
  name,
  bits: Number(/\d+/.exec(name)?.[0] ?? 64),
  isUnsigned: name.startsWith('u'),
});

export const INT = integerType('int');
export const BYTE = integerType('uint8');
export const RUNE = integerType('int32');

const OTHER_INTEGERS = ['int8', 'int16', 'int64', 'uint', 'uint16', 'uint32', 'uint64'].map(integerType);
const UNSUPPORTED = ['float32', 'complex64', 'complex128', 'uintptr'].map((name): GoType => ({ kind: 'opaque', name }));

export const PREDECLARED_TYPES: ReadonlyMap<string, GoType> = new Map([
  ...[STRING, BOOL, FLOAT, ANY, ERROR, INT, BYTE, RUNE, ...OTHER_INTEGERS, ...UNSUPPORTED].map(
    (type) => [type.name, type] as const,
  ),
  ['byte', BYTE],
  ['rune', RUNE],
]);

export const sliceType = (element: GoType): GoType => ({ kind: 'slice', name: '', element: () => element });
export const pointerType = (element: GoType): GoType => ({ kind: 'pointer', name: '', element: () => element });

export const elementOf = (type: GoType): GoType => type.element?.() ?? OPAQUE;
export const keyOf = (type: GoType): GoType => type.key?.() ?? OPAQUE;

export const isBasic = ({ kind }: GoType): boolean =>
  kind === 'string' || kind === 'bool' || kind === 'int' || kind === 'float';

/** Cuts an integer down to the width of its type, as an overflow does. */
export const wrapped = (value: bigint, { bits = 64, isUnsigned }: GoType): bigint =>
  isUnsigned ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value);

/** `undefined` where too little is known of the types. */
export function areIdentical(first: GoType, second: GoType): boolean | undefined {
  if (first.kind === 'opaque' || second.kind === 'opaque') return undefined;
  if (first === second) return first === FUNC ? undefined : true;
  if (first.kind !== second.kind) return false;
  const areBothNamed = [first, second].every(({ home, isForeign }) => home || isForeign);
  if (!first.element) return isBasic(first) || areBothNamed ? false : undefined;
  if (first.name || second.name || first.length !== second.length) return false;
  const hasSameKey = first.kind === 'map' ? areIdentical(keyOf(first), keyOf(second)) : true;
  return hasSameKey && areIdentical(elementOf(first), elementOf(second));
}
