// Runs a user's TypeScript file and gives its default export.
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { messageOf, UsageError } from '../model/errors.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { shownPath } from './user-file.ts';

// The alias lets a global install work in a repository that has no node_modules.
const jiti = createJiti(import.meta.url, {
  alias: { tfvcr: fileURLToPath(new URL('../index.js', import.meta.url)) },
  interopDefault: false,
  // A suite is run anew for each replay that verifies a recording.
  moduleCache: false,
  // The default is the shared temporary folder. Where the package is read-only, jiti does without.
  fsCache: fileURLToPath(new URL('../../.cache/jiti', import.meta.url)),
});

/** An error thrown by a user's code, as a message with file and line. */
export function errorInFile(file: string, error: unknown): UsageError {
  const text = error instanceof Error ? `${error.message}\n${error.stack}` : '';
  const line = new RegExp(`${escapeRegExp(file)}:(\\d+)`).exec(text)?.[1];
  return new UsageError(`${shownPath(file)}${line ? `:${line}` : ''}: ${messageOf(error).split('\n')[0]?.trim()}`);
}

export async function importDefault(file: string): Promise<unknown> {
  const exports = await jiti.import<{ default?: unknown }>(file).catch((error: unknown) => {
    throw errorInFile(file, error);
  });
  if (exports.default === undefined) throw new UsageError(`${shownPath(file)}:1: there is no "export default"`);
  return exports.default;
}
