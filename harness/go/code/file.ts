// Finds the imports and top-level declarations of a Go file, without parsing their bodies.
import { basename } from 'node:path';

/** A stretch of a file. */
export interface Code {
  file: GoFile;
  start: number;
  end: number;
}

export interface Declaration extends Code {
  keyword: string;
}

/** Strings and comments are matched so that a `func` inside of one is passed over. */
const TOP_LEVEL =
  /`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|[{}()]|\b(package|import|func|var|const|type)\b/g;
const FUNCTION_NAME = /^func\s*(?:\(\s*(?:\w+[\s*]+)?\*?(\w+)[^)]*\)\s*)?([\p{L}\w]+)/u;
const GROUP_NAMES = /`[^`]*`|^\s*(\w+(?:,\s*\w+)*)/gm;

export class GoFile {
  readonly path: string;
  readonly text: string;
  readonly isTest: boolean;
  packageName = '';
  /** Import paths by the name that the file uses. */
  readonly imports = new Map<string, string>();
  /** A method is `Type.name`. A name in a group is a candidate that parsing confirms. */
  readonly declarations = new Map<string, Declaration>();
  /** Also those that share a name, as `init` functions do. */
  readonly everyDeclaration: readonly Declaration[];
  /** The expression of its `//go:build` line. */
  readonly buildConstraint: string | undefined;
  #lineStarts: number[] | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.isTest = path.endsWith('_test.go');
    this.everyDeclaration = this.#split();
    this.buildConstraint = /^\/\/go:build (.*)/m.exec(text.slice(0, this.everyDeclaration[0]?.start))?.[1];
    for (const declaration of this.everyDeclaration) this.#index(declaration);
  }

  lineAt(offset: number): number {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The comment at the end of the line at `offset`, or else the comment lines right above it. */
  commentAt(offset: number): string {
    const start = this.text.lastIndexOf('\n', offset) + 1;
    const after = /^[^\n"]*?\/\/(.*)/.exec(this.text.slice(offset, offset + 500))?.[1];
    const above = this.text
      .slice(Math.max(0, start - 2000), start)
      .split('\n')
      .slice(0, -1);
    const comments = above.slice(above.findLastIndex((line) => !line.trimStart().startsWith('//')) + 1);
    return (after ?? comments.map((line) => line.trim().slice(2).trim()).join(' ')).trim();
  }

  #split(): Declaration[] {
    const found: Declaration[] = [];
    let depth = 0;
    for (const { 0: token, 1: keyword, index } of this.text.matchAll(TOP_LEVEL)) {
      if (token === '{' || token === '(') depth++;
      else if (token === '}' || token === ')') depth--;
      else if (keyword) {
        const before = this.text.slice(this.text.lastIndexOf('\n', index) + 1, index);
        // A keyword in the first column starts afresh, so a missing brace spoils one declaration only.
        if (before !== '' && (depth !== 0 || before.trim() !== '')) continue;
        if (depth !== 0 && keyword !== 'func') continue;
        depth = 0;
        const previous = found.at(-1);
        if (previous) previous.end = index;
        found.push({ file: this, keyword, start: index, end: this.text.length });
      }
    }
    return found;
  }

  #index(declaration: Declaration): void {
    const code = this.text.slice(declaration.start, declaration.end);
    const rest = code.slice(declaration.keyword.length).trimStart();
    if (declaration.keyword === 'package') this.packageName = /^\w+(?=[ \t]*([\n;/]|$))/.exec(rest)?.[0] ?? '';
    else if (declaration.keyword === 'import') {
      for (const [, alias, path = ''] of rest.replace(/\/\/.*/g, '').matchAll(/(?:(\w+)[ \t]+)?"(.+?)"/g)) {
        this.imports.set(alias ?? defaultImportName(path), path);
      }
    } else for (const name of namesIn(code, rest)) this.declarations.set(name, declaration);
  }
}

export const defaultImportName = (path: string): string => basename(path.replace(/\/v\d+$/, ''));

function namesIn(code: string, afterKeyword: string): string[] {
  const [, receiver, name] = FUNCTION_NAME.exec(code) ?? [];
  if (name) return [receiver ? `${receiver}.${name}` : name];
  const lines = afterKeyword.startsWith('(') ? afterKeyword.slice(1) : (afterKeyword.split('\n', 1)[0] ?? '');
  return [...lines.matchAll(GROUP_NAMES)].flatMap(([, names]) => names?.split(/,\s*/) ?? []);
}

/** The start of a function that `go test` runs. Its group is the name of the `*testing.T`. */
export const TEST_FUNCTION = /^func\s+Test(?![a-z])[^\s(]*\s*\(\s*(\w*)\s*\*\s*\w+\.T\b/;

export const textOf = ({ file, start, end }: Code): string => file.text.slice(start, end);

const STRINGS_AND_COMMENTS = /`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?\*\//g;

/** The code with an empty string in place of each string and comment. */
export const withoutStrings = (code: string): string => code.replace(STRINGS_AND_COMMENTS, '""');

/** The code without what an editor or gofmt may change: comments, and the spaces outside strings. */
export const withoutLayout = (code: string): string =>
  code.replace(new RegExp(`${STRINGS_AND_COMMENTS.source}|\\s+`, 'g'), (found) => (/^[\s/]/.test(found) ? '' : found));

/** The code with spaces in place of each comment, so that every offset stays. */
export const withoutComments = (code: string): string =>
  code.replace(STRINGS_AND_COMMENTS, (found) => (found.startsWith('/') ? found.replace(/./g, ' ') : found));
