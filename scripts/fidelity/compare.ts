// Compares a server's answer with GKE's, field by field.
import { isJsonObject, type Json, type JsonObject } from '../../harness/text/json.ts';

export interface FieldResult {
  /** Such as `nodePools[0].config.diskType`. */
  path: string;
  /** As JSON. Undefined where that side lacks the field. */
  recorded?: string;
  answered?: string;
  /** `present`: both sides have a field whose value GKE generates, and the two values are not the same. */
  outcome: 'equal' | 'present' | 'different';
}

/** The fields whose values GKE generates for each cluster or release, so that no other server could know them. */
const GENERATED_FIELDS = new Set(
  Object.values({
    identifiers: ['id', 'etag', 'labelFingerprint', 'resourceVersion', 'clusterCaCertificate'],
    times: ['createTime', 'tpmBootstrapCertExpireTime', 'nonTpmBootstrapCertExpireTime'],
    addresses: ['endpoint', 'privateEndpoint', 'publicEndpoint'],
    podRanges: ['clusterIpv4Cidr', 'clusterIpv4CidrBlock', 'podIpv4CidrBlock'],
    namesWithRandomParts: ['clusterSecondaryRangeName', 'podRange', 'instanceGroupUrls'],
    releases: ['initialClusterVersion', 'currentMasterVersion', 'currentNodeVersion', 'version', 'image'],
  }).flat(),
);

const isGenerated = (path: string): boolean => GENERATED_FIELDS.has(path.slice(path.lastIndexOf('.') + 1));

/** A field is a scalar, an empty object, or a list of scalars in any order. */
function fieldsOf(value: Json, path: string): [path: string, json: string][] {
  if (isJsonObject(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, child]) => fieldsOf(child, path === '' ? key : `${path}.${key}`));
  }
  if (Array.isArray(value) && value.some(isJsonObject)) {
    return value.flatMap((item, index) => fieldsOf(item, `${path}[${index}]`));
  }
  const isWholeAnswer = path === '';
  if (isWholeAnswer) return [];
  return [[path, JSON.stringify(Array.isArray(value) ? value.toSorted() : value)]];
}

function outcomeOf(path: string, recorded?: string, answered?: string): FieldResult['outcome'] {
  if (recorded === answered) return 'equal';
  const bothHaveIt = recorded !== undefined && answered !== undefined;
  return bothHaveIt && isGenerated(path) ? 'present' : 'different';
}

/** One result for each field that either side has, so a server loses by adding fields as it does by omitting them. */
export function compareBodies(recordedBody: JsonObject, answeredBody: JsonObject): FieldResult[] {
  const recordedFields = new Map(fieldsOf(recordedBody, ''));
  const answeredFields = new Map(fieldsOf(answeredBody, ''));
  const paths = new Set([...recordedFields.keys(), ...answeredFields.keys()]);
  return [...paths].map((path) => {
    const recorded = recordedFields.get(path);
    const answered = answeredFields.get(path);
    return { path, recorded, answered, outcome: outcomeOf(path, recorded, answered) };
  });
}
