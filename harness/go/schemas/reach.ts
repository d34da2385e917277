// Finds, by text alone, the declarations that a piece of a schema's code may use.
import type { Codebase } from '../code/codebase.ts';
import { type Code, type Declaration, textOf, withoutStrings } from '../code/file.ts';

const NAME = /[A-Za-z_][\w\u0080-\uffff]*(?:\.[\w\u0080-\uffff]+)?/g;
const RECEIVER = /^func\s*\(\s*(\w+)[\s*]+(\w+)/;

/** Such a function runs for one resource of a user's, long after the schema is built. */
export const takesResourceData = (declaration: Declaration): boolean =>
  /^func[^{]*?ResourceData\b[^{]*\).*\{/.test(textOf(declaration).split('\n', 1)[0] ?? '');

/** Both sides of a change have most of their code in common. */
const namesByCode = new WeakMap<Code, string[]>();

const isNotBlank = (name: string): boolean => name !== '_';

function namesIn(code: Code): string[] {
  const names = namesByCode.get(code) ?? [...new Set(withoutStrings(textOf(code)).match(NAME))].filter(isNotBlank);
  namesByCode.set(code, names);
  return names;
}

export class UsedCode {
  readonly #codebase: Codebase;
  readonly #used = new Map<Code, Declaration[]>();

  constructor(codebase: Codebase) {
    this.#codebase = codebase;
  }

  /** The code itself and all that it may use, in an order that depends only on their text. */
  from(roots: readonly Code[]): Code[] {
    const found = new Set(roots);
    for (const code of found) {
      for (const declaration of this.usedBy(code)) found.add(declaration);
    }
    return [...found];
  }

  /** The declarations that the code itself names. */
  usedBy(code: Code): Declaration[] {
    const known = this.#used.get(code);
    if (known) return known;
    const [, receiver, receiverType] = RECEIVER.exec(textOf(code)) ?? [];
    const used = namesIn(code).flatMap((name) => {
      const [first = '', second] = name.split('.');
      const path = code.file.imports.get(first);
      if (path && second) return this.#codebase.imported(code.file, path)?.get(second) ?? [];
      return this.#codebase.find(code.file, first === receiver ? `${receiverType}.${second}` : first) ?? [];
    });
    const forSchemas = used.filter((it) => it.keyword !== 'type' && !takesResourceData(it));
    this.#used.set(code, forSchemas);
    return forSchemas;
  }
}
