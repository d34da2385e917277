// Service Usage: which APIs a project has enabled. The list is kept, and every API answers whatever it says.
import type { JsonObject } from '../../../text/json.ts';
import { textsAt } from '../fields.ts';
import { type Call, routes } from '../route.ts';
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

export const ENABLED_SERVICE_ROUTES = routes({
  [`GET ${SERVICES}`]: (call) => ({ services: resourcesIn(call.cloud, `${projectOf(call)}/services`) }),
  [`POST ${SERVICES}:batchEnable`]: (call) => enable(call, textsAt(call.body, 'serviceIds')),
  [`POST ${SERVICES}/{service}:enable`]: (call) => enable(call, [call.param('service')]),
  [`POST ${SERVICES}/{service}:disable`]: (call) =>
    doneOperation(remove(call.cloud, `${projectOf(call)}/services/${call.param('service')}`)),
});
