// The types of values, as Terraform writes them in states and schemas.
import type { Resource } from './state.ts';

export type ValueType =
  | 'string'
  | 'number'
  | 'bool'
  /** Any type. The state holds such a value together with its type. */
  | 'dynamic'
  | ['list' | 'set' | 'map', ValueType]
  | ['tuple', ValueType[]]
  | ['object', Record<string, ValueType>];

export type TypeOfResource = (resource: Pick<Resource, 'mode' | 'type'>) => ValueType;

interface Block {
  attributes?: Record<string, { type?: ValueType; nested_type?: Block & { nesting_mode: string } }>;
  block_types?: Record<string, { nesting_mode: string; block: Block }>;
}

type Schemas = Record<string, { block: Block } | undefined>;

interface SchemaJson {
  provider_schemas?: Record<string, { resource_schemas?: Schemas; data_source_schemas?: Schemas }>;
}

function typeOfNested(nesting: string, block: Block): ValueType {
  const isCollection = nesting === 'list' || nesting === 'set' || nesting === 'map';
  return isCollection ? [nesting, typeOfBlock(block)] : typeOfBlock(block);
}

function typeOfBlock({ attributes = {}, block_types = {} }: Block): ValueType {
  const members: Record<string, ValueType> = {};
  for (const [name, { type = 'dynamic', nested_type: nested }] of Object.entries(attributes)) {
    members[name] = nested ? typeOfNested(nested.nesting_mode, nested) : type;
  }
  for (const [name, { nesting_mode, block }] of Object.entries(block_types)) {
    members[name] = typeOfNested(nesting_mode, block);
  }
  return ['object', members];
}

/** From the text of `terraform providers schema -json`. A resource that no provider has, has no attributes. */
export function parseResourceTypes(json: string): TypeOfResource {
  const providers = Object.values((JSON.parse(json) as SchemaJson).provider_schemas ?? {});
  return ({ mode, type }) => {
    const group = mode === 'data' ? 'data_source_schemas' : 'resource_schemas';
    const schema = providers.map((provider) => provider[group]?.[type]).find(Boolean);
    return typeOfBlock(schema?.block ?? {});
  };
}
