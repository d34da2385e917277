// Reads the fields of a TestCase or TestStep, so that each is carried out, noted as omitted, or a doubt.
import { omission } from './checks.ts';
import type { Position } from './code/syntax.ts';
import { GoMap, type Note, Struct, Unknown, type Value } from './language/values.ts';

export interface Remarks {
  /** With any of these a pass is `partial`. */
  omitted: Note[];
  /** With any of these the steps are a guess, and must not be run. */
  doubts: Note[];
  /** Why terraform-plugin-testing fails the test, whatever its steps do. */
  failure?: Note;
}

/** Hands out the fields of a struct, and knows which were never asked for. */
export class Fields {
  readonly position: Position;
  readonly #struct: Struct | undefined;
  readonly #left: Map<string, Value>;
  readonly #remarks: Remarks;

  constructor(value: Value, outer: Position, remarks: Remarks) {
    this.#struct = value instanceof Struct ? value : undefined;
    this.position = this.#struct?.position ?? outer;
    this.#left = new Map(this.#struct?.fields);
    this.#remarks = remarks;
    if (!this.#struct && value !== null) this.doubt(value, 'a step');
  }

  /** Whether a field, or one inside it, is set to something other than its zero value or an empty list. */
  has(name: string, inner?: string): boolean {
    let value = this.#struct?.fields.get(name);
    if (inner !== undefined) value = value instanceof Struct ? value.fields.get(inner) : undefined;
    if (Array.isArray(value)) return value.length > 0;
    if (value instanceof GoMap) return value.size > 0;
    return Boolean(value) || this.#struct?.unread.has(name) === true;
  }

  take(name: string): Value {
    const value = this.#left.get(name) ?? null;
    this.#left.delete(name);
    return value;
  }

  /** A field that decides what the step does, so that it cannot be left out. */
  required<T extends Value>(name: string, is: (value: Value) => value is T): T | undefined {
    const value = this.take(name);
    if (is(value)) return value;
    if (value !== null) this.doubt(value, name);
    return undefined;
  }

  text = (name: string): string => this.required(name, (value) => typeof value === 'string') ?? '';
  flag = (name: string): boolean => this.required(name, (value) => typeof value === 'boolean') ?? false;
  list = (name: string): Value[] => this.required(name, (value) => Array.isArray(value)) ?? [];
  nested = (value: Value): Fields => new Fields(value, this.position, this.#remarks);

  omitCheck = (check: Value): void => {
    this.#remarks.omitted.push(omission(check, this.position));
  };

  doubt(value: Value, what: string): void {
    const note = { position: this.position, message: `${what} is not supported` };
    this.#remarks.doubts.push(value instanceof Unknown ? value.note : note);
  }

  omit(message: string): void {
    this.#remarks.omitted.push({ position: this.position, message });
  }

  fail(message: string): void {
    this.#remarks.failure ??= { position: this.position, message };
  }

  omitTheRest(): void {
    for (const name of this.#left.keys()) if (this.has(name)) this.omit(`${name} is not carried out`);
  }
}
