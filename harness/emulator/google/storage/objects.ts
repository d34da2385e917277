// Cloud Storage objects and their versions.
import { unescape as decode } from 'node:querystring';
import type { JsonObject } from '../../../text/json.ts';
import { type Answer, apiMethods, type Call, RawAnswer } from '../api-method.ts';
import { invalid, notFound } from '../errors.ts';
import { fillIn, textAt, valueAt } from '../fields.ts';
import { digitsOf, now } from '../ids.ts';
import type { Bucket, StoredObject } from '../state.ts';
import { crc32cOf, md5Of } from './checksums.ts';
import { BUCKET, BUCKETS, bucketOf, listOf, merged, nextRevision, noContent } from './common.ts';
import { readUpload } from './uploads.ts';

const OBJECT = `${BUCKET}/o/{object=[^/]+}`;

const nameOf = ({ fields }: StoredObject): string => textAt(fields, 'name');
const isLive = ({ fields }: StoredObject): boolean => fields.timeDeleted === undefined;

const liveVersion = (bucket: Bucket, name: string): StoredObject | undefined =>
  bucket.objects.find((object) => nameOf(object) === name && isLive(object));

/** The version that the call's `generation` names, or else the live one. */
function objectOf(call: Call): StoredObject {
  const bucket = bucketOf(call);
  const name = decode(call.param('object'));
  const generation = call.query.get('generation');
  const found = generation
    ? bucket.objects.find((object) => nameOf(object) === name && object.fields.generation === generation)
    : liveVersion(bucket, name);
  if (!found) throw notFound(`No such object: ${call.param('bucket')}/${name}`);
  return found;
}

function erase(bucket: Bucket, object: StoredObject): void {
  bucket.objects = bucket.objects.filter((other) => other !== object);
}

/** A bucket with versioning keeps an object that was replaced or deleted. */
function retire(bucket: Bucket, object: StoredObject): void {
  if (valueAt(bucket.fields, 'versioning.enabled')) object.fields.timeDeleted = now();
  else erase(bucket, object);
}

/** The fields that no update changes. */
function identityOf(bucket: Bucket, { fields, content }: StoredObject): JsonObject {
  const bucketName = textAt(bucket.fields, 'name');
  const name = textAt(fields, 'name');
  const generation = textAt(fields, 'generation');
  const path = `${BUCKETS}/${bucketName}/o/${encodeURIComponent(name)}`;
  return {
    kind: 'storage#object',
    id: `${bucketName}/${name}/${generation}`,
    bucket: bucketName,
    name,
    generation,
    selfLink: `https://www.googleapis.com${path}`,
    mediaLink: `https://storage.googleapis.com/download${path}?generation=${generation}&alt=media`,
    size: String(content.length),
    md5Hash: md5Of(content),
    crc32c: crc32cOf(content),
    timeCreated: textAt(fields, 'timeCreated'),
  };
}

const upload: Answer = (call) => {
  const bucket = bucketOf(call);
  const { fields: sent, content } = readUpload(call);
  const name = call.query.get('name') || textAt(sent, 'name');
  if (!name) throw invalid('Required parameter: name');
  const earlier = liveVersion(bucket, name);
  if (earlier) retire(bucket, earlier);
  // A generation has 16 digits and grows. It follows from the name, so that two recordings of a test agree.
  bucket.uploads += 1;
  const generation = digitsOf(name, 10) + String(bucket.uploads).padStart(6, '0');
  const identity = identityOf(bucket, { fields: { name, generation, timeCreated: now() }, content });
  const fields = fillIn(
    { ...merged({}, sent), ...identity, ...nextRevision({}) },
    { contentType: 'application/octet-stream', storageClass: bucket.fields.storageClass },
  );
  bucket.objects.push({ fields, content });
  return fields;
};

const getObject: Answer = (call) => {
  const { fields, content } = objectOf(call);
  if (call.query.get('alt') !== 'media') return fields;
  const contentType = textAt(fields, 'contentType') || 'application/octet-stream';
  return new RawAnswer({ status: 200, headers: { 'content-type': contentType }, body: content });
};

const listObjects: Answer = (call) => {
  const prefix = call.query.get('prefix') ?? '';
  const allVersions = call.query.get('versions') === 'true';
  const objects = bucketOf(call)
    .objects.filter((object) => nameOf(object).startsWith(prefix) && (allVersions || isLive(object)))
    .sort((a, b) => Buffer.compare(Buffer.from(nameOf(a)), Buffer.from(nameOf(b))))
    .map(({ fields }) => fields);
  return listOf('storage#objects', objects);
};

const updateObject: Answer = (call) => {
  const object = objectOf(call);
  const kept = call.request.method === 'PATCH' ? object.fields : {};
  const serverFields = { ...identityOf(bucketOf(call), object), ...nextRevision(object.fields) };
  const { storageClass, timeDeleted } = object.fields;
  object.fields = fillIn({ ...merged(kept, call.body), ...serverFields }, { storageClass, timeDeleted });
  return object.fields;
};

const deleteObject: Answer = (call) => {
  const remove = call.query.has('generation') ? erase : retire;
  remove(bucketOf(call), objectOf(call));
  return noContent();
};

export const OBJECT_METHODS = apiMethods({
  [`POST /upload${BUCKET}/o`]: upload,
  [`GET ${BUCKET}/o`]: listObjects,
  [`GET (?:/download)?${OBJECT}`]: getObject,
  [`(?:PUT|PATCH) ${OBJECT}`]: updateObject,
  [`DELETE ${OBJECT}`]: deleteObject,
});
