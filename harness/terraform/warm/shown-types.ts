// Which parts of a provider's answer about its schema a config needs. Terraform decodes all that it gets, in every command.
import { fieldsOf, keyOfMapEntry, type ProtobufField } from '../../text/protobuf.ts';

/** The numbers of the fields of an answer that are maps by type name, under their names in Terraform's plugin protocol. */
export type TypeMaps = Record<string, number>;

export const SCHEMA_MAPS: TypeMaps = {
  resource_schemas: 2,
  data_source_schemas: 3,
  ephemeral_resource_schemas: 8,
  list_resource_schemas: 9,
  action_schemas: 11,
};

/** A field of an answer, with the words that a config has if it needs that field. */
export type SchemaPart = ProtobufField & { words: string[] };

export function partsOfSchema(answer: Buffer, maps: TypeMaps): SchemaPart[] {
  const fields = fieldsOf(answer);
  const mapNumbers = Object.values(maps);
  const resources = new Set(fields.filter(({ number }) => number === maps.resource_schemas).map(keyOfMapEntry));
  function wordsFor(field: ProtobufField): string[] {
    if (!mapNumbers.includes(field.number)) return [];
    const name = keyOfMapEntry(field);
    // Any other data source stays, so that Terraform can suggest it to whoever took it for a resource.
    const isTwinOfResource = field.number === maps.data_source_schemas && resources.has(name);
    return isTwinOfResource ? [name, 'data'] : [name];
  }
  return fields.map((field) => ({ ...field, words: wordsFor(field) }));
}
