// What Cloud Storage's buckets and objects share.
import { isJsonObject, type JsonObject } from '../../../text/json.ts';
import { type Call, RawAnswer } from '../api-method.ts';
import { notFound } from '../errors.ts';
import { numberAt, objectAt } from '../fields.ts';
import { fingerprintOf, now } from '../ids.ts';
import type { Bucket } from '../state.ts';

export const BUCKETS = '/storage/v1/b';
export const BUCKET = `${BUCKETS}/{bucket}`;

export const noContent = (): RawAnswer => new RawAnswer({ status: 204, headers: {}, body: Buffer.alloc(0) });

export const listOf = (kind: string, items: JsonObject[]): JsonObject =>
  items.length > 0 ? { kind, items } : { kind };

export function bucketOf({ cloud, param }: Call): Bucket {
  const bucket = cloud.buckets.get(param('bucket'));
  if (!bucket) throw notFound('The specified bucket does not exist.');
  return bucket;
}

/** Cloud Storage's PATCH: objects are merged, a null removes a field, and any other value replaces it. */
export function merged(fields: JsonObject, patch: JsonObject): JsonObject {
  const result = { ...fields };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = isJsonObject(value) ? merged(objectAt(fields, key), value) : value;
  }
  return result;
}

/** The fields that change with each write of metadata. `earlier` is empty for a new bucket or object. */
export function nextRevision(earlier: JsonObject): JsonObject {
  const metageneration = String(numberAt(earlier, 'metageneration') + 1);
  return { metageneration, etag: fingerprintOf(metageneration), updated: now() };
}
