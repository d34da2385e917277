// Which fields of which resources a config sets.

import type { HclBlock, HclExpression } from '../../hcl/parse.ts';
import { type ResourceSchema, resourceName, type Schema } from '../../model/schema.ts';

/** Paths by resource, for the resources of `schema` alone. */
export function fieldsSetBy(config: HclBlock, schema: Schema): [resource: string, paths: string[]][] {
  return config.blocks.flatMap((block) => {
    // A `check` block may hold a data source.
    if (block.type === 'check') return fieldsSetBy(block, schema);
    const resource = resourceName(block.type, block.labels[0] ?? '');
    const found = schema.get(resource);
    return found && !isSwitchedOff(block) ? [[resource, [...pathsInBlock(block, '', found)]]] : [];
  });
}

function isSwitchedOff({ attributes }: HclBlock): boolean {
  const forEach = attributes.get('for_each')?.text.replace(/\s/g, '');
  return attributes.get('count')?.text === '0' || forEach === '{}' || forEach === 'toset([])';
}

function* pathsInBlock(block: HclBlock, prefix: string, schema: ResourceSchema): Generator<string> {
  yield* pathsInObject(block.attributes, prefix, schema);
  for (const child of block.blocks) {
    yield prefix + child.type;
    yield* pathsInBlock(child, `${prefix}${child.type}.`, schema);
  }
}

function* pathsInObject(
  entries: Map<string, HclExpression>,
  prefix: string,
  schema: ResourceSchema,
): Generator<string> {
  for (const [name, { text, objects = [] }] of entries) {
    // To Terraform, null is the same as leaving the field out.
    if (text === 'null') continue;
    yield prefix + name;
    const isMap = schema.fields.get(prefix + name)?.type.startsWith('map of');
    const members = isMap
      ? objects.flatMap((map) => [...map.values()].flatMap((value) => value.objects ?? []))
      : objects;
    for (const member of members) yield* pathsInObject(member, `${prefix}${name}.`, schema);
  }
}
