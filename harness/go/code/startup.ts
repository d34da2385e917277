// Finds, by text alone, the code of a package that runs before any test: `init`, `TestMain`, the initial values of
// variables, and the functions that those name.
import { type Declaration, type GoFile, textOf, withoutStrings } from './file.ts';

export interface User {
  declaration: Declaration;
  /** The declaration without its strings and comments. */
  code: string;
}

const FUNCTION_NAME = /^func\s*(?:\([^)]*\)\s*)?([\p{L}\w]+)/u;
const TEST_NAME = /^Test(?![a-z])/;

const runsByItself = ({ declaration, code }: User): boolean =>
  declaration.keyword === 'var' || /^func\s+(init|TestMain)\b/.test(code);

/** The name by which other code calls a function. Only Go itself calls a test. */
function callableName({ declaration, code }: User): string[] {
  const name = FUNCTION_NAME.exec(code)?.[1];
  return name === undefined || (declaration.file.isTest && TEST_NAME.test(name)) ? [] : [name];
}

export class Startup {
  readonly #files: readonly GoFile[];
  readonly #mentions = new Map<string, User[]>();

  constructor(files: readonly GoFile[]) {
    this.#files = files;
  }

  /**
   * The `init`, `TestMain` or variable that may run code which names `name` and passes `isWanted`.
   * The search goes from each function to those that name it.
   */
  findRunnerOf(name: string, isWanted: (user: User) => boolean = () => true): Declaration | undefined {
    let level = this.#mentionsOf(name).filter(isWanted);
    const visited = new Set<string>();
    while (level.length > 0) {
      const runner = level.find(runsByItself);
      if (runner) return runner.declaration;
      const names = new Set(level.flatMap(callableName).filter((one) => !visited.has(one)));
      for (const one of names) visited.add(one);
      level = [...names].flatMap((one) => this.#mentionsOf(one));
    }
    return undefined;
  }

  #mentionsOf(name: string): User[] {
    const known = this.#mentions.get(name);
    if (known) return known;
    const word = new RegExp(`(?<!\\w)${name}(?!\\w)`);
    const mentions = this.#files
      .filter((file) => file.text.includes(name))
      .flatMap((file) => file.everyDeclaration)
      .flatMap((declaration) => {
        const text = textOf(declaration);
        const code = text.includes(name) ? withoutStrings(text) : '';
        return word.test(code) ? [{ declaration, code }] : [];
      });
    this.#mentions.set(name, mentions);
    return mentions;
  }
}
