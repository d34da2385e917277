// Compares an imported resource with the one that was applied.
import { type FlatAttributes, flatten } from '../../terraform/state.ts';
import type { JsonObject } from '../../text/json.ts';
import { differingPaths, isEmptySize, showValue } from './values.ts';

/** `ignored` are beginnings of attribute paths. Time limits are always ignored, since only a config has them. */
export function checkImport(applied: JsonObject, imported: JsonObject, ignored: readonly string[]): string[] {
  const isIgnored = (path: string): boolean =>
    path.split('.')[0] === 'timeouts' || ignored.some((beginning) => path.startsWith(beginning));
  const comparable = (attributes: JsonObject): FlatAttributes =>
    new Map([...flatten(attributes)].filter((pair) => !isEmptySize(pair) && !isIgnored(pair[0])));
  const before = comparable(applied);
  const after = comparable(imported);
  return differingPaths(before, after).map(
    (path) => `${path}: applied ${showValue(before.get(path))}, imported ${showValue(after.get(path))}`,
  );
}
