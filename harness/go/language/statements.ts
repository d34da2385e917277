// Executes Go statements. Where a condition is unknown, it raises a doubt and goes on along the likelier path.
import type { Syntax } from '../code/syntax.ts';
import { assign, declareSpec, defineAll, discard, executeAssignment } from './assignments.ts';
import { evaluateCall, prepareCall } from './calls.ts';
import { combine, evaluate, evaluateList, unknownFrom } from './expressions.ts';
import type { Scope } from './machine.ts';
import { GoMap, Unknown, type Value } from './values.ts';

/** How a statement was left early. */
interface Exit {
  kind: 'return' | 'break' | 'continue';
  values?: Value[];
}

type Executor = (node: Syntax, scope: Scope) => Exit | undefined;

const plain =
  (run: (node: Syntax, scope: Scope) => void): Executor =>
  (node, scope) =>
    void run(node, scope);

const leave =
  (kind: Exit['kind']): Executor =>
  (node) => {
    if (node.children.length > 0) throw node.unsupported();
    return { kind };
  };

const step = (operator: string): Executor =>
  plain((node, scope) => assign(node.get(0), combine(operator, evaluate(node.get(0), scope), 1n, node, scope), scope));

const declareGroup = plain((node, scope) => {
  for (const index of node.children.keys()) declareSpec(node, index, scope);
});

const EXECUTORS: Record<string, Executor> = {
  empty_statement: () => undefined,
  block: (node, scope) => executeAll(node.children, scope.inner()),
  expression_statement: plain((node, scope) => discard(evaluateCall(node.get(0), scope, true), scope)),
  var_declaration: declareGroup,
  const_declaration: declareGroup,
  type_declaration: plain((node, scope) => {
    scope.types = new Map([
      ...(scope.types ?? []),
      ...node.children.map((spec) => [spec.get('name').text, spec] as const),
    ]);
  }),
  short_var_declaration: plain((node, scope) => {
    const names = node.get('left').children;
    defineAll(names, evaluateList(node.get('right').children, names.length, scope), scope);
  }),
  assignment_statement: plain((node, scope) => executeAssignment(node, scope)),
  inc_statement: step('+'),
  dec_statement: step('-'),
  defer_statement: plain((node, scope) => {
    const call = prepareCall(node.get(0), scope, true);
    scope.frame?.deferred.push(() => discard(call(), scope));
  }),
  return_statement: (node, scope) => ({
    kind: 'return',
    values: evaluateList(node.children[0]?.children ?? [], 1, scope),
  }),
  break_statement: leave('break'),
  continue_statement: leave('continue'),
  if_statement: executeIf,
  expression_switch_statement: executeSwitch,
  for_statement: executeFor,
};

function execute(node: Syntax | undefined, scope: Scope): Exit | undefined {
  if (!node) return undefined;
  scope.machine.count(node);
  const executor = EXECUTORS[node.type];
  if (!executor) throw node.unsupported();
  return executor(node, scope);
}

const SKIPS = /^t\.Skip\w*\(/;

export function executeAll(nodes: readonly Syntax[], scope: Scope): Exit | undefined {
  for (const [index, node] of nodes.entries()) {
    // What follows a skip is still read, so a needless `return` after one is passed over.
    if (node.type === 'return_statement' && node.children.length === 0 && SKIPS.test(nodes[index - 1]?.text ?? ''))
      continue;
    const exit = execute(node, scope);
    if (exit) return exit;
  }
  return undefined;
}

function decide(condition: Value, scope: Scope, guess: () => boolean): boolean {
  if (!(condition instanceof Unknown)) return Boolean(condition);
  scope.machine.host.doubt(condition.note);
  return guess();
}

const GIVES_UP = /\berr\w* != nil|\.(Skip|Fatal|Error|Fail)\w*\(|\bpanic\(/;

function executeIf(node: Syntax, outer: Scope): Exit | undefined {
  const scope = outer.inner();
  execute(node.optional('initializer'), scope);
  const [condition, consequence] = [node.get('condition'), node.get('consequence')];
  const holds = decide(evaluate(condition, scope), scope, () => !GIVES_UP.test(condition.text + consequence.text));
  return execute(holds ? consequence : node.optional('alternative'), scope);
}

function executeSwitch(node: Syntax, outer: Scope): Exit | undefined {
  const scope = outer.inner();
  execute(node.optional('initializer'), scope);
  const subject = node.optional('value');
  const value = subject ? evaluate(subject, scope) : true;
  const matches = (option: Syntax): boolean =>
    decide(combine('==', value, evaluate(option, scope), option, scope), scope, () => true);
  const chosen =
    node.children.find((child) => child.type === 'expression_case' && child.get('value').children.some(matches)) ??
    node.children.find((child) => child.type === 'default_case');
  const exit = executeAll(chosen?.children.filter((child) => child.role !== 'value') ?? [], scope.inner());
  return exit?.kind === 'break' ? undefined : exit;
}

function executeFor(node: Syntax, outer: Scope): Exit | undefined {
  const header = node.children.find((child) => child.role !== 'body');
  const rounds = header?.type === 'range_clause' ? rangeRounds(header, outer) : conditionRounds(header, outer.inner());
  for (const scope of rounds) {
    const exit = execute(node.get('body'), scope);
    if (exit?.kind === 'break') break;
    if (exit?.kind === 'return') return exit;
  }
  return undefined;
}

/** A loop with an unknown condition runs once. */
function* conditionRounds(header: Syntax | undefined, scope: Scope): Generator<Scope> {
  const clause = header?.type === 'for_clause' ? header : undefined;
  const condition = clause ? clause.optional('condition') : header;
  execute(clause?.optional('initializer'), scope);
  for (let round = 0; !condition || decide(evaluate(condition, scope), scope, () => round === 0); round++) {
    yield scope;
    execute(clause?.optional('update'), scope);
  }
}

function* rangeRounds(clause: Syntax, outer: Scope): Generator<Scope> {
  const names = clause.optional('left')?.children ?? [];
  const defines = /^[\w\s,]*:=/.test(clause.text);
  for (const entry of entriesOf(clause.get('right'), outer)) {
    const scope = outer.inner();
    if (defines) defineAll(names, entry, scope);
    else for (const [index, name] of names.entries()) assign(name, entry[index] ?? null, scope);
    yield scope;
  }
}

function* entriesOf(node: Syntax, scope: Scope): Generator<Value[]> {
  const value = evaluate(node, scope);
  if (value instanceof GoMap) yield* value;
  else if (Array.isArray(value)) for (const [index, element] of value.entries()) yield [BigInt(index), element];
  else if (typeof value === 'bigint') for (let index = 0n; index < value; index++) yield [index];
  else if (value !== null) {
    const unknown = unknownFrom([value]) ?? scope.machine.unknown(node);
    discard(unknown, scope);
    yield [unknown, unknown];
  }
}
