// Everything that one emulated Google Cloud remembers.
import type { JsonObject } from '../../text/json.ts';
import type { EmulatorOptions } from '../options.ts';

export interface NodePool {
  name: string;
  /** The NodePool message, without what is derived on each read. */
  fields: JsonObject;
  /** The number of nodes in each of the pool's zones. */
  size: number;
}

export interface Cluster {
  project: string;
  location: string;
  name: string;
  /** The Cluster message, without what is derived on each read. */
  fields: JsonObject;
  pools: NodePool[];
  /** How many writes the cluster has had since its creation. */
  revision: number;
  /** Gives its control plane addresses that no other cluster has. */
  slot: number;
  /** The address ranges that the create request gave in full, and that the cluster holds in its network. */
  claimedRanges?: string[];
  /** Why the cluster's creation fails. Once that operation has ended, the cluster is in ERROR. */
  failure?: string;
}

export interface GkeOperation {
  name: string;
  type: string;
  cluster: Cluster;
  pool?: string;
  startTime: string;
  endTime?: string;
  polls: number;
  /** How often its cluster was read, or a write was refused, while the operation ran. */
  indirectPolls: number;
  polledAt: number;
}

export interface StoredObject {
  fields: JsonObject;
  content: Buffer;
}

export interface Bucket {
  fields: JsonObject;
  /** Every version that is kept, oldest first. One that is no longer live has a `timeDeleted`. */
  objects: StoredObject[];
  uploads: number;
}

export interface GoogleCloud {
  options: Required<Omit<EmulatorOptions, 'rough' | 'startApiServer'>>;
  /** By `projects/…/zones/…/clusters/…`. */
  clusters: Map<string, Cluster>;
  gkeOperations: Map<string, GkeOperation>;
  buckets: Map<string, Bucket>;
  /** The id of each project that a request has named, by its number. */
  projectIds: Map<string, string>;
  /** The resources of every other service, by relative name. */
  resources: Map<string, JsonObject>;
}

export const emptyCloud = (options: EmulatorOptions): GoogleCloud => ({
  options: {
    operationPolls: options.operationPolls ?? 1,
    allowlisted: options.allowlisted ?? true,
    gpuQuota: options.gpuQuota ?? true,
  },
  clusters: new Map(),
  gkeOperations: new Map(),
  buckets: new Map(),
  projectIds: new Map(),
  resources: new Map(),
});

/** The resources directly in a collection, where `*` stands for any one segment, in the order of their names. */
export function resourcesIn(cloud: GoogleCloud, collection: string): JsonObject[] {
  const wanted = `${collection}/*`.split('/');
  const matches = (parts: string[]): boolean =>
    parts.length === wanted.length && wanted.every((part, index) => part === '*' || part === parts[index]);
  return [...cloud.resources]
    .filter(([name]) => matches(name.split('/')))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, resource]) => resource);
}
