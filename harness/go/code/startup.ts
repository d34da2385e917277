// Finds, by text alone, the code of a package that runs before any test: `init`, `TestMain`, the initial values of
// variables, and the functions that those name.
import type { Declaration, GoFile } from './file.ts';

export interface User {
  declaration: Declaration;
  /** The declaration without its strings and comments. */
  code: string;
}

const STRINGS_AND_COMMENTS = /`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?\*\//g;
const FUNCTION_NAME = /^func\s*(?:\([^)]*\)\s*)?([\p{L}\w]+)/u;
const TEST_NAME = /^Test(?![a-z])/;

export class Startup {
  readonly #files: readonly GoFile[];
  readonly #mentions = new Map<string, User[]>();
  readonly #users = new Map<string, User[]>();

  constructor(files: readonly GoFile[]) {
    this.#files = files;
  }

  /** The declarations that name `name`, and may run before any test. */
  usersOf(name: string): User[] {
    const users = this.#users.get(name) ?? this.#mentionsOf(name).filter((user) => this.#mayRunAtStartup(user));
    this.#users.set(name, users);
    return users;
  }

  /** Goes from a function to those that name it, until it comes to one that Go runs by itself. */
  #mayRunAtStartup(start: User): boolean {
    const pending = [start];
    const visited = new Set<string>();
    for (const { declaration, code } of pending) {
      const name = FUNCTION_NAME.exec(code)?.[1];
      if (declaration.keyword === 'var' || name === 'init' || name === 'TestMain') return true;
      if (name === undefined || visited.has(name) || (declaration.file.isTest && TEST_NAME.test(name))) continue;
      visited.add(name);
      pending.push(...this.#mentionsOf(name));
    }
    return false;
  }

  #mentionsOf(name: string): User[] {
    const known = this.#mentions.get(name);
    if (known) return known;
    const word = new RegExp(`(?<!\\w)${name}(?!\\w)`);
    const mentions = this.#files
      .filter((file) => file.text.includes(name))
      .flatMap((file) => file.everyDeclaration)
      .flatMap((declaration) => {
        const text = declaration.file.text.slice(declaration.start, declaration.end);
        const code = text.includes(name) ? text.replace(STRINGS_AND_COMMENTS, '""') : '';
        return word.test(code) ? [{ declaration, code }] : [];
      });
    this.#mentions.set(name, mentions);
    return mentions;
  }
}
