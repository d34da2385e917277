// Loads a tree-sitter grammar and lends out its syntax trees.
import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';

/** A tree lives in WebAssembly memory and is freed when `read` returns, so no node may outlast it. */
export type Parse = <T>(text: string, read: (root: Node) => T) => T;

let runtime: Promise<void> | undefined;

export async function loadGrammar(wasm: string): Promise<Parse> {
  runtime ??= Parser.init();
  await runtime;
  const parser = new Parser().setLanguage(await Language.load(createRequire(import.meta.url).resolve(wasm)));
  return (text, read) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`${wasm} gave no syntax tree`);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

/** The first place that the grammar could not make sense of, in a tree that has one. */
export function firstError(root: Node): Node {
  let node = root;
  for (;;) {
    const next = node.children.find((child) => child.hasError);
    if (!next) return node;
    node = next;
  }
}
