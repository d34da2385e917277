// Go's values while a test is interpreted. Every value tells its type, so no type checker is needed:
//
//   "a", 1, 1.5, true        a JavaScript string, bigint, number and boolean
//   int32(1), name("a")      Typed(int32, 1n), Typed(name, 'a')
//   []string{"a"}, a nil map Typed([]string, Slice), Typed(map…, null)
//   any(1)                   Typed(any, 1n)
//
// Structs and arrays never change: a write makes a new one. So only a Pointer, a Slice and a GoMap are ever shared.
import type { GoPackage } from '../code/codebase.ts';
import type { Code } from '../code/file.ts';
import type { Position, Syntax } from '../code/syntax.ts';
import type { Constant } from './constants.ts';
import type { Machine, Scope } from './machine.ts';
import type { Slice } from './slices.ts';
import { BOOL, FLOAT, FUNC, type GoType, INT, OPAQUE, pointerType, STRING } from './types.ts';

export type Value =
  | string
  | bigint
  | number
  | boolean
  | null
  | RegExp
  | Value[]
  | Constant
  | Typed
  | Slice
  | GoMap
  | Struct
  | Pointer
  | Tuple
  | Spread
  | Closure
  | Native
  | Unknown;

export interface Note {
  position: Position;
  message: string;
}

/** Stands for an unknown value in a guessed text. It is valid HCL both inside quotes and as an expression. */
export const PLACEHOLDER = 'tfvcr_unknown';

type UnknownDetails = Partial<Omit<Unknown, 'note' | 'with'>>;

/** A value that cannot be worked out. Whatever is made from it is unknown too. */
export class Unknown {
  readonly note: Note;
  type = OPAQUE;
  /** For a text: what is known of it, with placeholders for the rest. */
  guess = PLACEHOLDER;
  /** What a condition takes it to be, as an environment variable is taken to be unset. */
  assumed?: Value;
  /** A name from outside the module, such as `resource.TestCheckOutput`, and the arguments that it was called with. */
  symbol?: string;
  args?: Value[];
  /** The call that gave it. */
  call?: Syntax;
  /** The values that it was made from. It may share memory with them. */
  origins?: readonly Value[];

  constructor(note: Note, details: UnknownDetails = {}) {
    this.note = note;
    Object.assign(this, details);
  }

  with(details: UnknownDetails): Unknown {
    return new Unknown(this.note, { ...this, ...details });
  }
}

/** A value whose type JavaScript does not tell. Only an interface holds another Typed, and none holds an Unknown. */
export class Typed {
  readonly type: GoType;
  readonly value: Value;

  constructor(type: GoType, value: Value) {
    this.type = type;
    this.value = value;
  }
}

/** Its keys are strings, numbers and booleans, without their type. */
export class GoMap extends Map<Value, Value> {
  /** Set once code that was not followed may have changed the map. */
  forgotten?: Unknown;
}

export class Struct {
  /** `resource.TestStep` for a type from outside the module, else the bare name. */
  readonly type: string;
  /** A struct from outside the module has only the fields that were set. */
  readonly fields: Map<string, Value>;
  /** A struct that a native makes has none. */
  goType?: GoType;
  /** The literal that made it. */
  position?: Position;
  /** The fields that the literal sets, but that the host asked to leave unevaluated. */
  readonly unread = new Set<string>();

  constructor(type: string, fields: Iterable<[string, Value]> = []) {
    this.type = type;
    this.fields = new Map(fields);
  }

  withFields(fields: Iterable<[string, Value]>): Struct {
    return Object.assign(new Struct(this.type), this, { fields: new Map(fields) });
  }

  withField(name: string, value: Value): Struct {
    return this.withFields([...this.fields, [name, value]]);
  }
}

/** Where a value is kept: a variable, or a field or an element of one. It is also the value of `&x`. */
export interface Storage {
  read(): Value;
  write(value: Value): void;
}

export class Pointer {
  /** The type of what it points to. */
  readonly type: GoType;
  readonly #storage: Storage | undefined;
  #value: Value;

  /** Without `storage` it is a variable, and keeps the value itself. */
  constructor(type: GoType, value: Value, storage?: Storage) {
    this.type = type;
    this.#value = value;
    this.#storage = storage;
  }

