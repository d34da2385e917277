// A cluster's maintenance policy, as GKE stores it.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { isEmptyAt, objectAt, setAt, textAt, valueAt } from '../fields.ts';
import { hexOf } from '../ids.ts';

export function storedPolicy({ resourceVersion: _, ...policy }: JsonObject): JsonObject {
  const daily = objectAt(policy, 'window.dailyMaintenanceWindow');
  if (valueAt(policy, 'window.dailyMaintenanceWindow')) {
    if (!/^([01]?\d|2[0-3]):[0-5]\d$/.test(textAt(daily, 'startTime'))) {
      throw invalid(`Maintenance window start time "${textAt(daily, 'startTime')}" is not in HH:MM format.`);
    }
    daily.duration = 'PT4H0M0S';
  }
  // An empty window is not written back (recorded traffic).
  if (isEmptyAt(policy, 'window')) setAt(policy, 'window', undefined);
  return { ...policy, resourceVersion: hexOf(policy, 8) };
}
