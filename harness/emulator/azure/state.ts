// What an emulated subscription holds, and finding things in it.
import type { JsonObject } from '../../text/json.ts';
import { ArmError, type Call } from './arm.ts';

/** A map that ignores the letter case of its keys, as Azure does with names. */
export class ByName<T> extends Map<string, T> {
  override get(name: string): T | undefined {
    return super.get(name.toLowerCase());
  }

  override set(name: string, value: T): this {
    return super.set(name.toLowerCase(), value);
  }

  override delete(name: string): boolean {
    return super.delete(name.toLowerCase());
  }
}

export interface Resource {
  id: string;
  name: string;
  location: string;
  provisioningState: 'Creating' | 'Updating' | 'Deleting' | 'Succeeded';
}

export interface Pool extends Resource {
  properties: JsonObject;
}

export interface Cluster extends Resource {
  createdTime: string;
  /** The fields beside `properties`: `identity`, `sku` and `tags`. */
  envelope: JsonObject;
  /** The cluster's `properties`, without `agentPoolProfiles`, which `pools` holds. */
  properties: JsonObject;
  pools: ByName<Pool>;
  maintenance: ByName<JsonObject>;
  kubeconfigs: Map<string, string>;
}

export interface Group extends Resource {
  createdTime: string;
  settings: { tags?: Record<string, string>; managedBy?: string };
  clusters: ByName<Cluster>;
}

export interface Subscription {
  id: string;
  groups: ByName<Group>;
}

export function findGroup({ subscription, names }: Call): Group {
  const group = subscription.groups.get(names.group);
  if (group) return group;
  throw new ArmError(404, 'ResourceGroupNotFound', `Resource group '${names.group}' could not be found.`);
}

export function findCluster(call: Call): Cluster {
  const cluster = findGroup(call).clusters.get(call.names.cluster);
  if (cluster) return cluster;
  throw new ArmError(
    404,
    'ResourceNotFound',
    `The Resource 'Microsoft.ContainerService/managedClusters/${call.names.cluster}' under resource group '${call.names.group}' was not found.`,
  );
}

/** The clusters of the group that the path names, or else of the whole subscription. */
export function clustersInScope(call: Call): Cluster[] {
  const groups = call.names.group ? [findGroup(call)] : [...call.subscription.groups.values()];
  return groups.flatMap((group) => [...group.clusters.values()]);
}
