// The state of one interpretation: its calls, its variables, its limits, and what it could not be sure of.
import type { Codebase } from '../code/codebase.ts';
import type { Declaration, GoFile } from '../code/file.ts';
import { type Position, type Syntax, UnreadableCode } from '../code/syntax.ts';
import type { Global } from './globals.ts';
import type { GoType } from './types.ts';
import {
  type Call,
  guessOf,
  isText,
  MAX_TEXT_LENGTH,
  type Native,
  type Note,
  type Pointer,
  Struct,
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

/** The type of the value with which the Go runtime panics. */
export const RUNTIME_ERROR = 'runtime.Error';

/** A panic that Go is certain to raise. */
export class Panic extends Error {
  readonly note: Note;
  /** What `recover` returns. */
  readonly value: Value;

  constructor(note: Note, value: Value) {
    super(note.message);
    this.note = note;
    this.value = value;
  }
}

/** What the interpreted code runs against. */
export interface Host {
  /** A library's function or method by its qualified name, such as `fmt.Sprintf` or `testing.T.Run`. */
  native(name: string): Native | undefined;
  /** A library's constant, such as `schema.TypeList`. */
  constant?(name: string): Value | undefined;
  /** Stands in for a provider's helper. `declaration` is the helper's own, if the module has one. */
  helper(name: string, declaration: Declaration | undefined): Native | undefined;
  /** What is known of a type from outside the module, such as `resource.TestStep`. */
  foreignType(name: string): GoType | undefined;
  /** Fields of a literal that need not be evaluated. */
  skipsField(type: string, field: string, code: Syntax): boolean;
  /** Something was guessed or left undone, so what follows may differ from what Go would do. */
  doubt(note: Note): void;
  /** Whether Go would have come this far in the same way: there was no doubt, and the test has not skipped itself. */
  isOnTrack(): boolean;
  /** Sees every call of a function that is not known, or could not be followed to its end. */
  unknownCall(callee: Unknown, args: Value[], call: Call): void;
}

/** One call of a function. */
export interface Frame {
  name: string;
  results: Pointer[];
  deferred: (() => void)[];
  /** The panic that its deferred calls may recover from. */
  panic?: Panic;
  /** The statement that is running was chosen by a condition which may depend on an input. */
  dependsOnInput: boolean;
  /** What the running statement has read and not yet handed to a call. */
  reads: { pointer: Pointer; value: Value }[];
}

export const newFrame = (name: string): Frame => ({
  name,
  results: [],
  deferred: [],
  dependsOnInput: false,
  reads: [],
});

export class Machine {
  readonly codebase: Codebase;
  readonly host: Host;
  /** The file of the test function, where a test is interpreted. */
  readonly testFile: GoFile | undefined;
  readonly globals = new Map<Syntax, Global>();
  readonly types = new Map<Syntax, GoType>();
  readonly frames: Frame[] = [];
  /** How many initial values of package variables are being evaluated, one inside the other. */
  initializerDepth = 0;
  /** Something was read that differs from run to run, such as the environment or a random name. */
  hasInput = false;
  readonly #outerFrame = newFrame('func');
  readonly #callSites: Syntax[] = [];
  #operations = 0;
  #volume = 0;

  constructor(codebase: Codebase, host: Host, testFile?: GoFile) {
    this.codebase = codebase;
    this.host = host;
    this.testFile = testFile;
  }

  get frame(): Frame {
    return this.frames.at(-1) ?? this.#outerFrame;
  }

  /** A line of a shared helper means little to the author of a test, so it gives way to the test's call of it. */
  blame(position: Position): Position {
    return position.file.isTest ? position : (this.#callSites.findLast((site) => site.file.isTest) ?? position);
  }

  note(position: Position, message: string): Note {
    return { position: this.blame(position), message };
  }

  unknown(node: Syntax, message = `${excerpt(node)} cannot be worked out`): Unknown {
    return new Unknown(this.note(node, message));
  }

  /** Call it wherever the code takes one of several paths. */
  branch(): void {
    if (this.hasInput) this.frame.dependsOnInput = true;
  }

  /** Whether every run of the test in Go comes to the code that is being interpreted. */
  isCertain(): boolean {
    return this.host.isOnTrack() && !this.frames.some((frame) => frame.dependsOnInput);
  }

  /** Throws a panic that is certain. Any other is a doubt, and the interpretation goes on with an unknown value. */
  panic(node: Syntax, message: string, value: Value): Unknown {
    const note = this.note(node, `the test panics: ${message}`);
    if (this.isCertain()) throw new Panic(note, value);
    this.host.doubt(note);
    return new Unknown(note);
  }

  /** A panic of the Go runtime. Whether it happens is decided by a value, which may come from an input. */
  runtimeError(node: Syntax, message: string): Unknown {
    this.branch();
    return this.panic(node, `${message} in ${excerpt(node)}`, new Struct(RUNTIME_ERROR));
  }

  count(position: Position): void {
    this.#operations++;
    if (this.#operations > MAX_OPERATIONS) throw new LimitExceeded(`over ${MAX_OPERATIONS} operations`, position);
  }

  /** Call it before making a value of this many characters, where that is known. */
  reserve(length: number, position: Position): void {
    this.#volume += length;
    if (length > MAX_TEXT_LENGTH || this.#volume > MAX_VOLUME) {
      throw new LimitExceeded('a value is too large', position);
    }
  }

  reserveElements(count: number, position: Position): void {
    this.reserve(count * ELEMENT_VOLUME, position);
  }

  measured(value: Value, position: Position): Value {
    if (isText(value)) this.reserve(guessOf(value).length, position);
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

/** The names that are declared in one block. */
export class Scope {
  readonly machine: Machine;
  readonly file: GoFile;
  readonly variables = new Map<string, Pointer>();
  /** The types that are declared inside a function, in this block or around it. */
  types: ReadonlyMap<string, () => GoType> | undefined;
  readonly #parent: Scope | undefined;

  constructor(machine: Machine, file: GoFile, parent?: Scope) {
    this.machine = machine;
    this.file = file;
    this.types = parent?.types;
    this.#parent = parent;
  }

  inner(): Scope {
    return new Scope(this.machine, this.file, this);
  }

  /** What a function literal sees: the variables that are declared so far, and none that is declared later. */
  captured(): Scope {
    const copy = this.#parent?.captured() ?? new Scope(this.machine, this.file);
    for (const [name, variable] of this.variables) copy.variables.set(name, variable);
    copy.types = this.types;
    return copy;
  }

  variable(name: string): Pointer | undefined {
    return this.variables.get(name) ?? this.#parent?.variable(name);
  }
}
