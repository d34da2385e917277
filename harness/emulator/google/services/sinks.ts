// Where a cluster sends things: Pub/Sub topics for its notifications, BigQuery datasets for its usage.

import { apiMethods, type Call } from '../api-method.ts';
import { textAt } from '../fields.ts';
import { create, read, remove } from './store.ts';

const TOPIC = '/v1/{name=projects/*/topics/*}';
const DATASETS = '/bigquery/v2/projects/{project}/datasets';

const datasetName = ({ param }: Call, id = param('dataset')): string => `projects/${param('project')}/datasets/${id}`;

export const SINK_METHODS = apiMethods({
  [`PUT ${TOPIC}`]: ({ cloud, param, body }) => create(cloud, param('name'), { ...body, name: param('name') }),
  [`GET ${TOPIC}`]: ({ cloud, param }) => read(cloud, param('name')),
  [`DELETE ${TOPIC}`]: ({ cloud, param }) => remove(cloud, param('name')),

  [`POST ${DATASETS}`]: (call) => {
    const projectId = call.param('project');
    const datasetId = textAt(call.body, 'datasetReference.datasetId');
    const name = datasetName(call, datasetId);
    return create(call.cloud, name, {
      location: 'US',
      ...call.body,
      id: `${projectId}:${datasetId}`,
      datasetReference: { projectId, datasetId },
      selfLink: `https://bigquery.googleapis.com/bigquery/v2/${name}`,
    });
  },
  [`GET ${DATASETS}/{dataset}`]: (call) => read(call.cloud, datasetName(call)),
  [`DELETE ${DATASETS}/{dataset}`]: (call) => remove(call.cloud, datasetName(call)),
});
