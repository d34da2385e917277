// Reads the structure of HCL: which blocks it has, and which attributes they set.
import type { Node } from 'web-tree-sitter';
import { firstError, loadGrammar, type Parse } from '../text/grammar.ts';

const MAX_LENGTH = 4_000_000;
export const MAX_DEPTH = 100;

export interface HclExpression {
  /** The expression as it is written. */
  text: string;
  line: number;
  /** The value of a quoted string without interpolation. */
  string?: string;
  /** The objects written out in it: `{…}` itself, and those in a list, a conditional, a `for` or a call's arguments. */
  objects?: Map<string, HclExpression>[];
}

export interface HclBlock {
  type: string;
  labels: string[];
  line: number;
  /** The block as it is written. Absent in JSON. */
  text?: string;
  attributes: Map<string, HclExpression>;
  blocks: HclBlock[];
}

export class HclSyntaxError extends Error {
  override readonly name = 'HclSyntaxError';
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

let grammar: Promise<Parse> | undefined;

export function hclGrammar(): Promise<Parse> {
  grammar ??= loadGrammar('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm');
  return grammar;
}

/** The root has the type ''. A `dynamic "x"` block comes out as a block `x` with the body of its `content`. */
export async function parseHcl(text: string): Promise<HclBlock> {
  if (text.length > MAX_LENGTH) throw new HclSyntaxError(`HCL of more than ${MAX_LENGTH} characters is not read`, 1);
  const parse = await hclGrammar();
  return parse(`${text}\n`, (root) => {
    // The grammar also accepts a file that is one `{…}` object, which is no valid config.
    const fault = root.hasError ? firstError(root) : root.namedChildren.find((child) => child.type === 'object');
    if (fault) {
      const excerpt = text.split('\n')[fault.startPosition.row]?.trim().slice(0, 80);
      throw new HclSyntaxError(`invalid HCL ${excerpt ? `near: ${excerpt}` : 'at the end'}`, lineOf(fault));
    }
    return readBlock(root, 0);
  });
}

const lineOf = (node: Node): number => node.startPosition.row + 1;

function checkDepth(node: Node, depth: number): void {
  if (depth > MAX_DEPTH) throw new HclSyntaxError(`HCL nested over ${MAX_DEPTH} deep is not read`, lineOf(node));
}

function readBlock(node: Node, depth: number): HclBlock {
  checkDepth(node, depth);
  const children = node.namedChildren;
  const [type = '', ...labels] = children
    .filter((child) => child.type === 'identifier' || child.type === 'string_lit')
    .map((child) => plainString(child.text) ?? child.text);
  const block: HclBlock = { type, labels, line: lineOf(node), text: node.text, attributes: new Map(), blocks: [] };
  for (const item of children.find((child) => child.type === 'body')?.namedChildren ?? []) {
    if (item.type === 'block') block.blocks.push(readBlock(item, depth + 1));
    else if (item.type === 'attribute') addEntry(block.attributes, item, depth);
  }
  const content = type === 'dynamic' && block.blocks.find((child) => child.type === 'content');
  return content && labels[0] ? { ...content, type: labels[0], line: block.line } : block;
}

/** Adds `node`, which is an attribute of a block or an element of an object, under its key. */
function addEntry(entries: Map<string, HclExpression>, node: Node, depth: number): void {
  const key = node.firstNamedChild?.text;
  const value = node.lastNamedChild;
  if (key && value) entries.set(plainString(key) ?? key, readExpression(value, depth + 1));
}

function readExpression(node: Node, depth: number): HclExpression {
  const { text } = node;
  const expression: HclExpression = { text, line: lineOf(node) };
  const string = plainString(text);
  if (string !== undefined) return { ...expression, string };
  const objects = text.includes('{') ? objectsIn(node, depth) : [];
  return objects.length > 0 ? { ...expression, objects } : expression;
}

function objectsIn(node: Node, depth: number): Map<string, HclExpression>[] {
  checkDepth(node, depth);
  const entriesOf = (object: Node): Map<string, HclExpression> => {
    const entries = new Map<string, HclExpression>();
    for (const child of object.namedChildren) {
      if (child.type === 'object_elem') addEntry(entries, child, depth);
    }
    return entries;
  };
  // Objects come in the order of the text, so one that starts before the previous one's end lies inside that one.
  const outermost: Node[] = [];
  for (const object of node.descendantsOfType('object')) {
    const previousEnd = outermost.at(-1)?.endIndex ?? 0;
    if (object.startIndex >= previousEnd) outermost.push(object);
  }
  return outermost.map(entriesOf);
}

export function plainString(text: string): string | undefined {
  if (!text.startsWith('"') || /[$%]\{/.test(text)) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return undefined;
  }
}
