// IAM policies. They are kept and guarded by their etag, and grant nothing: the emulator checks no permission.
import type { JsonObject } from '../../../text/json.ts';
import type { Call } from '../api-method.ts';
import { aborted } from '../errors.ts';
import { objectAt } from '../fields.ts';
import { fingerprintOf } from '../ids.ts';

export function getPolicy({ cloud }: Call, resource: string): JsonObject {
  const policy = cloud.resources.get(`${resource}/iamPolicy`) ?? { version: 1 };
  return { ...policy, etag: fingerprintOf(policy) };
}

export function setPolicy(call: Call, resource: string): JsonObject {
  const { etag, ...policy } = objectAt(call.body, 'policy');
  if (etag && etag !== getPolicy(call, resource).etag) {
    throw aborted(
      'There were concurrent policy changes. Please retry the whole read-modify-write with exponential backoff.',
    );
  }
  call.cloud.resources.set(`${resource}/iamPolicy`, policy);
  return getPolicy(call, resource);
}
