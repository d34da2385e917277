// Executes Go statements. Where a condition is unknown, it raises a doubt and goes on along the likelier path.
import type { Syntax } from '../code/syntax.ts';
import { declareSpec, defineAll, discard, executeAssignment, update } from './assignments.ts';
import { evaluateCall, prepareCall } from './calls.ts';
import { Constant } from './constants.ts';
import { evaluate, evaluateList, evaluateUntyped } from './expressions.ts';
import { store } from './locations.ts';
import { executeFor } from './loops.ts';
import type { Scope } from './machine.ts';
import { applyOperator } from './operators.ts';
import { declareLocalTypes } from './resolve-type.ts';
import { INT } from './types.ts';
import { Unknown, type Value, withoutType } from './values.ts';

/** How a statement was left early. */
export type Exit = 'return' | 'break' | 'continue' | 'fallthrough';

/** The statements that always go on to the next one. */
const SIMPLE_STATEMENTS: Record<string, (node: Syntax, scope: Scope) => void> = {
  empty_statement() {},
  expression_statement: (node, scope) => discard(evaluateCall(node.get(0), scope, true), scope),
  var_declaration: declareGroup,
  const_declaration: declareGroup,
  type_declaration: (node, scope) => declareLocalTypes(node, scope),
  short_var_declaration(node, scope) {
    const names = node.get('left').children;
    defineAll(names, evaluateList(node.get('right').children, names.length, scope), scope);
  },
  assignment_statement: (node, scope) => executeAssignment(node, scope),
  inc_statement: (node, scope) => update(node, node.get(0), '+', () => new Constant(INT, 1n), scope),
  dec_statement: (node, scope) => update(node, node.get(0), '-', () => new Constant(INT, 1n), scope),
  defer_statement(node, scope) {
    const call = prepareCall(node.get(0), scope, true);
    scope.machine.frame.deferred.push(() => discard(call(), scope));
  },
};

const CONTROL_STATEMENTS: Record<string, (node: Syntax, scope: Scope) => Exit | undefined> = {
  block: (node, scope) => executeAll(node.children, scope.inner()),
  return_statement: executeReturn,
  break_statement: (node) => leave('break', node),
  continue_statement: (node) => leave('continue', node),
  fallthrough_statement: () => 'fallthrough',
  if_statement: executeIf,
  expression_switch_statement: executeSwitch,
  for_statement: (node, scope) => executeFor(node, scope),
};

/** A statement with one of these decides what runs after it too. */
const REACHES_FURTHER = /\b(return|break|continue|defer)\b/;

export function execute(node: Syntax | undefined, scope: Scope): Exit | undefined {
  if (!node) return undefined;
  const { frame } = scope.machine;
  scope.machine.count(node);
  frame.reads.length = 0;
  const dependedOnInput = frame.dependsOnInput;
  const simple = SIMPLE_STATEMENTS[node.type];
  const control = CONTROL_STATEMENTS[node.type];
  if (!simple && !control) throw node.unsupported();
  simple?.(node, scope);
  const exit = control?.(node, scope);
  if (frame.dependsOnInput && !dependedOnInput) frame.dependsOnInput = REACHES_FURTHER.test(node.text);
  frame.reads.length = 0;
  return exit;
}

const SKIPS = /^t\.Skip\w*\(/;

export function executeAll(nodes: readonly Syntax[], scope: Scope): Exit | undefined {
  for (const [index, node] of nodes.entries()) {
    // What follows a skip is still read, so a needless `return` after one is passed over.
    const isBareReturn = node.type === 'return_statement' && node.children.length === 0;
    if (isBareReturn && SKIPS.test(nodes[index - 1]?.text ?? '')) continue;
    const exit = execute(node, scope);
    if (exit) return exit;
  }
  return undefined;
}

function declareGroup(group: Syntax, scope: Scope): void {
  for (const spec of group.children) declareSpec(group, spec, scope);
}

function leave(exit: Exit, node: Syntax): Exit {
  const hasLabel = node.children.length > 0;
  if (hasLabel) throw node.unsupported();
  return exit;
}

/** `return` stores its values in the results, where a deferred call can still change them. */
function executeReturn(site: Syntax, scope: Scope): Exit {
  const { machine } = scope;
  const { results } = machine.frame;
  const values = evaluateList(site.children[0]?.children ?? [], results.length, scope);
  for (const [index, value] of values.entries()) {
    const result = results[index];
    if (!result) throw site.unsupported();
    store(result, value, { machine, site });
  }
  return 'return';
}

/** Whether to take a branch. `guess` answers for a condition that is unknown. */
export function decide(condition: Value, { machine }: Scope, guess: () => boolean): boolean {
  machine.branch();
  machine.frame.reads.length = 0;
  if (!(condition instanceof Unknown)) return withoutType(condition) === true;
  machine.host.doubt(condition.note);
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
  const { machine } = scope;
  execute(node.optional('initializer'), scope);
  const subject = node.optional('value');
  const value = subject ? evaluate(subject, scope) : true;
  machine.frame.reads.length = 0;
  const matches = (site: Syntax): boolean =>
    decide(applyOperator('==', value, evaluateUntyped(site, scope), { machine, site }), scope, () => true);
  const chosen =
    node.children.find((child) => child.type === 'expression_case' && child.get('value').children.some(matches)) ??
    node.children.find((child) => child.type === 'default_case');
  for (const clause of chosen ? node.children.slice(node.children.indexOf(chosen)) : []) {
    const exit = executeAll(
      clause.children.filter((child) => child.role !== 'value'),
      scope.inner(),
    );
    if (exit !== 'fallthrough') return exit === 'break' ? undefined : exit;
  }
  return undefined;
}
