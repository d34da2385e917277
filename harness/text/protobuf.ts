// Splits a protobuf message into its fields, with no schema, and joins fields again.

const WIRE_TYPE = { varint: 0, fixed64: 1, lengthDelimited: 2, fixed32: 5 };
/** A tag is a field's number followed by this many bits of wire type. */
const WIRE_TYPE_BITS = 3;
/** A map is sent as one field for each entry. An entry is a message with the key in this field. */
const MAP_KEY_FIELD = 1;

export interface ProtobufField {
  number: number;
  /** The whole field with its tag, ready to be put in a message again. */
  encoded: Buffer;
  /** The contents of a length-delimited field. */
  payload: Buffer;
  /** The value of a varint. */
  integer?: bigint;
}

/** Throws a RangeError where the bytes are no message. */
export function fieldsOf(message: Buffer): ProtobufField[] {
  let offset = 0;
  /** Each byte holds seven bits, the lowest first. Its top bit says that another byte follows. */
  function readVarint(): bigint {
    let value = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = message.readUInt8(offset);
      offset += 1;
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new RangeError('a varint is too long');
  }
  /** Moves past what stands between a tag and its payload, and gives the payload's length. */
  function readPayloadLength(wireType: number): number {
    if (wireType === WIRE_TYPE.lengthDelimited) return Number(readVarint());
    if (wireType === WIRE_TYPE.fixed64) return 8;
    if (wireType === WIRE_TYPE.fixed32) return 4;
    if (wireType === WIRE_TYPE.varint) return 0;
    throw new RangeError(`${wireType} is no wire type`);
  }

  const fields: ProtobufField[] = [];
  while (offset < message.length) {
    const start = offset;
    const tag = Number(readVarint());
    const wireType = tag % 2 ** WIRE_TYPE_BITS;
    const integer = wireType === WIRE_TYPE.varint ? BigInt.asIntN(64, readVarint()) : undefined;
    const length = readPayloadLength(wireType);
    const payload = message.subarray(offset, offset + length);
    offset += length;
    if (offset > message.length) throw new RangeError('a field is cut short');
    fields.push({ number: tag >>> WIRE_TYPE_BITS, encoded: message.subarray(start, offset), payload, integer });
  }
  return fields;
}

export function keyOfMapEntry(entry: ProtobufField): string {
  const key = fieldsOf(entry.payload).find(({ number }) => number === MAP_KEY_FIELD);
  return key?.payload.toString() ?? '';
}

export const joinFields = (fields: readonly ProtobufField[]): Buffer =>
  Buffer.concat(fields.map(({ encoded }) => encoded));
