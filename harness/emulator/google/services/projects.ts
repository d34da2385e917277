// Projects. Every id names one, with a number that follows from the id.

import { apiMethods, type Call } from '../api-method.ts';
import { projectNumber } from '../ids.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';

/** Names the project by its number, because a request may give either the id or the number. */
export const projectOf = ({ param }: Call): string => `projects/${projectNumber(param('project'))}`;

export const PROJECT_METHODS = apiMethods({
  'GET /v1/projects/{project}': ({ param }) => ({
    projectId: param('project'),
    projectNumber: projectNumber(param('project')),
    name: param('project'),
    lifecycleState: 'ACTIVE',
    createTime: '2020-01-01T00:00:00.000Z',
  }),
  'GET /v1/projects/{project}/billingInfo': ({ param }) => ({
    name: `projects/${param('project')}/billingInfo`,
    projectId: param('project'),
    billingAccountName: 'billingAccounts/000000-000000-000000',
    billingEnabled: true,
  }),
  'POST /v[13]/projects/{project}:getIamPolicy': (call) => getPolicy(call, projectOf(call)),
  'POST /v[13]/projects/{project}:setIamPolicy': (call) => setPolicy(call, projectOf(call)),
});
