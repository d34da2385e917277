// Service Usage: which APIs a project has enabled. The list has no effect: a disabled API still answers.
import type { JsonObject } from '../../../text/json.ts';
import { apiMethods, type Call } from '../api-method.ts';
import { textsAt } from '../fields.ts';
import { resourcesIn } from '../state.ts';
import { projectOf } from './projects.ts';
import { doneOperation, remove } from './store.ts';

const SERVICES = '/v1/projects/{project}/services';

function enable(call: Call, services: string[]): JsonObject {
  for (const service of services) {
    const name = `${projectOf(call)}/services/${service}`;
    call.cloud.resources.set(name, { name, config: { name: service }, state: 'ENABLED' });
  }
  return doneOperation({});
}

export const ENABLED_SERVICE_METHODS = apiMethods({
  [`GET ${SERVICES}`]: (call) => ({ services: resourcesIn(call.cloud, `${projectOf(call)}/services`) }),
  [`POST ${SERVICES}:batchEnable`]: (call) => enable(call, textsAt(call.body, 'serviceIds')),
  [`POST ${SERVICES}/{service}:enable`]: (call) => enable(call, [call.param('service')]),
  [`POST ${SERVICES}/{service}:disable`]: (call) =>
    doneOperation(remove(call.cloud, `${projectOf(call)}/services/${call.param('service')}`)),
});
