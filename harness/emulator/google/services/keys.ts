// The IAM policies of KMS key rings and keys. A key ring can never be deleted, so tests share one: any is taken to exist.
import { apiMethods } from '../api-method.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';

const KEY = '/v1/{name=projects/*/locations/*/keyRings/*(?:/cryptoKeys/*)?}';

export const KEY_METHODS = apiMethods({
  [`GET ${KEY}:getIamPolicy`]: (call) => getPolicy(call, call.param('name')),
  [`POST ${KEY}:setIamPolicy`]: (call) => setPolicy(call, call.param('name')),
});
