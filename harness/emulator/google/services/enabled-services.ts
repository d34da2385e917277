// Service Usage: a project's service agents, and which APIs it has enabled. That list has no effect: a disabled API still answers.
import type { JsonObject } from '../../../text/json.ts';
import { apiMethods, type Call } from '../api-method.ts';
import { textsAt } from '../fields.ts';
import { digitsOf, projectNumber } from '../ids.ts';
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

/** The domains of the service agents that are older than the rule `gcp-sa-SERVICE`. */
const AGENT_DOMAINS: Record<string, string> = {
  compute: 'compute-system',
  container: 'container-engine-robot',
  storage: 'gs-project-accounts',
};

function generateIdentity({ param }: Call): JsonObject {
  const [service = ''] = param('service').split('.');
  const domain = AGENT_DOMAINS[service] ?? `gcp-sa-${service}`;
  const email = `service-${projectNumber(param('project'))}@${domain}.iam.gserviceaccount.com`;
  return doneOperation({ email, uniqueId: digitsOf(email, 21) });
}

export const ENABLED_SERVICE_METHODS = apiMethods({
  [`GET ${SERVICES}`]: (call) => ({ services: resourcesIn(call.cloud, `${projectOf(call)}/services`) }),
  [`POST ${SERVICES}:batchEnable`]: (call) => enable(call, textsAt(call.body, 'serviceIds')),
  'POST /v1beta1/projects/{project}/services/{service}:generateServiceIdentity': generateIdentity,
  [`POST ${SERVICES}/{service}:enable`]: (call) => enable(call, [call.param('service')]),
  [`POST ${SERVICES}/{service}:disable`]: (call) =>
    doneOperation(remove(call.cloud, `${projectOf(call)}/services/${call.param('service')}`)),
});
