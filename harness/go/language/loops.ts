// Executes `for` statements.
import type { Syntax } from '../code/syntax.ts';
import { assignAll, defineAll, discard } from './assignments.ts';
import { assignable } from './conversions.ts';
import { evaluate } from './expressions.ts';
import { mapIn } from './locations.ts';
import type { Scope } from './machine.ts';
import { sliceIn } from './slices.ts';
import { decide, type Exit, execute } from './statements.ts';
import { keyOf, RUNE } from './types.ts';
import { Pointer, Typed, typeOf, unknownResult, type Value, withoutType, withType } from './values.ts';

/** From Go 1.22 on, each round of a loop has variables of its own. Before, all rounds shared them. */
const FIRST_VERSION_WITH_OWN_VARIABLES = 22;

export function executeFor(node: Syntax, outer: Scope): Exit | undefined {
  const header = node.children.find((child) => child.role !== 'body');
  const scope = outer.inner();
  const rounds = header?.type === 'range_clause' ? rangeRounds(header, scope) : conditionRounds(header, scope);
  for (const _round of rounds) {
    const exit = execute(node.get('body'), scope);
    if (exit === 'break') break;
    if (exit === 'return') return exit;
  }
  return undefined;
}

/** Leaves the loop's variables to the closures and pointers of the round that has ended, and goes on with copies. */
function renewVariables({ machine, file, variables }: Scope): void {
  if (machine.codebase.languageVersion(file) < FIRST_VERSION_WITH_OWN_VARIABLES) return;
  for (const [name, { type, value }] of variables) variables.set(name, new Pointer(type, value));
}

/** A loop with an unknown condition runs once. */
function* conditionRounds(header: Syntax | undefined, scope: Scope): Generator<void> {
  const clause = header?.type === 'for_clause' ? header : undefined;
  const condition = clause ? clause.optional('condition') : header;
  execute(clause?.optional('initializer'), scope);
  for (let round = 0; !condition || decide(evaluate(condition, scope), scope, () => round === 0); round++) {
    yield;
    renewVariables(scope);
    execute(clause?.optional('update'), scope);
  }
}

function* rangeRounds(clause: Syntax, scope: Scope): Generator<void> {
  const names = clause.optional('left')?.children ?? [];
  const defines = /^[\p{L}\w\s,]*:=/u.test(clause.text);
  const site = clause.get('right');
  const collection = evaluate(site, scope);
  scope.machine.branch();
  for (const entry of entriesOf(collection, site, scope)) {
    if (defines) defineAll(names, entry, scope);
    else assignAll(names, () => entry, scope);
    yield;
    renewVariables(scope);
  }
}

/** A collection that is not known gives one round. */
function* entriesOf(collection: Value, site: Syntax, scope: Scope): Generator<Value[]> {
  const at = { machine: scope.machine, site };
  const type = typeOf(collection);
  const content = withoutType(collection);
  const [slice, map] = [sliceIn(collection), mapIn(collection)];
  if (slice) {
    for (let index = 0; index < slice.length; index++) yield [BigInt(index), slice.get(index)];
  } else if (map) {
    // Go takes the entries in a random order, of which this is one.
    if (map.size > 1) scope.machine.hasInput = true;
    for (const [key, value] of map) yield [assignable(key, keyOf(type), at), value];
  } else if (Array.isArray(content)) {
    for (const [index, element] of content.entries()) yield [BigInt(index), element];
  } else if (typeof content === 'bigint') {
    for (let index = 0n; index < content; index++) yield [withType(type, index)];
  } else if (typeof content === 'string') {
    yield* runesOf(content);
  } else {
    const unknown = unknownResult([collection], at);
    discard(unknown, scope);
    yield [unknown, unknown];
  }
}

function* runesOf(text: string): Generator<Value[]> {
  let offset = 0;
  for (const char of text) {
    yield [BigInt(offset), new Typed(RUNE, BigInt(char.codePointAt(0) ?? 0))];
    offset += Buffer.byteLength(char);
  }
}
