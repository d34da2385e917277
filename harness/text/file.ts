// Reads a file that a user wrote.
import { readFileSync } from 'node:fs';
import { UsageError } from '../model/errors.ts';

/** Reads UTF-8, drops a BOM, and turns CRLF into LF. */
export const decodeText = (bytes: Buffer, options?: { fatal: boolean }): string =>
  new TextDecoder('utf-8', options).decode(bytes).replaceAll('\r\n', '\n');

export const readText = (file: string): string => decodeText(readFileSync(file));

/** For a file in which garbled text would pass for an absence, such as that of a test, a bullet or a variable. */
export function readUtf8(file: string): string {
  const bytes = readFileSync(file);
  try {
    return decodeText(bytes, { fatal: true });
  } catch {
    throw new UsageError(`${file} is not UTF-8. Save it as UTF-8.`);
  }
}
