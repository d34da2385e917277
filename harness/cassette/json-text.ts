// Edits the values in JSON text and leaves every other byte as it is.
import { makeRoomFor } from '../text/large.ts';

/** A string, with the colon that makes it a key; a number; or a brace. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}]/g;

export interface JsonEdits {
  /** `path` is the keys that lead to the value, without list indexes. */
  string?(value: string, path: readonly string[]): string;
  key?(key: string): string;
  number?(digits: string): string;
}

/** A string that the edit leaves as it is keeps its own escapes. */
function editQuoted(quoted: string, edit: (value: string) => string | undefined): string {
  const value = JSON.parse(quoted) as string;
  const edited = edit(value) ?? value;
  return edited === value ? quoted : JSON.stringify(edited);
}

/** The text must be JSON. */
export function editJsonText(text: string, edits: JsonEdits): string {
  makeRoomFor(text);
  const path: string[] = [];
  const editKey = (key: string): string | undefined => {
    path[path.length - 1] = key;
    return edits.key?.(key);
  };
  const editString = (value: string): string | undefined => edits.string?.(value, path);
  return text.replace(TOKEN, (token, quoted: string | undefined, colon: string | undefined) => {
    if (quoted) return colon ? editQuoted(quoted, editKey) + colon : editQuoted(quoted, editString);
    // The empty key holds the object's place in the path until its first key is read.
    if (token === '{') path.push('');
    else if (token === '}') path.pop();
    else return edits.number?.(token) ?? token;
    return token;
  });
}

/** Visits each string that is a value. The text must be JSON. */
export function forEachJsonString(text: string, visit: (value: string, path: readonly string[]) => void): void {
  editJsonText(text, {
    string(value, path) {
      visit(value, path);
      return value;
    },
  });
}

/** A string, an empty object or list, or a mark between values. */
const LAYOUT_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;
const DEEPEST_INDENT = 50;

/** Parsing and writing it again would drop a key that stands twice, and round a long number. The text must be JSON. */
export function indentJsonText(text: string): string {
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return text.replace(LAYOUT_TOKEN, (token) => {
    if (token.startsWith('"')) return JSON.stringify(JSON.parse(token));
    if (token === '{' || token === '[') {
      depth += 1;
      return token + newLine();
    }
    if (token === '}' || token === ']') {
      depth -= 1;
      return newLine() + token;
    }
    if (token === ',') return token + newLine();
    return token === ':' ? ': ' : token.replace(/\s/g, '');
  });
}
