// KMS key rings and keys, which can be made and never deleted. They hold no key material.
import { apiMethods } from '../api-method.ts';
import { objectAt, setAt, valueAt } from '../fields.ts';
import { now } from '../ids.ts';
import { resourcesIn } from '../state.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';
import { create, read } from './store.ts';

const KEY_OR_RING = '/v1/{name=projects/*/locations/*/keyRings/*(?:/cryptoKeys/*)?}';
const KEY = '/v1/{name=projects/*/locations/*/keyRings/*/cryptoKeys/*}';

export const KEY_METHODS = apiMethods({
  'POST /v1/{parent=projects/*/locations/*}/keyRings': ({ cloud, param, query }) => {
    const name = `${param('parent')}/keyRings/${query.get('keyRingId')}`;
    return create(cloud, name, { name, createTime: now() });
  },
  'POST /v1/{parent=projects/*/locations/*/keyRings/*}/cryptoKeys': ({ cloud, param, query, body }) => {
    const name = `${read(cloud, param('parent')).name}/cryptoKeys/${query.get('cryptoKeyId')}`;
    const usual = { protectionLevel: 'SOFTWARE', algorithm: 'GOOGLE_SYMMETRIC_ENCRYPTION' };
    const versionTemplate = { ...usual, ...objectAt(body, 'versionTemplate') };
    const version = {
      ...versionTemplate,
      name: `${name}/cryptoKeyVersions/1`,
      state: 'ENABLED',
      createTime: now(),
      generateTime: now(),
    };
    const primary = body.purpose === 'ENCRYPT_DECRYPT' && { primary: version };
    const key = create(cloud, name, {
      destroyScheduledDuration: '2592000s',
      ...body,
      ...primary,
      name,
      versionTemplate,
      createTime: now(),
    });
    create(cloud, version.name, version);
    return key;
  },
  [`GET ${KEY_OR_RING}`]: ({ cloud, param }) => read(cloud, param('name')),
  [`PATCH ${KEY}`]: ({ cloud, param, query, body }) => {
    const key = read(cloud, param('name'));
    for (const path of query.get('updateMask')?.split(',') ?? []) setAt(key, path, valueAt(body, path));
    return key;
  },
  [`GET ${KEY}/cryptoKeyVersions`]: ({ cloud, param }) => {
    const cryptoKeyVersions = resourcesIn(cloud, `${read(cloud, param('name')).name}/cryptoKeyVersions`);
    return { cryptoKeyVersions, totalSize: cryptoKeyVersions.length };
  },
  'POST /v1/{name=projects/*/locations/*/keyRings/*/cryptoKeys/*/cryptoKeyVersions/*}:destroy': ({ cloud, param }) =>
    Object.assign(read(cloud, param('name')), { state: 'DESTROY_SCHEDULED' }),
  // The interpreter makes no shared key, so for its policy any key is taken to exist.
  [`GET ${KEY_OR_RING}:getIamPolicy`]: (call) => getPolicy(call, call.param('name')),
  [`POST ${KEY_OR_RING}:setIamPolicy`]: (call) => setPolicy(call, call.param('name')),
});
