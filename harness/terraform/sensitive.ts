// What Terraform marks as sensitive: in a provider's schema, in a plan and in a state.

import { join } from 'node:path';
import type { MarkedValue } from '../model/cloud.ts';
import type { Environment } from '../model/environment.ts';
import { resourceName, type SensitivePaths } from '../model/schema.ts';
import { flattenStrings, isJsonObject, type Json, jsonAt, listAt, stringAt } from '../text/json.ts';
import { eventsIn } from './errors.ts';
import { remember } from './install/cache.ts';
import type { Programs, ProviderProgram, TerraformProgram } from './install/programs.ts';
import type { PlanEntry } from './plan.ts';
import type { Output } from './process.ts';
import { readProviderSchema } from './schema.ts';
import { flatten, isTypedValue, type State } from './state.ts';

const SCHEMA_GROUPS = {
  resource: 'resource_schemas',
  data: 'data_source_schemas',
  ephemeral: 'ephemeral_resource_schemas',
};

const entriesOf = (value: Json | undefined): [string, Json][] => (isJsonObject(value) ? Object.entries(value) : []);

function sensitiveIn(block: Json | undefined): string[] {
  const members = [...entriesOf(jsonAt(block, 'attributes')), ...entriesOf(jsonAt(block, 'block_types'))];
  return members.flatMap(([name, member]) => {
    // A write-only attribute is for a secret that not even the state may have.
    const isWriteOnly = jsonAt(member, 'write_only') === true;
    if (isWriteOnly || jsonAt(member, 'sensitive') === true) return [name];
    return sensitiveIn(jsonAt(member, 'block') ?? jsonAt(member, 'nested_type')).map((path) => `${name}.${path}`);
  });
}

function pathsIn(schema: Json | undefined, providerName: string): [string, string[]][] {
  const ofResources = Object.entries(SCHEMA_GROUPS).flatMap(([kind, group]) =>
    entriesOf(jsonAt(schema, group)).map(([type, it]): [string, Json] => [resourceName(kind, type), it]),
  );
  const all = [...ofResources, [resourceName('provider', providerName), jsonAt(schema, 'provider') ?? null] as const];
  const paths = all.map(([name, it]): [string, string[]] => [name, sensitiveIn(jsonAt(it, 'block'))]);
  return paths.filter(([, sensitive]) => sensitive.length > 0);
}

/** A schema takes seconds to read, so workers that ask at the same time share one answer. */
const pathsByBinary = new Map<string, Promise<string>>();

/** Each binary is asked once. */
export async function readSensitivePaths(
  programs: Programs,
  terraform: TerraformProgram,
  providers: readonly ProviderProgram[],
  env: Environment,
): Promise<SensitivePaths> {
  const texts = providers.map((provider) => {
    const key = [provider.digest, provider.name];
    const text =
      pathsByBinary.get(key.join()) ??
      remember(join(programs.cacheFolder, 'sensitive'), key, async () => {
        const document = JSON.parse(await readProviderSchema(programs, terraform, provider, env)) as Json;
        const [[, schema] = []] = entriesOf(jsonAt(document, 'provider_schemas'));
        return JSON.stringify(pathsIn(schema, provider.name));
      });
    pathsByBinary.set(key.join(), text);
    return text;
  });
  return new Map((await Promise.all(texts)).flatMap((text) => JSON.parse(text) as [string, string[]][]));
}

const withoutIndexes = (path: string): string => path.replace(/\.\d+(?=\.|$)/g, '');
const isUnder = (path: string, parent: string): boolean => parent === '' || `${path}.`.startsWith(`${parent}.`);

/** `marks` are the paths that Terraform has marked, and `bySchema` those that are sensitive whatever their value. */
function markedAmong(
  values: Json | undefined,
  marks: readonly string[],
  bySchema: readonly string[] = [],
): MarkedValue[] {
  return [...flattenStrings(values ?? null)].flatMap(([dottedPath, value]) => {
    const path = dottedPath.slice(1);
    const isBySchema = bySchema.some((it) => isUnder(withoutIndexes(path), it));
    const name = withoutIndexes(path).split('.').at(-1) ?? '';
    return isBySchema || marks.some((it) => isUnder(path, it)) ? { name, value, isDerived: !isBySchema } : [];
  });
}

