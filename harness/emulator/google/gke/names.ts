// The names and links of clusters, node pools and their instance groups.

import { invalid } from '../errors.ts';
import { textsAt } from '../fields.ts';
import { hexOf } from '../ids.ts';
import { isZone } from '../locations.ts';
import type { Cluster, NodePool } from '../state.ts';
import type { ApiVersion } from './api.ts';

export type ClusterAddress = Pick<Cluster, 'project' | 'location' | 'name'>;

/** GKE writes `zones` for a zone, whichever word the request used. */
export const locationName = (project: string, location: string): string =>
  `projects/${project}/${isZone(location) ? 'zones' : 'locations'}/${location}`;

export const clusterName = ({ project, location, name }: ClusterAddress): string =>
  `${locationName(project, location)}/clusters/${name}`;

export const gkeLink = (version: ApiVersion, name: string): string =>
  `https://container.googleapis.com/${version}/${name}`;

/** An instance group's name has this much room for the names of its cluster and its pool, which are cut to fit. */
const ROOM_FOR_NAMES = 32;

/** The relative name of the pool's instance group manager in each of its zones. */
export function instanceGroupsOf(cluster: Cluster, pool: NodePool): string[] {
  const poolPart = pool.name.slice(0, Math.max(ROOM_FOR_NAMES / 2, ROOM_FOR_NAMES - cluster.name.length));
  const base = `gke-${cluster.name.slice(0, ROOM_FOR_NAMES - poolPart.length)}-${poolPart}`;
  return textsAt(pool.fields, 'locations').map((zone) => {
    const suffix = hexOf([clusterName(cluster), pool.name, zone], 8);
    return `projects/${cluster.project}/zones/${zone}/instanceGroupManagers/${base}-${suffix}-grp`;
  });
}

export function checkName(field: string, name: string): void {
  if (/^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$/.test(name)) return;
  throw invalid(
    `Invalid value for field "${field}": "${name}". Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?)' ` +
      "(only lowercase alphanumerics and '-' allowed, must start with a letter and end with an alphanumeric, and must be no longer than 40 characters).",
  );
}
