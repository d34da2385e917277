// The schemas in the source of one side of a change.
import type { SourceLine } from '../../model/findings.ts';
import type { ResourceSource } from '../../model/traits.ts';
import { groupBy } from '../../text/list.ts';
import type { Codebase } from '../code/codebase.ts';
import { type Code, type GoFile, textOf } from '../code/file.ts';
import { type Definitions, findDefinitions } from './definitions.ts';
import { evaluateDefinition } from './evaluate.ts';
import { UsedCode } from './reach.ts';
import { lineOf } from './traits.ts';

export class ProviderSource {
  readonly #codebase: Codebase;
  readonly #reach: UsedCode;
  readonly #definitions: Definitions;
  readonly #paths: ReadonlySet<string>;
  readonly #types: ReadonlySet<string>;
  #used: Map<string, Code[]> | undefined;

  /** `paths` are the provider's Go files without its tests. */
  constructor(codebase: Codebase, paths: readonly string[], types: ReadonlySet<string>) {
    this.#codebase = codebase;
    this.#paths = new Set(paths);
    this.#types = types;
    this.#reach = new UsedCode(codebase);
    this.#definitions = findDefinitions(codebase, paths, types);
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

  /** Undefined where the source has no definition of the type. */
  lineOfDefinition(type: string): SourceLine | undefined {
    const code = this.#definitions.get(type)?.[0]?.code[0];
    return code && lineOf(code);
  }

  /** The pieces of a file that some definition leads to. Undefined for a file that this side lacks. */
  usedCodeIn(path: string): { file: GoFile; used: Code[] } | undefined {
    if (!this.#paths.has(path)) return undefined;
    this.#used ??= groupBy(
      this.#reach.from([...this.#types].flatMap((it) => this.#rootsOf(it))),
      ({ file }) => file.path,
    );
    return { file: this.#codebase.file(path), used: this.#used.get(path) ?? [] };
  }

  #rootsOf(type: string): Code[] {
    return (this.#definitions.get(type) ?? []).flatMap(({ code }) => code);
  }

  #codeOf(type: string): Code[] {
    return this.#reach.from(this.#rootsOf(type));
  }
}