/**
 * An output that is a whole resource has its name, its zone and its status too. What a resource shows unmarked is
 * therefore no secret there, unless it is all that the output has.
 */
function ofOutput(name: string, value: Json | undefined, unmarked: ReadonlySet<string>): MarkedValue[] {
  const strings = [...flattenStrings(value ?? null).values()];
  const secret = strings.length === 1 ? strings : strings.filter((it) => !unmarked.has(it));
  return secret.map((it) => ({ name, value: it, isDerived: true }));
}

function withOutputs(marked: MarkedValue[], resources: Json[], outputs: [string, Json | undefined][]): MarkedValue[] {
  const shown = new Set(outputs.length > 0 ? flattenStrings(resources).values() : []);
  return [...marked, ...outputs.flatMap(([name, value]) => ofOutput(name, value, shown))];
}

const markedPathsIn = (marks: Json | undefined): string[] =>
  [...flatten(marks)].filter(([, mark]) => mark === 'true').map(([path]) => path);

const resourcesOf = (module: Json | undefined): Json[] => [
  ...listAt(module, 'resources'),
  ...listAt(module, 'child_modules').flatMap(resourcesOf),
];

/** From the states that `terraform test -verbose` prints. */
export function markedInTest(output: Output, paths: SensitivePaths): MarkedValue[] {
  const states = eventsIn(output).flatMap((event) => jsonAt(event, 'test_state') ?? []);
  // OpenTofu has the module one level deeper.
  const modules = states.map((state) => jsonAt(state, 'root_module') ?? jsonAt(state, 'values', 'root_module'));
  return modules
    .flatMap(resourcesOf)
    .filter((resource) => stringAt(resource, 'type') !== 'terraform_remote_state')
    .flatMap((resource) => {
      const kind = stringAt(resource, 'mode') === 'data' ? 'data' : 'resource';
      const bySchema = paths.get(resourceName(kind, stringAt(resource, 'type') ?? ''));
      return markedAmong(jsonAt(resource, 'values'), markedPathsIn(jsonAt(resource, 'sensitive_values')), bySchema);
    });
}

export function markedInPlan(entries: readonly PlanEntry[], paths: SensitivePaths): MarkedValue[] {
  const resources = entries.filter(({ isOutput }) => !isOutput);
  const marked = resources.flatMap(({ schemaName = '', after, after_sensitive }) =>
    markedAmong(after, markedPathsIn(after_sensitive), paths.get(schemaName)),
  );
  const outputs = entries.filter(({ isOutput, after_sensitive }) => isOutput && after_sensitive === true);
  const values = resources.map(({ after }) => after ?? null);
  return withOutputs(
    marked,
    values,
    outputs.map(({ address, after }) => [address.replace('output.', ''), after]),
  );
}

/** A step of a path is `{ type: 'get_attr', value: 'a' }` or `{ type: 'index', value: { value: 0 } }`. */
const pathOfSteps = (steps: Json): string =>
  (Array.isArray(steps) ? steps : [])
    .map((it) => stringAt(it, 'value') ?? String(jsonAt(it, 'value', 'value')))
    .join('.');

export function markedInState({ resources, outputs = {} }: State, paths: SensitivePaths): MarkedValue[] {
  const marked = resources.flatMap(({ mode, type, instances }) =>
    instances.flatMap(({ attributes, sensitive_attributes: marks }) => {
      const bySchema = paths.get(resourceName(mode === 'data' ? 'data' : 'resource', type));
      // An attribute of any type is kept as `{ value, type }`, with the names of its types in the latter.
      const plain = Object.entries(attributes ?? {}).map(([name, it]) => [name, isTypedValue(it) ? it.value : it]);
      return markedAmong(Object.fromEntries(plain), Array.isArray(marks) ? marks.map(pathOfSteps) : [], bySchema);
    }),
  );
  const values = resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes ?? null));
  const sensitive = Object.entries(outputs).filter(([, output]) => output.sensitive);
  return withOutputs(
    marked,
    values,
    sensitive.map(([name, { value }]) => [name, value]),
  );
}
