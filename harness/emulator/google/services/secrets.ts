// Secret Manager, where a cluster keeps the certificates of private registries.
import type { JsonObject } from '../../../text/json.ts';
import { type Answer, apiMethods, type Call } from '../api-method.ts';
import { wrongState } from '../errors.ts';
import { textAt } from '../fields.ts';
import { now } from '../ids.ts';
import { resourcesIn } from '../state.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';
import { projectOf } from './projects.ts';
import { create, read, remove } from './store.ts';

const SECRETS = '/v1/projects/{project}/secrets';
const SECRET = `${SECRETS}/{secret}`;
const VERSION = `${SECRET}/versions/{version}`;

const secretOf = (call: Call): JsonObject => read(call.cloud, `${projectOf(call)}/secrets/${call.param('secret')}`);
const secretName = (call: Call): string => textAt(secretOf(call), 'name');

function versionName(call: Call): string {
  const versions = `${secretName(call)}/versions`;
  const asked = call.param('version');
  return `${versions}/${asked === 'latest' ? resourcesIn(call.cloud, versions).length : asked}`;
}

const wrongVersionState = ({ name, state }: JsonObject): Error =>
  wrongState(`Secret Version [${name}] is in ${state} state.`);

const access: Answer = (call) => {
  const version = read(call.cloud, versionName(call));
  if (version.state !== 'ENABLED') throw wrongVersionState(version);
  return read(call.cloud, `${version.name}/payload`);
};

const setState =
  (state: string): Answer =>
  (call) => {
    const version = read(call.cloud, versionName(call));
    if (version.state === 'DESTROYED') throw wrongVersionState(version);
    version.state = state;
    return version;
  };

export const SECRET_METHODS = apiMethods({
  [`POST ${SECRETS}`]: (call) => {
    const name = `${projectOf(call)}/secrets/${call.query.get('secretId')}`;
    return create(call.cloud, name, { ...call.body, name, createTime: now() });
  },
  [`GET ${SECRET}`]: secretOf,
  [`DELETE ${SECRET}`]: (call) => remove(call.cloud, secretName(call)),
  [`GET ${SECRET}:getIamPolicy`]: (call) => getPolicy(call, secretName(call)),
  [`POST ${SECRET}:setIamPolicy`]: (call) => setPolicy(call, secretName(call)),
  [`POST ${SECRET}:addVersion`]: (call) => {
    const versions = `${secretName(call)}/versions`;
    const name = `${versions}/${resourcesIn(call.cloud, versions).length + 1}`;
    create(call.cloud, `${name}/payload`, { ...call.body, name });
    return create(call.cloud, name, { name, state: 'ENABLED', createTime: now() });
  },
  [`GET ${VERSION}`]: (call) => read(call.cloud, versionName(call)),
  [`GET ${VERSION}:access`]: access,
  [`POST ${VERSION}:enable`]: setState('ENABLED'),
  [`POST ${VERSION}:disable`]: setState('DISABLED'),
  [`POST ${VERSION}:destroy`]: setState('DESTROYED'),
});
