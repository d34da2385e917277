// Reads a file that a user wrote.
import { readFileSync } from 'node:fs';

/** Reads UTF-8, drops a BOM, and turns CRLF into LF. */
export const decodeText = (bytes: Buffer): string => new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');

export const readText = (file: string): string => decodeText(readFileSync(file));
