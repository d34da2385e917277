// Compares an imported resource with the one that was applied.

import { flatten } from '../../terraform/state.ts';
import type { JsonObject } from '../../text/json.ts';
import { showValue } from './state.ts';

/** `ignored` are beginnings of attribute paths. */
export function checkImport(applied: JsonObject, imported: JsonObject, ignored: readonly string[]): string[] {
  const [before, after] = [applied, imported].map(
    (attributes) =>
      new Map(
        [...flatten(attributes)].filter(
          ([path, value]) =>
            !(/\.[#%]$/.test(path) && value === '0') &&
            !/^timeouts(\.|$)/.test(path) &&
            !ignored.some((beginning) => path.startsWith(beginning)),
        ),
      ),
  ) as [Map<string, string>, Map<string, string>];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => `${path}: applied ${showValue(before.get(path))}, imported ${showValue(after.get(path))}`);
}
