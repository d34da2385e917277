// The Go files of a module. Each is read when a name is first looked for in it, and each declaration is parsed once.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../model/errors.ts';
import { decodeText, readUtf8 } from '../../text/file.ts';
import { loadGrammar, type Parse } from '../../text/grammar.ts';
import { type Declaration, GoFile } from './file.ts';
import { Startup } from './startup.ts';
import { parseDeclaration, type Syntax } from './syntax.ts';

const MAX_FILE_BYTES = 20_000_000;
const MOST_PARSED_CHARACTERS = 1_000_000;

/** What Go assumes for a `go.mod` without a `go` line. */
const DEFAULT_LANGUAGE_VERSION = 16;

const PLATFORM_SUFFIX = /_(linux|darwin|windows|freebsd|amd64|arm64)(_test)?\.go$/;

export interface GoModule {
  root: string;
  path: string;
  /** The 22 of `go 1.22`. */
  languageVersion: number;
}

/** A package's declarations by name. */
export type GoPackage = ReadonlyMap<string, Declaration>;

function remember<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

export class Codebase {
  readonly #parse: Parse;
  readonly #files = new Map<string, GoFile>();
  readonly #packages = new Map<string, GoPackage>();
  readonly #modules = new Map<string, GoModule | undefined>();
  readonly #startups = new Map<string, Startup>();
  #syntax = new Map<Declaration, Syntax>();
  #replaced: ReadonlyMap<string, Buffer | undefined> = new Map();
  #original: Codebase | undefined;

  constructor(parse: Parse) {
    this.#parse = parse;
  }

  /** The module with other contents in some files, or without them. What the two share is read and parsed once. */
  withFiles(contents: ReadonlyMap<string, Buffer | undefined>): Codebase {
    const other = new Codebase(this.#parse);
    other.#replaced = contents;
    other.#original = this;
    other.#syntax = this.#syntax;
    return other;
  }

  file(path: string): GoFile {
    return remember(this.#files, path, () => {
      const content = this.#replaced.get(path);
      if (this.#original && !content) return this.#original.file(path);
      const size = content?.length ?? statSync(path).size;
      if (size > MAX_FILE_BYTES) throw new UsageError(`${path}: a Go file over 20 MB is not read`);
      return new GoFile(path, content ? decodeText(content) : readUtf8(path));
    });
  }

  syntax(declaration: Declaration): Syntax {
    return remember(this.#syntax, declaration, () => parseDeclaration(this.#parse, declaration));
  }

  /** Frees the syntax of a file's declarations. What is needed again is parsed again. */
  release(file: GoFile): void {
    for (const declaration of file.declarations.values()) this.#syntax.delete(declaration);
  }

  /** Frees all syntax once much has been parsed. No interpretation may be under way. */
  trim(): void {
    const characters = [...this.#syntax.keys()].reduce((sum, { start, end }) => sum + end - start, 0);
    if (characters > MOST_PARSED_CHARACTERS) this.#syntax.clear();
  }

  module(folder: string): GoModule | undefined {
    return remember(this.#modules, folder, () => {
      const manifest = join(folder, 'go.mod');
      if (!existsSync(manifest)) return dirname(folder) === folder ? undefined : this.module(dirname(folder));
      const text = readUtf8(manifest);
      return {
        root: folder,
        path: /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? basename(folder),
        languageVersion: Number(/^\s*go\s+1\.(\d+)/m.exec(text)?.[1] ?? DEFAULT_LANGUAGE_VERSION),
      };
    });
  }

  /** The version of Go that a file is written in. A build constraint such as `go1.21` overrides the module's. */
  languageVersion(file: GoFile): number {
    const own = /(?<!!)\bgo1\.(\d+)/.exec(file.buildConstraint ?? '')?.[1];
    return own ? Number(own) : (this.module(dirname(file.path))?.languageVersion ?? DEFAULT_LANGUAGE_VERSION);
  }

  /** The code in a folder that runs before any of its tests, in its test files or in all. */
  startup(folder: string, files: 'tests' | 'all'): Startup {
    const isWanted = (name: string): boolean => files === 'all' || name.endsWith('_test.go');
    return remember(this.#startups, `${folder}\0${files}`, () => new Startup(this.#filesIn(folder, isWanted)));
  }

  /** A name of the package that `file` is in. */
  find(file: GoFile, name: string): Declaration | undefined {
    const packageName = file.isTest ? file.packageName : undefined;
    return file.declarations.get(name) ?? this.#package(dirname(file.path), packageName).get(name);
  }

  /** Only packages of the file's own module are followed. */
  imported(file: GoFile, importPath: string): GoPackage | undefined {
    const module = this.module(dirname(file.path));
    if (!module || !`${importPath}/`.startsWith(`${module.path}/`) || importPath.includes('..')) return undefined;
    return this.#package(join(module.root, importPath.slice(module.path.length)));
  }

  /** With `testPackage`, what the tests of that package see; without, what an importer sees. */
  #package(folder: string, testPackage?: string): GoPackage {
    return remember(this.#packages, `${folder}\0${testPackage}`, () => {
      const isVisible = (name: string): boolean =>
        name.endsWith('_test.go') ? testPackage !== undefined : !testPackage?.endsWith('_test');
      const files = this.#filesIn(folder, isVisible);
      return declarationsOf(files.filter((file) => testPackage === undefined || file.packageName === testPackage));
    });
  }

  #filesIn(folder: string, isWanted: (name: string) => boolean): GoFile[] {
    const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
    const onDisk = entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
    return withReplaced(onDisk, this.#replaced)
      .filter((path) => dirname(path) === folder && /^[^._].*\.go$/.test(basename(path)) && isWanted(basename(path)))
      .map((path) => this.file(path));
  }
}

/** The paths that are there once some files are replaced, added or taken away. */
export function withReplaced(paths: readonly string[], replaced: ReadonlyMap<string, Buffer | undefined>): string[] {
  const present = [...replaced].filter(([, content]) => content).map(([path]) => path);
  return [...paths.filter((path) => !replaced.has(path)), ...present].sort();
}

let grammar: Promise<Parse> | undefined;

export async function newCodebase(): Promise<Codebase> {
  grammar ??= loadGrammar('tree-sitter-go/tree-sitter-go.wasm');
  return new Codebase(await grammar);
}

const isConditional = (file: GoFile): boolean => file.buildConstraint !== undefined || PLATFORM_SUFFIX.test(file.path);

/** Build tags are not evaluated, so a name that they choose a declaration for is left out. */
function declarationsOf(files: readonly GoFile[]): GoPackage {
  const declarations = new Map(files.flatMap((file) => [...file.declarations]));
  for (const file of files.filter(isConditional)) {
    for (const name of file.declarations.keys()) {
      if (files.some((other) => other !== file && other.declarations.has(name))) declarations.delete(name);
    }
  }
  return declarations;
}
