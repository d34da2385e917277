// TF_LOG. Terraform and the providers log secrets, so they write to a file of tfvcr's, which is scrubbed before it is shown.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../model/environment.ts';
import { readText } from '../text/file.ts';

/** The others that start so, such as TF_LOG_PATH, name files. */
const LEVEL_VARIABLE = /^TF_LOG(_CORE|_PROVIDER\w*|_SDK(?!\w*_DIR)\w*)?$/;

const logFileIn = (folder: string): string => join(folder, 'terraform.log');

const levelsIn = (env: Environment): [string, string | undefined][] =>
  Object.entries(env).filter(([name]) => LEVEL_VARIABLE.test(name));

export const asksForLog = (env: Environment): boolean =>
  levelsIn(env).some(([, level]) => !/^(off)?$/i.test(level ?? ''));

/** The user's levels, and a log in `folder`. */
export const logVariables = (env: Environment, folder: string): Environment =>
  asksForLog(env) ? { ...Object.fromEntries(levelsIn(env)), TF_LOG_PATH: logFileIn(folder) } : {};

/** Gives what was logged in `folder` since the last call. */
export function takeLog(folder: string): string {
  const file = logFileIn(folder);
  if (!existsSync(file)) return '';
  const text = readText(file);
  rmSync(file);
  return text;
}
