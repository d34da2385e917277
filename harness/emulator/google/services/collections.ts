// The standard methods of Google's APIs (aip.dev/130), for the kinds of resource that kinds.ts describes.
import type { JsonObject } from '../../../text/json.ts';
import { lastSegment } from '../../../text/paths.ts';
import { type Answer, type ApiMethod, apiMethods, type Call } from '../api-method.ts';
import { invalid } from '../errors.ts';
import { fillIn, objectAt, setAt, textAt, valueAt } from '../fields.ts';
import { resourcesIn } from '../state.ts';
import { getPolicy, setPolicy } from './iam-policies.ts';
import { KINDS, type Kind } from './kinds.ts';
import { create, doneOperation, read, remove } from './store.ts';

const inCamelCase = (name: string): string => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

function idIn({ query, body }: Call, { idField }: Kind): string {
  const inQuery = [...query].find(([name]) => inCamelCase(name) === idField)?.[1];
  const id = inQuery ?? textAt(body, idField);
  if (id === '') throw invalid(`${idField} is required.`);
  return id;
}

/** Without a mask, an update sets the fields that it has. */
function applyUpdate(resource: JsonObject, { query, body }: Call): void {
  const paths = query.get('updateMask')?.split(',').map(inCamelCase) ?? Object.keys(body);
  for (const path of paths) setAt(resource, path, valueAt(body, path));
}

function methodsOf(kind: Kind): ApiMethod[] {
  const { api, collection, operations = [] } = kind;
  const nameOf = ({ param }: Call): string => `${param('collection')}/${param('id')}`;
  const resourceOf = (call: Call): JsonObject => read(call.cloud, nameOf(call));
  const answerTo = (method: 'create' | 'update' | 'delete', resource: JsonObject): JsonObject =>
    operations.includes(method) ? doneOperation(resource) : resource;
  const settled = (resource: JsonObject, name: string): JsonObject =>
    fillIn(resource, { name, ...kind.defaults(resource, name) });

  const insert: Answer = (call) => {
    const name = `${call.param('collection')}/${idIn(call, kind)}`;
    const given = kind.wrapper ? objectAt(call.body, kind.wrapper) : call.body;
    return answerTo('create', create(call.cloud, name, settled(given, name)));
  };
  const update: Answer = (call) => {
    const resource = resourceOf(call);
    applyUpdate(resource, call);
    return answerTo('update', settled(resource, nameOf(call)));
  };
  const destroy: Answer = (call) =>
    kind.isKeptWhenDeleted
      ? Object.assign(resourceOf(call), { deleted: true })
      : answerTo('delete', remove(call.cloud, nameOf(call)));
  const undelete: Answer = (call) => {
    const resource = resourceOf(call);
    delete resource.deleted;
    return resource;
  };
  const list: Answer = ({ cloud, param }) => ({
    [lastSegment(collection)]: resourcesIn(cloud, param('collection')).filter(({ deleted }) => !deleted),
  });
  const withResource =
    (answer: (call: Call, name: string) => JsonObject): Answer =>
    (call) => {
      // Throws 404 where there is no such resource.
      resourceOf(call);
      return answer(call, nameOf(call));
    };

  const all = `${api}/{collection=${collection}}`;
  const one = `${all}/{id}`;
  return apiMethods({
    [`GET ${all}`]: list,
    [`POST ${all}`]: insert,
    [`GET ${one}`]: resourceOf,
    [`(?:PATCH|PUT) ${one}`]: update,
    [`DELETE ${one}`]: destroy,
    ...(kind.isKeptWhenDeleted && { [`POST ${one}:undelete`]: undelete }),
    ...(kind.hasPolicy && {
      [`(?:GET|POST) ${one}:getIamPolicy`]: withResource(getPolicy),
      [`POST ${one}:setIamPolicy`]: withResource(setPolicy),
    }),
  });
}

export const COLLECTION_METHODS = KINDS.flatMap(methodsOf);
