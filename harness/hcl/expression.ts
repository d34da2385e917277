// An HCL expression as a tree, as far as it takes to work out defaults, types, `count` and `for_each`.
import type { Node } from 'web-tree-sitter';
import { literalsIn } from './marked.ts';
import { type HclExpression, hclGrammar, MAX_DEPTH, plainString } from './parse.ts';

export type Expression =
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'name'; name: string }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'object'; entries: [key: Expression, value: Expression][] }
  | { kind: 'member'; of: Expression; key: Expression }
  /** An operator is a call too, under its sign. That of a conditional is `?`. */
  | { kind: 'call'; name: string; args: Expression[] }
  | { kind: 'for'; collection: Expression }
  | { kind: 'other' };

export type ReadExpression = (written: Pick<HclExpression, 'text' | 'string'>) => Expression;

const OTHER: Expression = { kind: 'other' };
const PUNCTUATION = /^(comment|ellipsis|\w+_(start|end)|[(),])$/;

const literal = (value: string | number | boolean | null): Expression => ({ kind: 'literal', value });

const partsOf = (node: Node | null | undefined): Node[] =>
  node?.children.filter(({ type }) => !PUNCTUATION.test(type)) ?? [];

/** The grammar has no node for `a.b[0]`: its three parts stand beside each other. */
function readTerm([first, ...steps]: readonly Node[], depth: number): Expression {
  let term = first ? readNode(first, depth + 1) : OTHER;
  for (const step of steps) {
    const index = step.type === 'index' ? step.descendantsOfType('expression')[0] : undefined;
    if (step.type === 'splat') term = { kind: 'for', collection: term };
    else term = { kind: 'member', of: term, key: index ? readNode(index, depth + 1) : literal(step.text.slice(1)) };
  }
  return term;
}

function readOperation(parts: readonly Node[], depth: number): Expression {
  const at = parts.findIndex(({ isNamed }) => !isNamed);
  const sides = [parts.slice(0, at), parts.slice(at + 1)].filter((side) => side.length > 0);
  return { kind: 'call', name: parts[at]?.type ?? '', args: sides.map((side) => readTerm(side, depth)) };
}

function readNode(node: Node, depth: number): Expression {
  if (depth > MAX_DEPTH) return OTHER;
  const parts = partsOf(node);
  const read = (child: Node | undefined): Expression => (child ? readNode(child, depth + 1) : OTHER);
  const expressionsIn = (parent: Node | undefined): Expression[] =>
    partsOf(parent).flatMap((child) => (child.type === 'expression' ? read(child) : []));
  switch (node.type) {
    case 'numeric_lit':
      return literal(Number(node.text));
    case 'bool_lit':
      return literal(node.text === 'true');
    case 'null_lit':
      return literal(null);
    case 'string_lit':
    case 'template_expr': {
      const [text] = literalsIn({ text: node.text.replaceAll('\r\n', '\n'), string: plainString(node.text) });
      return text === undefined ? OTHER : literal(text);
    }
    case 'variable_expr':
      return { kind: 'name', name: node.text };
    case 'tuple':
      return { kind: 'list', items: expressionsIn(node) };
    case 'object': {
      const elements = parts.filter(({ type }) => type === 'object_elem');
      const entries = elements.map((element): [Expression, Expression] => {
        const [key = OTHER, value = OTHER] = expressionsIn(element);
        // A bare word as a key is that word, and no reference.
        return [key.kind === 'name' && !element.text.startsWith('(') ? literal(key.name) : key, value];
      });
      return { kind: 'object', entries };
    }
    case 'function_call':
      return { kind: 'call', name: parts[0]?.text ?? '', args: expressionsIn(parts[1]) };
    case 'conditional':
      return { kind: 'call', name: '?', args: expressionsIn(node) };
    case 'unary_operation':
    case 'binary_operation':
      return readOperation(parts, depth);
    case 'for_expr':
      return { kind: 'for', collection: expressionsIn(node.descendantsOfType('for_intro')[0])[0] ?? OTHER };
    default:
      return readTerm(parts, depth);
  }
}

export async function openExpressionReader(): Promise<ReadExpression> {
  const parse = await hclGrammar();
  const known = new Map<string, Expression>();
  function read(text: string): Expression {
    return parse(`a = ${text}\n`, (root) => {
      const [node] = root.hasError ? [] : root.descendantsOfType('expression');
      return node ? readNode(node, 0) : OTHER;
    });
  }
  return ({ text, string }) => {
    // In a JSON file, a string may be one interpolation.
    const source = string === undefined ? text : /^\$\{(.*)\}$/s.exec(string)?.[1];
    if (source === undefined) return literal(string ?? '');
    const expression = known.get(source) ?? read(source);
    known.set(source, expression);
    return expression;
  };
}
