// Writes a file that a flag asks for.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../model/errors.ts';

export function writeOutput(flag: string, file: string, content: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  } catch (error) {
    throw new UsageError(`${flag} ${file}: ${messageOf(error)}`);
  }
}

/**
 * A run that breaks off must not leave an earlier verdict to be merged or posted.
 * What is no plain file, such as /dev/stdout, stays. What cannot be removed is reported when it is written.
 */
export function removeOutputs(...files: (string | undefined)[]): void {
  for (const file of files) {
    try {
      if (file && lstatSync(file).isFile()) rmSync(file);
    } catch {
      // It is not there, or writing it will say what is wrong.
    }
  }
}
