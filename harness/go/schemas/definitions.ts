// Finds the code that defines each resource of a provider. Nothing else leads to the schema of an older state.
//
//   "acme_disk": resourceDisk()                             an entry of a map, or an assignment to one
//   registry.Schema{Name: "acme_disk", Schema: Disk()}      a struct with the name and the resource, or its factory
//   func (r *disk) Metadata(…) { resp.TypeName = … }        the plugin framework
//   func resourceAcmeDisk() *schema.Resource                only where none of those names it
import type { BlockKind } from '../../model/schema.ts';
import { lastSegment } from '../../text/paths.ts';
import type { Codebase } from '../code/codebase.ts';
import { type Declaration, type GoFile, textOf } from '../code/file.ts';
import { type Syntax, UnreadableCode } from '../code/syntax.ts';
import { typeNameOf } from './evaluate.ts';
import { takesResourceData } from './reach.ts';

export type Definition =
  | { library: 'sdk'; code: [Syntax | Declaration] }
  | {
      library: 'framework';
      kind: BlockKind;
      code: [schema: Declaration] | [schema: Declaration, validators: Declaration];
    };

/** By the name of the type, which a resource and a data source may share. */
export type Definitions = Map<string, Definition[]>;

const QUOTED_NAME = /"([a-z\d]+_\w+)"/g;
const RESOURCE_KEY = /^(Schema|Resource|Factory)$/;
const SDK_FACTORY = /^func\s+\w+\(\s*\)\s*\*\w+\.Resource\s*\{/;
const METADATA_REQUEST = /^func[^{]*?\b(\w+)\.MetadataRequest\b/;
const KINDS_BY_PACKAGE: Record<string, BlockKind> = {
  resource: 'resource',
  datasource: 'data',
  ephemeral: 'ephemeral',
};

const nameIn = (node: Syntax | undefined): string => /^"(\w+)"$/.exec(node?.text ?? '')?.[1] ?? '';

/** The pairs of a quoted name and an expression that this node itself makes. */
function pairsIn(node: Syntax): [string, Syntax | undefined][] {
  if (node.type === 'assignment_statement') {
    return [[nameIn(node.get('left').get(0).optional('index')), node.get('right').get(0)]];
  }
  const elements = node.type === 'literal_value' ? node.children.filter(({ type }) => type === 'keyed_element') : [];
  const resource = elements
    .find((element) => RESOURCE_KEY.test(element.get(0).text))
    ?.get(1)
    .get(0);
  return elements.flatMap((element): [string, Syntax | undefined][] => [
    [nameIn(element.get(0)), element.get(1).get(0)],
    [nameIn(element.get(1)), resource],
  ]);
}

function* registrationsIn(node: Syntax, types: ReadonlySet<string>): Generator<[string, Definition]> {
  for (const [type, expression] of pairsIn(node)) {
    if (expression && types.has(type)) yield [type, { library: 'sdk', code: [expression] }];
  }
  for (const child of node.children) yield* registrationsIn(child, types);
}

function* registrationsOf(
  file: GoFile,
  codebase: Codebase,
  types: ReadonlySet<string>,
): Generator<[string, Definition]> {
  for (const declaration of file.everyDeclaration) {
    const namesAType = [...textOf(declaration).matchAll(QUOTED_NAME)].some(([, name = '']) => types.has(name));
    if (!namesAType || takesResourceData(declaration)) continue;
    try {
      yield* registrationsIn(codebase.syntax(declaration), types);
    } catch (error) {
      // The review names the resources that it did not find.
      if (!(error instanceof UnreadableCode)) throw error;
    }
  }
}

function* frameworkTypesOf(file: GoFile, codebase: Codebase, provider: string): Generator<[string, Definition]> {
  for (const [name, metadata] of file.declarations) {
    if (!name.endsWith('.Metadata')) continue;
    const method = (other: string): Declaration | undefined => codebase.find(file, name.replace(/Metadata$/, other));
    const library = file.imports.get(METADATA_REQUEST.exec(textOf(metadata))?.[1] ?? '');
    const kind = KINDS_BY_PACKAGE[lastSegment(library ?? '')];
    const [schema, validators] = [method('Schema'), method('ConfigValidators')];
    const type = kind && schema && typeNameOf(metadata, provider, codebase);
    if (type) yield [type, { library: 'framework', kind, code: validators ? [schema, validators] : [schema] }];
  }
}

const squashed = (name: string): string => name.replaceAll('_', '').toLowerCase();

function* factoriesOf(file: GoFile, typesByName: ReadonlyMap<string, string>): Generator<[string, Definition]> {
  for (const [name, declaration] of file.declarations) {
    const type = typesByName.get(squashed(name).replace(/^(resource|datasource)/, ''));
    if (type && SDK_FACTORY.test(textOf(declaration))) yield [type, { library: 'sdk', code: [declaration] }];
  }
}

export function findDefinitions(codebase: Codebase, paths: readonly string[], types: ReadonlySet<string>): Definitions {
  // Every type of a provider starts with the same word.
  const [provider = ''] = [...types][0]?.split('_') ?? [];
  const files = paths.map((path) => codebase.file(path));
  const definitions: Definitions = new Map();
  function add(found: Iterable<[string, Definition]>): void {
    for (const [type, definition] of found) definitions.set(type, [...(definitions.get(type) ?? []), definition]);
  }
  for (const file of files) {
    add(registrationsOf(file, codebase, types));
    add(frameworkTypesOf(file, codebase, provider));
  }
  const unnamed = [...types].filter((type) => !definitions.has(type));
  const names = unnamed.flatMap((type) =>
    [type, type.slice(provider.length)].map((it) => [squashed(it), type] as const),
  );
  const typesByName = new Map(names);
  for (const file of files) add(factoriesOf(file, typesByName));
  return definitions;
}
