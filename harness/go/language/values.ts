// Go's values while a test is interpreted. Integers are bigints, floats are numbers, and nil is null.

import type { GoPackage } from '../code/codebase.ts';
import type { GoFile } from '../code/file.ts';
import type { Position, Syntax } from '../code/syntax.ts';
import type { Machine, Scope } from './machine.ts';

export type Value =
  | string
  | bigint
  | number
  | boolean
  | null
  | RegExp
  | Value[]
  | GoMap
  | Struct
  | Pointer
  | Tuple
  | Closure
  | Native
  | Unknown;

export interface Note {
  position: Position;
  message: string;
}

/** Stands for an unknown value in a guessed text. It is valid HCL both inside quotes and as an expression. */
export const PLACEHOLDER = 'tfvcr_unknown';

/** A value that cannot be worked out. Whatever is made from it is unknown too. */
export class Unknown {
  readonly note: Note;
  /** For a text: what is known of it, with placeholders for the rest. */
  guess = PLACEHOLDER;
  /** What a condition takes it to be, as an environment variable is taken to be unset. */
  assumed?: Value;
  /** A name from outside the module, such as `resource.TestCheckOutput`, and the arguments that it was called with. */
  symbol?: string;
  args?: Value[];
  /** The call that gave it. */
  call?: Syntax;

  constructor(note: Note, details: Partial<Omit<Unknown, 'note'>> = {}) {
    this.note = note;
    Object.assign(this, details);
  }
}

export class GoMap extends Map<Value, Value> {
  /** What a missing key gives. */
  zero: Value = null;
}

export class Struct {
  /** `resource.TestStep` for a type from outside the module, else the bare name. */
  readonly type: string;
  readonly fields: Map<string, Value>;
  /** The literal that made it. */
  position?: Position;
  /** The file that declares the type. Without one, an absent field is nil. */
  home?: GoFile;
  embedded: string[] = [];
  /** The fields that the literal sets, but that the host asked to leave unevaluated. */
  readonly unread = new Set<string>();

  constructor(type: string, fields: Iterable<[string, Value]> = []) {
    this.type = type;
    this.fields = new Map(fields);
  }
}

/** Also the cell that holds a variable. */
export class Pointer {
  value: Value;

  constructor(value: Value) {
    this.value = value;
  }
}

/** The results of a function that has several. */
export class Tuple {
  readonly values: Value[];

  constructor(...values: Value[]) {
    this.values = values;
  }
}

export class Closure {
  readonly name: string;
  readonly scope: Scope;
  readonly position: Position;
  /** Parses on first use, so that a function which is only passed around costs nothing. */
  readonly syntax: () => Syntax;
  receiver?: Value;

  constructor(name: string, scope: Scope, position: Position, syntax: () => Syntax) {
    this.name = name;
    this.scope = scope;
    this.position = position;
    this.syntax = syntax;
  }
}

export interface Call {
  machine: Machine;
  site: Syntax;
  /** The call is a statement, so nothing uses its result. */
  discarded: boolean;
  /** The package whose function a native stands in for. */
  home?: () => GoPackage | undefined;
}

/** A function that tfvcr provides. A method gets its receiver first. `undefined` means that it cannot tell. */
export type Native = (args: Value[], call: Call) => Value | undefined;

export const dereference = (value: Value): Value => (value instanceof Pointer ? value.value : value);

export const assumedValue = (value: Value): Value =>
  value instanceof Unknown && value.assumed !== undefined ? value.assumed : value;

/** Go copies a struct when it is assigned or passed. */
export function copyOf(value: Value): Value {
  if (!(value instanceof Struct)) return value;
  const copy = Object.assign(new Struct(value.type), value, { fields: new Map(value.fields) });
  for (const [name, field] of copy.fields) if (field instanceof Struct) copy.fields.set(name, copyOf(field));
  return copy;
}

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
  return unknown ? new Unknown(unknown.note, { guess: joined }) : joined;
}
