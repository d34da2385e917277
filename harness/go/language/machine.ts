// The state of one interpretation: its variables, its limits, and what it could not be sure of.

import type { Codebase } from '../code/codebase.ts';
import type { Declaration, GoFile } from '../code/file.ts';
import { type Position, type Syntax, UnreadableCode } from '../code/syntax.ts';
import {
  type Call,
  copyOf,
  guessOf,
  isText,
  MAX_TEXT_LENGTH,
  type Native,
  type Note,
  Pointer,
  Unknown,
  type Value,
} from './values.ts';

const MAX_OPERATIONS = 300_000;
const MAX_CALL_DEPTH = 60;

/** Characters and elements made in all, which bounds time and memory where few operations make large values. */
const MAX_VOLUME = 200_000_000;
const ELEMENT_VOLUME = 16;

/** Ends the whole interpretation, where other unreadable code only ends a call. */
export class LimitExceeded extends UnreadableCode {}

/** What the interpreted code runs against. */
export interface Host {
  /** A function by its qualified name (`fmt.Sprintf`, `testing.T.Run`) or, for a provider's helper, its bare name. */
  native(name: string): Native | undefined;
  /** Fields of a literal that need not be evaluated. */
  skipsField(type: string, field: string): boolean;
  /** Something was guessed or left undone, so what follows may differ from what Go would do. */
  doubt(note: Note): void;

  /** Sees every call of a function that is not known, or could not be followed to its end. */
  unknownCall(args: Value[], note: Note, call: Call): void;
}

export class Machine {
  readonly codebase: Codebase;
  readonly host: Host;
  readonly globals = new Map<Declaration, Scope>();
  readonly #callSites: Syntax[] = [];
  #operations = 0;
  #volume = 0;

  constructor(codebase: Codebase, host: Host) {
    this.codebase = codebase;
    this.host = host;
  }

  /** A position in a shared helper means little to the author of a test, so it gives way to the test's call of it. */
  blame(position: Position): Position {
    return position.file.isTest ? position : (this.#callSites.findLast((site) => site.file.isTest) ?? position);
  }

  note(position: Position, message: string): Note {
    return { position: this.blame(position), message };
  }

  unknown(node: Syntax, message = `${excerpt(node)} cannot be worked out`): Unknown {
    return new Unknown(this.note(node, message));
  }

  count(position: Position): void {
    if (++this.#operations > MAX_OPERATIONS) throw new LimitExceeded(`over ${MAX_OPERATIONS} operations`, position);
  }

  /** Call it before making a value of this many characters, where that is known. */
  reserve(length: number, position: Position): void {
    this.#volume += length;
    if (length > MAX_TEXT_LENGTH || this.#volume > MAX_VOLUME)
      throw new LimitExceeded('a value is too large', position);
  }

  reserveElements(count: number, position: Position): void {
    this.reserve(count * ELEMENT_VOLUME, position);
  }

  measured(value: Value, position: Position): Value {
    if (isText(value)) this.reserve(guessOf(value).length, position);
    else if (Array.isArray(value)) this.reserveElements(value.length, position);
    return value;
  }

  within<T>(site: Syntax, run: () => T): T {
    if (this.#callSites.length >= MAX_CALL_DEPTH) throw new LimitExceeded(`calls over ${MAX_CALL_DEPTH} deep`, site);
    this.#callSites.push(site);
    try {
      return run();
    } finally {
      this.#callSites.pop();
    }
  }
}

export function excerpt(node: Syntax): string {
  const { text } = node;
  const start = text.slice(0, 70).split('\n', 1)[0];
  return start === text ? text : `${start}…`;
}

/** One call of a function. */
export interface Frame {
  name: string;
  deferred: (() => void)[];
}

export class Scope {
  readonly machine: Machine;
  readonly file: GoFile;
  frame: Frame | undefined;
  /** Types that are declared inside a function. */
  types: ReadonlyMap<string, Syntax> | undefined;
  readonly #parent: Scope | undefined;
  readonly #variables = new Map<string, Pointer>();

  constructor(machine: Machine, file: GoFile, parent?: Scope) {
    this.machine = machine;
    this.file = file;
    this.frame = parent?.frame;
    this.types = parent?.types;
    this.#parent = parent;
  }

  inner(): Scope {
    return new Scope(this.machine, this.file, this);
  }

  /** Like `:=`, it reuses a variable of the same scope. */
  define(name: string, value: Value): void {
    const cell = this.#variables.get(name);
    if (cell) cell.value = copyOf(value);
    else this.#variables.set(name, new Pointer(copyOf(value)));
  }

  cell(name: string): Pointer | undefined {
    return this.#variables.get(name) ?? this.#parent?.cell(name);
  }
}
