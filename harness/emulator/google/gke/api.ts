// Google's definition of the GKE API, read from the table that the build derives (scripts/api-table.ts).
import { readFileSync } from 'node:fs';

const API_VERSIONS = ['v1', 'v1beta1'] as const;
export type ApiVersion = (typeof API_VERSIONS)[number];

export interface ApiField {
  /** A key of `messages` or `enums`, a protobuf scalar such as `int64`, or `duration` or `timestamp`. */
  type: string;
  /** Maps have string keys. */
  shape?: 'list' | 'map';
  /** Its zero value differs from its absence, and so is written out. */
  hasPresence?: true;
  /** At most one field of this group may be set. */
  oneof?: string;
}

/** Fields by their JSON names. */
export type ApiMessage = Record<string, ApiField>;

export interface GkeApi {
  /** By name within the version, such as `NodePool.UpgradeSettings`. */
  messages: Record<string, ApiMessage>;
  /** The numbers of each enum's values. */
  enums: Record<string, Record<string, number>>;
}

let table: Record<ApiVersion, GkeApi> | undefined;

export function gkeApi(version: ApiVersion): GkeApi {
  // Through the package's root, so that scripts that run from harness/ find it too.
  const file = new URL('../../../../dist/gke-api.json', import.meta.url);
  table ??= JSON.parse(readFileSync(file, 'utf8')) as Record<ApiVersion, GkeApi>;
  return table[version];
}

export function fieldOf(api: GkeApi, message: string, name: string): ApiField | undefined {
  const fields = api.messages[message];
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}
