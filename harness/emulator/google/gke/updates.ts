// How the fields of an update request are applied to what they change.
import { isJsonObject, type Json, type JsonObject } from '../../../text/json.ts';
import { invalid, notModelled } from '../errors.ts';
import { objectAt, setAt, valueAt } from '../fields.ts';
import type { Cluster } from '../state.ts';
import { snakeCase } from './proto-json.ts';

/** `target` holds the fields of the cluster or node pool. */
export type Update = (target: JsonObject, value: Json, cluster: Cluster) => void;

export const replace =
  (path: string): Update =>
  (target, value) =>
    setAt(target, path, value);

/** For a value that comes in a wrapper, so that an empty one can be told from none. */
export const unwrap =
  (key: string, path: string): Update =>
  (target, value) =>
    setAt(target, path, valueAt(value, key));

/** Replaces the parts that are sent, and keeps the others. */
export const merge =
  (path: string): Update =>
  (target, value) =>
    setAt(target, path, { ...objectAt(target, path), ...(isJsonObject(value) ? value : {}) });

export function applyUpdates(
  request: JsonObject,
  updateFor: (field: string) => Update | undefined,
  target: JsonObject,
  cluster: Cluster,
): void {
  if (Object.keys(request).length === 0) throw invalid('Must specify a field to update.');
  for (const [field, value] of Object.entries(request)) {
    const update = updateFor(field);
    if (!update) throw notModelled(`an update of ${snakeCase(field)}`);
    update(target, value, cluster);
  }
}
