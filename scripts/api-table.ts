// A step of the build: derives dist/gke-api.json from the 54 MB @google-cloud/container, which users need not install.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { ApiField, ApiVersion, GkeApi } from '../harness/emulator/google/gke/api.ts';
import { ADDITIONS } from './api-additions.ts';

/** A namespace, message or enum, as protobufjs writes it. */
interface Proto {
  nested?: Record<string, Proto>;
  fields?: Record<string, { type: string; rule?: string; keyType?: string }>;
  oneofs?: Record<string, { oneof: string[] }>;
  values?: Record<string, number>;
}

/** Messages that are scalars in JSON. */
const WELL_KNOWN: Record<string, string> = {
  'google.protobuf.BoolValue': 'bool',
  'google.protobuf.Duration': 'duration',
  'google.protobuf.Timestamp': 'timestamp',
};
const IMPORTED = ['google.rpc.Status', 'google.rpc.Code', 'google.type.Date', 'google.type.TimeOfDay'];

const protoAt = (root: Proto | undefined, name: string): Proto | undefined =>
  name.split('.').reduce((at, part) => at?.nested?.[part], root);

function* typesIn(parent: Proto, prefix = ''): Generator<[string, Proto]> {
  for (const [name, proto] of Object.entries(parent.nested ?? {})) {
    yield [prefix + name, proto];
    yield* typesIn(proto, `${prefix}${name}.`);
  }
}

/** Protobuf looks for a type from the innermost scope outward. */
function qualify(type: string, scope: string, types: Map<string, Proto>): string {
  if (scope === '') return type;
  return types.has(`${scope}.${type}`) ? `${scope}.${type}` : qualify(type, scope.replace(/\.?\w+$/, ''), types);
}

function shapeOf({ rule, keyType }: { rule?: string; keyType?: string }): ApiField['shape'] {
  if (keyType) return 'map';
  return rule === 'repeated' ? 'list' : undefined;
}

function fieldsOf(message: string, types: Map<string, Proto>): [string, ApiField][] {
  const { fields = {}, oneofs = {} } = types.get(message) ?? {};
  return Object.entries(fields).map(([name, { type, rule, keyType }]) => {
    // protobufjs writes an `optional` field as a oneof group with one member.
    const [group, members] = Object.entries(oneofs).find(([, { oneof }]) => oneof.includes(name)) ?? [];
    const field: ApiField = {
      type: WELL_KNOWN[type] ?? qualify(type, message, types),
      shape: shapeOf({ rule, keyType }),
      hasPresence: group || WELL_KNOWN[type] ? true : undefined,
      oneof: members && members.oneof.length > 1 ? group : undefined,
    };
    return [name, field];
  });
}

function derive(root: Proto, version: ApiVersion): GkeApi {
  const types = new Map(typesIn(protoAt(root, `google.container.${version}`) ?? {}));
  for (const name of IMPORTED) types.set(name, protoAt(root, name) ?? {});
  const api: GkeApi = { messages: {}, enums: {} };
  for (const [name, { fields, values }] of types) {
    if (fields) api.messages[name] = Object.fromEntries(fieldsOf(name, types));
    if (values) api.enums[name] = values;
  }
  const { messages, enumValues } = ADDITIONS[version];
  for (const [name, fields] of Object.entries(messages)) api.messages[name] = { ...fields, ...api.messages[name] };
  for (const [name, added] of Object.entries(enumValues)) {
    // Discovery documents give no numbers, and only zero has a meaning in JSON.
    api.enums[name] = { ...api.enums[name], ...Object.fromEntries(added.map((value) => [value, -1])) };
  }
  return api;
}

/** Copies a field from beta, with the types that it needs. */
function promote(ga: GkeApi, beta: GkeApi, message: string, name: string): void {
  const field = beta.messages[message]?.[name];
  if (!field) throw new Error(`v1beta1 has no ${message}.${name} to promote`);
  ga.messages[message] = { ...ga.messages[message], [name]: field };
  const values = beta.enums[field.type];
  if (values) ga.enums[field.type] ??= values;
  if (ga.messages[field.type]) return;
  for (const inner of Object.keys(beta.messages[field.type] ?? {})) promote(ga, beta, field.type, inner);
}

const protos = createRequire(import.meta.url).resolve('@google-cloud/container/build/protos/protos.json');
const nearby = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const output = nearby('../dist/gke-api.json');
const changedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

const inputs = [protos, nearby('api-table.ts'), nearby('api-additions.ts')];
const isOutOfDate = inputs.some((file) => changedAt(file) > changedAt(output));

if (isOutOfDate) {
  const root = JSON.parse(readFileSync(protos, 'utf8')) as Proto;
  const v1 = derive(root, 'v1');
  const v1beta1 = derive(root, 'v1beta1');
  for (const path of ADDITIONS.v1.promoted) promote(v1, v1beta1, ...(path.split('.') as [string, string]));
  writeFileSync(output, JSON.stringify({ v1, v1beta1 }));
}
