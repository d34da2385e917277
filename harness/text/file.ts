// Reads a file that a user wrote.
import { readFileSync } from 'node:fs';

/** UTF-8 without its BOM, with LF line ends. */
export const readText = (file: string): string => new TextDecoder().decode(readFileSync(file)).replaceAll('\r\n', '\n');
