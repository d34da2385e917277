// The checksums of an object's content, in base64. Google's client libraries compare them with their own.
import { createHash } from 'node:crypto';

const CASTAGNOLI_POLYNOMIAL = 0x82f63b78;

export const md5Of = (content: Buffer): string => createHash('md5').update(content).digest('base64');

export function crc32cOf(content: Buffer): string {
  let crc = ~0;
  for (const byte of content) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CASTAGNOLI_POLYNOMIAL : 0);
  }
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(~crc);
  return bytes.toString('base64');
}
