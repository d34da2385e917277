// Turns the output of `terraform providers schema -json` into a Schema.
import { UsageError } from '../../model/errors.ts';
import { type BlockKind, type Field, resourceName, type Schema } from '../../model/schema.ts';
import { isJsonObject, type Json, type JsonObject, jsonAt } from '../../text/json.ts';
import { lastSegment } from '../../text/paths.ts';

const MAX_DEPTH = 100;

/** A function's parameters are named by their places, since no call uses their names. */
function functionAsResource({ parameters, variadic_parameter, return_type }: JsonObject): JsonObject {
  const required = [parameters ?? []]
    .flat()
    .map((it, at) => [`argument_${at + 1}`, { type: jsonAt(it, 'type'), required: true }]);
  const variadic = variadic_parameter
    ? [['more_arguments', { type: jsonAt(variadic_parameter, 'type'), optional: true }]]
    : [];
  const result = ['result', { type: return_type, computed: true }];
  return { block: { attributes: Object.fromEntries([...required, ...variadic, result]) } };
}

function identityAsResource(identity: JsonObject): JsonObject {
  const attributes = entriesAt(identity, 'attributes').map(([name, { type, required_for_import: isRequired }]) => [
    name,
    { type, required: isRequired === true, optional: isRequired !== true },
  ]);
  return { ...identity, block: { attributes: Object.fromEntries(attributes) } };
}

/** The key of each kind, and what brings it into the shape of a resource's schema where it has another. */
const GROUPS: [kind: BlockKind, key: string, reshape?: (given: JsonObject) => JsonObject][] = [
  ['resource', 'resource_schemas'],
  ['data', 'data_source_schemas'],
  ['ephemeral', 'ephemeral_resource_schemas'],
  ['list', 'list_resource_schemas'],
  ['action', 'action_schemas'],
  ['function', 'functions', functionAsResource],
  ['identity', 'resource_identity_schemas', identityAsResource],
];

/** Throws a UsageError that names what is malformed. It checks without zod, which would copy megabytes of JSON. */
export function flattenSchema(document: Json, only?: string): Schema {
  const schema: Schema = new Map();
  for (const [address, body] of entriesAt(document, 'provider_schemas')) {
    const provider = lastSegment(address);
    if (only !== undefined && provider !== only) continue;
    const resources = GROUPS.flatMap(([kind, key, reshape]) =>
      entriesAt(body, key).map(
        ([type, resource]) => [resourceName(kind, type), reshape?.(resource) ?? resource] as const,
      ),
    );
    if (isJsonObject(body.provider)) resources.push([resourceName('provider', provider), body.provider]);
    for (const [name, resource] of resources) {
      const other = schema.get(name)?.provider;
      if (other) throw new UsageError(`both ${other} and ${provider} have ${name}. Choose one with FILE#${provider}`);
      if (!isJsonObject(resource.block)) throw new UsageError(`${name} has no "block"`);
      const fields = new Map<string, Field>();
      addMembers(fields, resource.block, [], { settable: true, deprecated: false });
      schema.set(name, { provider, version: positiveOr(resource.version, 0), fields });
    }
  }
  if (schema.size === 0) throw new UsageError(`it describes no provider${only ? ` named ${only}` : ''}`);
  return schema;
}

function entriesAt(value: Json, key: string): [string, JsonObject][] {
  const found = jsonAt(value, key) ?? {};
  if (isJsonObject(found) && Object.values(found).every(isJsonObject)) {
    return Object.entries(found) as [string, JsonObject][];
  }
  throw new UsageError(`"${key}" must be an object of objects`);
}

const positiveOr = (value: Json | undefined, fallback: number): number =>
  typeof value === 'number' && value > 0 ? value : fallback;

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new UsageError(`its fields are nested over ${MAX_DEPTH} deep`);
}

function addMembers(fields: Map<string, Field>, body: JsonObject, parents: string[], parent: Inherited): void {
  checkDepth(parents.length);
  for (const [name, attribute] of entriesAt(body, 'attributes')) {
    const path = [...parents, name];
    const flags = {
      required: attribute.required === true,
      deprecated: parent.deprecated || attribute.deprecated === true,
      settable: parent.settable && (attribute.required === true || attribute.optional === true),
      computed: attribute.computed === true,
      sensitive: attribute.sensitive === true,
      writeOnly: attribute.write_only === true,
    };
    const nested = attribute.nested_type;
    if (isJsonObject(nested)) addNested(fields, path, { kind: 'nested-attribute', ...flags }, nested, nested);
    else addTyped(fields, path, { kind: 'attribute', ...flags }, attribute.type);
  }
  for (const [name, nesting] of entriesAt(body, 'block_types')) {
    const required = positiveOr(nesting.min_items, 0) > 0;
    const deprecated = parent.deprecated || jsonAt(nesting, 'block', 'deprecated') === true;
    const flags: Flags = {
      kind: 'block',
      required,
      settable: parent.settable,
      deprecated,
      sensitive: false,
      writeOnly: false,
    };
    addNested(fields, [...parents, name], flags, nesting, isJsonObject(nesting.block) ? nesting.block : {});
  }
}

type Inherited = Pick<Field, 'settable' | 'deprecated'>;
type Flags = Omit<Field, 'type' | 'minItems' | 'maxItems' | 'isParent'>;

function addNested(
  fields: Map<string, Field>,
  path: string[],
  flags: Flags,
  nesting: JsonObject,
  body: JsonObject,
): void {
  const mode = String(nesting.nesting_mode);
  const isCollection = ['list', 'set', 'map'].includes(mode);
  const field: Field = {
    ...flags,
    type: isCollection ? `${mode} of object` : 'object',
    minItems: positiveOr(nesting.min_items, 0),
    maxItems: isCollection ? positiveOr(nesting.max_items, Infinity) : Infinity,
    isParent: false,
  };
  fields.set(path.join('.'), field);
  const countWithoutMembers = fields.size;
  addMembers(fields, body, path, flags);
  field.isParent = fields.size > countWithoutMembers;
}

/** A type is a word, or a pair such as `["list", "string"]` or `["object", {…}]`. */
function addTyped(fields: Map<string, Field>, path: string[], flags: Flags, type: Json | undefined): void {
  const words: string[] = [];
  let inner = type;
  while (Array.isArray(inner)) {
    checkDepth(path.length + words.length);
    const [container, content] = inner;
    words.push(String(container));
    // A tuple's content is a list of types, which is kept as text.
    inner = container === 'tuple' ? JSON.stringify(content) : content;
  }
  if (typeof inner === 'string') words.push(inner);
  else if (words.length === 0) throw new UsageError(`the attribute ${path.join('.')} has no type`);
  const members = isJsonObject(inner) ? Object.entries(inner) : [];
  const isParent = members.length > 0;
  fields.set(path.join('.'), { ...flags, type: words.join(' of '), minItems: 0, maxItems: Infinity, isParent });
  const inherited: Flags = { ...flags, kind: 'inferred', required: false, computed: undefined };
  for (const [name, member] of members) addTyped(fields, [...path, name], inherited, member);
}
