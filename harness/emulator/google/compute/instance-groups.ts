// The instance group managers behind node pools, from which the provider learns a pool's size.
import type { JsonObject } from '../../../text/json.ts';
import { lastSegment } from '../../../text/paths.ts';
import { textAt } from '../fields.ts';
import { instanceGroupsOf } from '../gke/names.ts';
import { digitsOf } from '../ids.ts';
import type { GoogleCloud } from '../state.ts';
import { computeLink } from './links.ts';

/** `zone` is `projects/…/zones/…`. */
export function instanceGroupManagers(cloud: GoogleCloud, zone: string): JsonObject[] {
  const groups = [...cloud.clusters.values()].flatMap((cluster) =>
    cluster.pools.flatMap((pool) => instanceGroupsOf(cluster, pool).map((name) => ({ cluster, pool, name }))),
  );
  return groups
    .filter(({ name }) => name.startsWith(`${zone}/`))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ cluster, pool, name }) => ({
      kind: 'compute#instanceGroupManager',
      id: digitsOf(name, 19),
      creationTimestamp: textAt(cluster.fields, 'createTime'),
      name: lastSegment(name),
      baseInstanceName: lastSegment(name).replace(/-grp$/, ''),
      zone: computeLink(zone),
      instanceGroup: computeLink(name.replace('/instanceGroupManagers/', '/instanceGroups/')),
      targetSize: pool.size,
      status: { isStable: true },
      selfLink: computeLink(name),
    }));
}
