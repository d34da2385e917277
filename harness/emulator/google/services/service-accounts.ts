// IAM service accounts.
import type { JsonObject } from '../../../text/json.ts';
import { apiMethods, type Call } from '../api-method.ts';
import { invalid } from '../errors.ts';
import { objectAt, textAt } from '../fields.ts';
import { digitsOf } from '../ids.ts';
import { resourcesIn } from '../state.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';
import { create, read, remove } from './store.ts';

const ACCOUNTS = '/v1/projects/{project}/serviceAccounts';
const ACCOUNT = `${ACCOUNTS}/{email}`;

/** Takes the project from the email address, because a request's path may have `-` for it. */
const nameOf = (email: string): string => `projects/${/@([^.]*)/.exec(email)?.[1]}/serviceAccounts/${email}`;

const accountOf = ({ cloud, param }: Call): JsonObject => read(cloud, nameOf(param('email')));

function createAccount({ cloud, param, body }: Call): JsonObject {
  const id = textAt(body, 'accountId');
  if (!/^[a-z][-a-z0-9]{4,28}[a-z0-9]$/.test(id)) throw invalid(`The account ID "${id}" is not valid.`);
  const email = `${id}@${param('project')}.iam.gserviceaccount.com`;
  const name = nameOf(email);
  const uniqueId = digitsOf(email, 21);
  const serverFields = {
    name,
    email,
    uniqueId,
    oauth2ClientId: uniqueId,
    projectId: param('project'),
    etag: 'MDEwMjE5MjA=',
  };
  return create(cloud, name, { ...objectAt(body, 'serviceAccount'), ...serverFields });
}

export const SERVICE_ACCOUNT_METHODS = apiMethods({
  [`POST ${ACCOUNTS}`]: createAccount,
  [`GET ${ACCOUNTS}`]: ({ cloud, param }): JsonObject => {
    const accounts = resourcesIn(cloud, `projects/${param('project')}/serviceAccounts`);
    return accounts.length > 0 ? { accounts } : {};
  },
  [`GET ${ACCOUNT}`]: accountOf,
  [`PATCH ${ACCOUNT}`]: (call) => {
    const account = accountOf(call);
    const mask = textAt(call.body, 'updateMask');
    if (/display_?name/i.test(mask)) account.displayName = textAt(call.body, 'serviceAccount.displayName');
    if (/description/.test(mask)) account.description = textAt(call.body, 'serviceAccount.description');
    return account;
  },
  [`DELETE ${ACCOUNT}`]: ({ cloud, param }) => remove(cloud, nameOf(param('email'))),
  [`POST ${ACCOUNT}:getIamPolicy`]: (call) => getPolicy(call, textAt(accountOf(call), 'name')),
  [`POST ${ACCOUNT}:setIamPolicy`]: (call) => setPolicy(call, textAt(accountOf(call), 'name')),
});
