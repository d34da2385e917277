// Reads a file that a user wrote.
import { readFileSync } from 'node:fs';

/** Reads UTF-8, drops a BOM, and turns CRLF into LF. */
export const readText = (file: string): string => new TextDecoder().decode(readFileSync(file)).replaceAll('\r\n', '\n');
