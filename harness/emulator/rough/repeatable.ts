// The requests whose answer may be lost: a provider that sends one of them twice comes to the same end.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';

const REPEATABLE = [
  /^GET /,
  /^POST .*(:getIamPolicy|\/listCluster(User|Admin)Credential)$/,
  /^POST .*\/services(:batchEnable|\/[^/]+:enable)$/,
  /^PATCH .*\/(serviceAccounts|storage\/v1\/b)\/[^/]+$/,
  // A second delete gets 404. The provider takes that for success with these, but not with a cluster, pool or bucket.
  /^DELETE \/compute\//,
  /^DELETE .*\/(serviceAccounts|secrets|topics|datasets)\/[^/]+$/,
  /^DELETE \/storage\/v1\/b\/[^/]+\/o\//,
];

export const isRepeatable = (request: HttpRequest): boolean =>
  REPEATABLE.some((pattern) => pattern.test(describeRequest(request)));
