// The schemas in the source of one side of a change.
import type { ResourceSource } from '../../model/traits.ts';
import type { Codebase } from '../code/codebase.ts';
import { type Code, textOf } from '../code/file.ts';
import { type Definitions, findDefinitions } from './definitions.ts';
import { evaluateDefinition } from './evaluate.ts';
import { Reach } from './reach.ts';

export class ProviderSource {
  readonly #codebase: Codebase;
  readonly #reach: Reach;
  readonly #definitions: Definitions;

  /** `paths` are the provider's Go files without its tests. */
  constructor(codebase: Codebase, paths: readonly string[], types: ReadonlySet<string>) {
    this.#codebase = codebase;
    this.#reach = new Reach(codebase);
    this.#definitions = findDefinitions(codebase, paths, types);
  }

  defines(type: string): boolean {
    return this.#definitions.has(type);
  }

  /** Whether both sides build the schemas of this type with the same code, so that neither needs interpreting. */
  isSameAs(other: ProviderSource, type: string): boolean {
    const [own, others] = [this.#codeOf(type), other.#codeOf(type)];
    const isSame = (code: Code, at: number): boolean =>
      code === others[at] || textOf(code) === textOf(others[at] as Code);
    return own.length === others.length && own.every(isSame);
  }

  /** A resource and a data source, or more where the source has a definition that the provider does not use. */
  read(type: string): ResourceSource[] {
    this.#codebase.trim();
    const definitions = this.#definitions.get(type) ?? [];
    return definitions.flatMap((it) => evaluateDefinition(type, it, this.#codebase, this.#reach) ?? []);
  }

  #codeOf(type: string): Code[] {
    return this.#reach.from((this.#definitions.get(type) ?? []).flatMap(({ code }) => code));
  }
}
