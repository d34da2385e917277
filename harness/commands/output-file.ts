// Writes a file that a flag asks for.
import { existsSync, lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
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
  const given = files.filter((file) => file !== undefined);
  for (const file of given) {
    try {
      if (lstatSync(file).isFile()) rmSync(file);
    } catch {
      // It is not there, or writing it will say what is wrong.
    }
  }
  // After a long recording would be too late to say this.
  const folder = given.find((file) => existsSync(file) && statSync(file).isDirectory());
  if (folder) throw new UsageError(`${folder} is a folder. Name a file to write the results to.`);
}
