// Parses one Go declaration into plain objects, which outlive tree-sitter's memory and are quick to walk.
import type { Node } from 'web-tree-sitter';
import { firstError, type Parse } from '../../text/grammar.ts';
import type { Declaration, GoFile } from './file.ts';

const MAX_DEPTH = 400;
const LEAVES = /(string|rune|int|float)_literal$|identifier$|^(comment|true|false|nil)$/;
const WITHOUT_ROLES = /_list$|_element$|^literal_value$/;
const WITH_OPERATOR = /^(unary_expression|binary_expression|assignment_statement)$/;
const FLATTENED = /^(statement|var_spec)_list$/;

/** Where something stands in a Go file. */
export interface Position {
  file: GoFile;
  start: number;
}

/** Go that is wrong, or beyond what is interpreted. It makes the call that holds it unknown. */
export class UnreadableCode extends Error {
  readonly position: Position;

  constructor(message: string, position: Position) {
    super(message);
    this.position = position;
  }
}

export class Syntax implements Position {
  readonly type: string;
  readonly role: string | null;
  readonly file: GoFile;
  readonly start: number;
  readonly end: number;
  /** Named nodes and operators, without comments. */
  readonly children: Syntax[] = [];

  constructor(node: Node, role: string | null, declaration: Declaration) {
    this.type = node.type;
    this.role = role;
    this.file = declaration.file;
    this.start = declaration.start + node.startIndex;
    this.end = declaration.start + node.endIndex;
  }

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  optional(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  all(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The child with this role in the grammar, or at this index. */
  get(role: string | number): Syntax {
    const child = typeof role === 'number' ? this.children[role] : this.optional(role);
    if (!child) throw this.unsupported();
    return child;
  }

  unsupported(): UnreadableCode {
    return new UnreadableCode(`this ${this.type.replaceAll('_', ' ')} is not supported`, this);
  }
}

export function parseDeclaration(parse: Parse, declaration: Declaration): Syntax {
  const { file, start, end } = declaration;
  return parse(`${file.text.slice(start, end)}\n`, (root) => {
    if (root.hasError) throw new UnreadableCode('invalid Go', { file, start: start + firstError(root).startIndex });
    return copy(root, null, declaration, 0).get(0);
  });
}

/** Every property of a tree-sitter node is a call into WebAssembly, and those calls are most of the reading time. */
function copy(node: Node, role: string | null, declaration: Declaration, depth: number): Syntax {
  const syntax = new Syntax(node, role, declaration);
  const { type, children } = syntax;
  if (depth > MAX_DEPTH) throw new UnreadableCode(`Go nested over ${MAX_DEPTH} deep is not read`, syntax);
  if (LEAVES.test(type)) return syntax;
  const hasRoles = !WITHOUT_ROLES.test(type);
  for (const [index, inner] of node.namedChildren.entries()) {
    const child = copy(inner, hasRoles ? node.fieldNameForNamedChild(index) : null, declaration, depth + 1);
    if (FLATTENED.test(child.type)) for (const grandchild of child.children) children.push(grandchild);
    else if (child.type !== 'comment') children.push(child);
  }
  const operator = WITH_OPERATOR.test(type) && node.childForFieldName('operator');
  if (operator) children.push(new Syntax(operator, 'operator', declaration));
  return syntax;
}
