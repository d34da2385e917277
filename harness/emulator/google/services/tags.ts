// Resource Manager's tag keys and values, which a cluster attaches to its nodes.
import { lastSegment } from '../../../text/paths.ts';
import { apiMethods } from '../api-method.ts';
import { denied } from '../errors.ts';
import { textAt } from '../fields.ts';
import { digitsOf, now, projectNumber } from '../ids.ts';
import { projectIdOf, rememberProject } from '../project-ids.ts';
import { create, doneOperation, read, remove } from './store.ts';

const TAG = '/v3/{name=tagKeys/*|tagValues/*}';

export const TAG_METHODS = apiMethods({
  'POST /v3/{collection=tagKeys|tagValues}/?': ({ cloud, param, body }) => {
    const given = textAt(body, 'parent');
    if (given.startsWith('projects/')) rememberProject(cloud, lastSegment(given));
    const namespace = given.startsWith('tagKeys/')
      ? read(cloud, given).namespacedName
      : projectIdOf(cloud, lastSegment(given));
    const namespacedName = `${namespace}/${textAt(body, 'shortName')}`;
    const name = `${param('collection')}/${digitsOf(namespacedName, 15)}`;
    const parent = given.startsWith('projects/') ? `projects/${projectNumber(lastSegment(given))}` : given;
    return doneOperation(create(cloud, name, { ...body, name, parent, namespacedName, createTime: now() }));
  },
  'GET /v3/{collection=tagKeys|tagValues}/namespaced': ({ cloud, param, query }) => {
    const tag = cloud.resources.get(`${param('collection')}/${digitsOf(query.get('name'), 15)}`);
    // The provider's own helpers wait for this status before they make a tag.
    if (!tag) throw denied(`Permission denied on resource '${query.get('name')}' (or it may not exist).`);
    return tag;
  },
  [`GET ${TAG}`]: ({ cloud, param }) => read(cloud, param('name')),
  [`DELETE ${TAG}`]: ({ cloud, param }) => doneOperation(remove(cloud, param('name'))),
});
