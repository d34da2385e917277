// Reads a Kubernetes object in protobuf as JSON, so that it can be matched, scrubbed and reviewed.
// Protobuf numbers its fields. Those that name an object or may hold a secret get their names here; the rest keep their numbers.
import { isUtf8 } from 'node:buffer';
import { isJsonObject, type Json, type JsonObject, stringAt } from '../../text/json.ts';
import { fieldsOf, type ProtobufField } from '../../text/protobuf.ts';

export const PROTOBUF_TYPE = 'application/vnd.kubernetes.protobuf';
const MAGIC = 'k8s\0';
const MAX_DEPTH = 50;

/** `text` is a string, and `bytes` is shown in base64. Without a type, a field is read by its looks. */
type FieldType = Shape | 'text' | 'bytes';
interface Field {
  name: string;
  type?: FieldType;
  many?: 'list' | 'map';
}
type Shape = Record<number, Field>;

const one = (name: string, type: FieldType = 'text'): Field => ({ name, type });
const list = (name: string, type: FieldType = 'text'): Field => ({ name, type, many: 'list' });
const map = (name: string, type: FieldType = 'text'): Field => ({ name, type, many: 'map' });

const METADATA = one('metadata', {
  1: one('name'),
  2: one('generateName'),
  3: one('namespace'),
  4: one('selfLink'),
  5: one('uid'),
  6: one('resourceVersion'),
  7: one('generation'),
  8: one('creationTimestamp', {}),
  11: map('labels'),
  12: map('annotations'),
  14: list('finalizers'),
});
const CONTAINER: Shape = {
  1: one('name'),
  2: one('image'),
  3: list('command'),
  4: list('args'),
  7: list('env', { 1: one('name'), 2: one('value'), 3: one('valueFrom', {}) }),
};
const withSpec = (spec: Shape): Shape => ({ 1: METADATA, 2: one('spec', spec), 3: one('status', {}) });
const POD = withSpec({
  1: list('volumes', {}),
  2: list('containers', CONTAINER),
  7: map('nodeSelector'),
  8: one('serviceAccountName'),
  20: list('initContainers', CONTAINER),
});
const REPLICATED = withSpec({ 1: one('replicas'), 3: one('template', POD) });
const JOB = withSpec({ 6: one('template', POD) });

/** From `generated.proto` in k8s.io/api. */
const KINDS: Record<string, Shape> = {
  ConfigMap: { 1: METADATA, 2: map('data'), 3: map('binaryData', 'bytes'), 4: one('immutable') },
  Secret: { 1: METADATA, 2: map('data', 'bytes'), 3: one('type'), 4: map('stringData'), 5: one('immutable') },
  Namespace: withSpec({}),
  Pod: POD,
  Deployment: REPLICATED,
  ReplicaSet: REPLICATED,
  ReplicationController: REPLICATED,
  StatefulSet: REPLICATED,
  DaemonSet: withSpec({ 2: one('template', POD) }),
  Job: JOB,
  CronJob: withSpec({ 1: one('schedule'), 5: one('jobTemplate', JOB) }),
  DeleteOptions: { 1: one('gracePeriodSeconds'), 4: one('propagationPolicy'), 5: list('dryRun') },
};

/** A message whose only field is a long string looks like text, but for the line feed that is its tag. */
const looksLikeText = (bytes: Buffer): boolean => isUtf8(bytes) && !/^\n|[^\P{Cc}\t\n\r]/u.test(bytes.toString());

function readByLooks(bytes: Buffer, depth: number): Json {
  if (looksLikeText(bytes)) return bytes.toString();
  try {
    return readMessage(bytes, {}, depth);
  } catch {
    return bytes.toString(isUtf8(bytes) ? 'utf8' : 'base64');
  }
}

function readValue({ payload, integer }: ProtobufField, type: FieldType | undefined, depth: number): Json {
  if (integer !== undefined) return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
  if (type === undefined) return readByLooks(payload, depth);
  if (typeof type === 'object') return readMessage(payload, type, depth);
  return payload.toString(type === 'text' ? 'utf8' : 'base64');
}

function readField(occurrences: readonly ProtobufField[], { type, many }: Field, depth: number): Json {
  if (many === 'map') {
    const entries = occurrences.map(({ payload }) =>
      readMessage(payload, { 1: one('key'), 2: one('value', type) }, depth),
    );
    return Object.fromEntries(entries.map(({ key = '', value = '' }) => [key, value]));
  }
  const values = occurrences.map((field) => readValue(field, type, depth));
  return many === 'list' || values.length > 1 ? values : (values[0] ?? null);
}

function readMessage(bytes: Buffer, shape: Shape, depth: number): JsonObject {
  if (depth > MAX_DEPTH) throw new RangeError('nested too deeply');
  const byNumber = new Map<number, ProtobufField[]>();
  for (const field of fieldsOf(bytes)) {
    const occurrences = byNumber.get(field.number) ?? [];
    occurrences.push(field);
    byNumber.set(field.number, occurrences);
  }
  const message: JsonObject = {};
  for (const [number, occurrences] of byNumber) {
    const field = shape[number] ?? { name: `field${number}` };
    const value = readField(occurrences, field, depth + 1);
    // Kubernetes writes every string, set or not.
    if (value !== '' || field.type !== 'text') message[field.name] = value;
  }
  return message;
}

/** Undefined where the body is no such object. */
export function readObject(body: Buffer): JsonObject | undefined {
  if (body.toString('latin1', 0, MAGIC.length) !== MAGIC) return undefined;
  try {
    const envelope = { 1: one('type', { 1: one('apiVersion'), 2: one('kind') }), 2: one('object', 'bytes') };
    const { type, object } = readMessage(body.subarray(MAGIC.length), envelope, 0);
    const shape = KINDS[stringAt(type, 'kind') ?? ''] ?? { 1: METADATA };
    return { ...(isJsonObject(type) && type), ...readMessage(Buffer.from(String(object), 'base64'), shape, 0) };
  } catch {
    return undefined;
  }
}