  static into(type: GoType, storage: Storage): Pointer {
    return new Pointer(type, null, storage);
  }

  get value(): Value {
    return this.#storage ? this.#storage.read() : this.#value;
  }

  set value(value: Value) {
    if (this.#storage) this.#storage.write(value);
    else this.#value = value;
  }
}

/** The results of a function that has several. */
export class Tuple {
  readonly values: Value[];

  constructor(...values: Value[]) {
    this.values = values;
  }
}

/** The last argument of `f(list...)`. The function gets the slice itself, not a copy. */
export class Spread {
  readonly slice: Value;

  constructor(slice: Value) {
    this.slice = slice;
  }
}

export class Closure {
  readonly name: string;
  readonly scope: Scope;
  readonly position: Position;
  readonly code: Code;
  /** Parses on first use, so that a function which is only passed around costs nothing. */
  readonly syntax: () => Syntax;
  receiver?: Value;

  constructor(name: string, scope: Scope, position: Position, code: Code, syntax: () => Syntax) {
    this.name = name;
    this.scope = scope;
    this.position = position;
    this.code = code;
    this.syntax = syntax;
  }
}

/** The code that is being interpreted, for the note of whatever goes wrong in it. */
export interface Site {
  machine: Machine;
  site: Syntax;
}

export interface Call extends Site {
  /** The call is a statement, so nothing uses its result. */
  discarded: boolean;
  /** The package whose function a native stands in for. */
  home?: () => GoPackage | undefined;
}

export interface NativeCall extends Call {
  /** The arguments themselves, for a native that needs their types or changes them. */
  operands: Value[];
}

/**
 * A function that tfvcr provides. It gets snapshots of its arguments, a method's receiver first.
 * `undefined` means that it cannot tell the result.
 */
export type Native = (args: Value[], call: NativeCall) => Value | undefined;

export const dereference = (value: Value): Value => (value instanceof Pointer ? value.value : value);

export const assumedValue = (value: Value): Value =>
  value instanceof Unknown && value.assumed !== undefined ? value.assumed : value;

export const isInterface = (value: Value): value is Typed => value instanceof Typed && value.type.kind === 'interface';

/** What an interface holds. Any other value is returned as it is. */
export const dynamicValue = (value: Value): Value => (isInterface(value) ? value.value : value);

export const withoutType = (value: Value): Value => (value instanceof Typed ? withoutType(value.value) : value);

export const withType = (type: GoType, value: Value): Value =>
  type === STRING || type === INT || type === BOOL || type === FLOAT ? value : new Typed(type, value);

export function typeOf(value: Value): GoType {
  if (typeof value === 'string') return STRING;
  if (typeof value === 'bigint') return INT;
  if (typeof value === 'boolean') return BOOL;
  if (typeof value === 'number') return FLOAT;
  if (value instanceof Typed || value instanceof Unknown) return value.type;
  if (value instanceof Struct) return value.goType ?? OPAQUE;
  if (value instanceof Pointer) return pointerType(value.type);
  if (value instanceof RegExp) return pointerType(OPAQUE);
  return value instanceof Closure || typeof value === 'function' ? FUNC : OPAQUE;
}

export const variableOf = (value: Value): Pointer => new Pointer(typeOf(value), value);

export const MAX_TEXT_LENGTH = 4_000_000;

export type Text = string | Unknown;

export const isText = (value: Value | undefined): value is Text =>
  typeof value === 'string' || value instanceof Unknown;

export const guessOf = (text: Text): string => (typeof text === 'string' ? text : text.guess);

export function joinTexts(parts: readonly Text[], separator = ''): Text {
  const length = parts.reduce((sum, part) => sum + guessOf(part).length + separator.length, 0);
  if (length > MAX_TEXT_LENGTH) throw new RangeError('a value is too large');
  const joined = parts.map(guessOf).join(separator);
  const unknown = parts.find((part) => part instanceof Unknown);
  return unknown ? new Unknown(unknown.note, { guess: joined, type: STRING }) : joined;
}

/** The result of an operation that cannot be worked out. It blames the first unknown operand, or else the code. */
export function unknownResult(operands: readonly Value[], { machine, site }: Site): Unknown {
  const cause = operands.find((operand) => operand instanceof Unknown) ?? machine.unknown(site);
  return new Unknown(cause.note, { origins: operands });
}
