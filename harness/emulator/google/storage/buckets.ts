// Cloud Storage buckets. A bucket's name is global, so only a create and a list name the project.
import type { JsonObject } from '../../../text/json.ts';
import { type Answer, apiMethods, type Call } from '../api-method.ts';
import { conflict, invalid } from '../errors.ts';
import { fillIn, textAt } from '../fields.ts';
import { now, projectNumber } from '../ids.ts';
import { rememberProject } from '../project-ids.ts';
import { BUCKET, BUCKETS, bucketOf, listOf, merged, nextRevision, noContent } from './common.ts';

const WEEK_IN_SECONDS = '604800';

function projectNumberOf({ cloud, query }: Call): string {
  const project = query.get('project');
  if (!project) throw invalid('Required parameter: project');
  rememberProject(cloud, project);
  return projectNumber(project);
}

function locationTypeOf(location: string): string {
  if (['US', 'EU', 'ASIA'].includes(location)) return 'multi-region';
  return location.includes('-') ? 'region' : 'dual-region';
}

/** The fields that no patch changes. */
function identityOf(bucket: JsonObject): JsonObject {
  const name = textAt(bucket, 'name');
  const location = textAt(bucket, 'location').toUpperCase() || 'US';
  return {
    kind: 'storage#bucket',
    id: name,
    name,
    selfLink: `https://www.googleapis.com${BUCKETS}/${name}`,
    projectNumber: textAt(bucket, 'projectNumber'),
    location,
    locationType: locationTypeOf(location),
    timeCreated: textAt(bucket, 'timeCreated'),
  };
}

const withDefaults = (bucket: JsonObject): JsonObject =>
  fillIn(bucket, {
    storageClass: 'STANDARD',
    'iamConfiguration.uniformBucketLevelAccess.enabled': false,
    'iamConfiguration.publicAccessPrevention': 'inherited',
    'softDeletePolicy.retentionDurationSeconds': WEEK_IN_SECONDS,
    'softDeletePolicy.effectiveTime': bucket.timeCreated,
    rpo: bucket.locationType === 'region' ? undefined : 'DEFAULT',
  });

const createBucket: Answer = (call) => {
  const { cloud, body } = call;
  const name = textAt(body, 'name');
  if (!/^[a-z0-9][-\w.]{1,220}[a-z0-9]$/.test(name) || /[A-Z]/.test(name)) {
    throw invalid(`Invalid bucket name: '${name}'`);
  }
  const identity = identityOf({ ...body, projectNumber: projectNumberOf(call), timeCreated: now() });
  if (cloud.buckets.has(name)) throw conflict(`The bucket name '${name}' is not available.`);
  const fields = withDefaults({ ...merged({}, body), ...identity, ...nextRevision({}) });
  cloud.buckets.set(name, { fields, objects: [], uploads: 0 });
  return fields;
};

const listBuckets: Answer = (call) => {
  const number = projectNumberOf(call);
  const prefix = call.query.get('prefix') ?? '';
  const buckets = [...call.cloud.buckets]
    .filter(([name, { fields }]) => name.startsWith(prefix) && fields.projectNumber === number)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { fields }]) => fields);
  return listOf('storage#buckets', buckets);
};

const patchBucket: Answer = (call) => {
  const bucket = bucketOf(call);
  const { fields } = bucket;
  bucket.fields = withDefaults({ ...merged(fields, call.body), ...identityOf(fields), ...nextRevision(fields) });
  return bucket.fields;
};

const deleteBucket: Answer = (call) => {
  if (bucketOf(call).objects.length > 0) throw conflict('The bucket you tried to delete is not empty.');
  call.cloud.buckets.delete(call.param('bucket'));
  return noContent();
};

/** The list is always empty. The provider asks for it before it deletes a bucket. */
const listCaches: Answer = (call) => {
  // Throws 404 where there is no such bucket.
  bucketOf(call);
  return listOf('storage#anywhereCaches', []);
};

export const BUCKET_METHODS = apiMethods({
  [`POST ${BUCKETS}`]: createBucket,
  [`GET ${BUCKETS}`]: listBuckets,
  [`GET ${BUCKET}`]: (call) => bucketOf(call).fields,
  [`PATCH ${BUCKET}`]: patchBucket,
  [`DELETE ${BUCKET}`]: deleteBucket,
  [`GET ${BUCKET}/anywhereCaches/?`]: listCaches,
});
