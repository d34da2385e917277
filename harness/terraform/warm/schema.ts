// What tfvcr needs of a running provider's answer about its schema. The numbers are those of the plugin protocol.
import { resourceName, type SensitivePaths } from '../../model/schema.ts';
import { fieldsOf, keyOfMapEntry, type ProtobufField } from '../../text/protobuf.ts';

const ANSWER = { provider: 1, server_capabilities: 6 };
const KINDS = { resource: 2, data: 3, ephemeral: 8 };
const CAPABILITY = { get_provider_schema_optional: 2 };
const MAP_ENTRY = { value: 2 };
const SCHEMA = { block: 2 };
const BLOCK = { attributes: 2, block_types: 3 };
const NESTED_BLOCK = { type_name: 1, block: 2 };
const OBJECT = { attributes: 1 };
const ATTRIBUTE = {
  5: { name: 1, sensitive: 7, write_only: 10, nested_type: undefined },
  6: { name: 1, sensitive: 7, write_only: 11, nested_type: 10 },
};

export type ProtocolVersion = keyof typeof ATTRIBUTE;
type Message = readonly ProtobufField[];

/** A flag that is false is not sent. */
const has = (message: Message, number: number): boolean => message.some((field) => field.number === number);

const messagesAt = (message: Message, number: number | undefined): Message[] =>
  message.filter((field) => field.number === number).map(({ payload }) => fieldsOf(payload));

const textAt = (message: Message, number: number): string =>
  message.find((field) => field.number === number)?.payload.toString() ?? '';

function inAttribute(attribute: Message, version: ProtocolVersion): string[] {
  const numbers = ATTRIBUTE[version];
  const name = (): string => textAt(attribute, numbers.name);
  if (has(attribute, numbers.sensitive) || has(attribute, numbers.write_only)) return [name()];
  const members = messagesAt(attribute, numbers.nested_type).flatMap((it) => messagesAt(it, OBJECT.attributes));
  return members.flatMap((it) => inAttribute(it, version)).map((path) => `${name()}.${path}`);
}

function inBlock(block: Message, version: ProtocolVersion): string[] {
  const inNested = (nested: Message): string[] =>
    messagesAt(nested, NESTED_BLOCK.block)
      .flatMap((it) => inBlock(it, version))
      .map((path) => `${textAt(nested, NESTED_BLOCK.type_name)}.${path}`);
  return [
    ...messagesAt(block, BLOCK.attributes).flatMap((it) => inAttribute(it, version)),
    ...messagesAt(block, BLOCK.block_types).flatMap(inNested),
  ];
}

export function sensitivePathsIn(answer: Message, providerName: string, version: ProtocolVersion): SensitivePaths {
  const inSchemas = (schemas: readonly Message[]): string[] =>
    schemas.flatMap((schema) => messagesAt(schema, SCHEMA.block)).flatMap((block) => inBlock(block, version));
  const paths = new Map([[resourceName('provider', providerName), inSchemas(messagesAt(answer, ANSWER.provider))]]);
  for (const [kind, number] of Object.entries(KINDS)) {
    for (const entry of answer.filter((field) => field.number === number)) {
      const schemas = messagesAt(fieldsOf(entry.payload), MAP_ENTRY.value);
      paths.set(resourceName(kind, keyOfMapEntry(entry)), inSchemas(schemas));
    }
  }
  return paths;
}

/** Whether the provider says that it also works when nobody has asked this instance for its schema. */
export const worksUnasked = (answer: Message): boolean =>
  messagesAt(answer, ANSWER.server_capabilities).some((it) => has(it, CAPABILITY.get_provider_schema_optional));
