// Just enough of gRPC and protobuf to drop entries from a map in a message, leaving all other bytes as they are.

const FRAME_HEADER_BYTES = 5;
const LENGTH_DELIMITED = 2;

export interface Field {
  number: number;
  /** With its tag, ready to be put in a message again. */
  encoded: Buffer;
  /** The contents of a length-delimited field. */
  payload: Buffer;
}

export function fieldsOf(message: Buffer): Field[] {
  let at = 0;
  const varint = (): number => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  };
  const fields: Field[] = [];
  while (at < message.length) {
    const start = at;
    const tag = varint();
    const type = tag & 7;
    if (type === 0) varint();
    const length = type === LENGTH_DELIMITED ? varint() : ({ 1: 8, 5: 4 }[type] ?? 0);
    at += length;
    fields.push({
      number: tag >>> 3,
      encoded: message.subarray(start, at),
      payload: message.subarray(at - length, at),
    });
  }
  return fields;
}

/** The key of a map's entry is its field 1. */
export const keyOfEntry = ({ payload }: Field): string =>
  fieldsOf(payload)
    .find(({ number }) => number === 1)
    ?.payload.toString() ?? '';

export const unframe = (frame: Buffer): Buffer => frame.subarray(FRAME_HEADER_BYTES);

export function frame(fields: readonly Field[]): Buffer {
  const framed = Buffer.concat([Buffer.alloc(FRAME_HEADER_BYTES), ...fields.map(({ encoded }) => encoded)]);
  framed.writeUInt32BE(framed.length - FRAME_HEADER_BYTES, 1);
  return framed;
}
