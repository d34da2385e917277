// The part of the Compute API that clusters need, v1 and beta alike.
import type { JsonObject } from '../../../text/json.ts';
import { lastSegment } from '../../../text/paths.ts';
import { type Answer, apiMethods, type Call } from '../api-method.ts';
import { objectsAt, textAt } from '../fields.ts';
import { digitsOf } from '../ids.ts';
import { LISTED_REGIONS, regionOf, zonesOf } from '../locations.ts';
import { resourcesIn } from '../state.ts';
import { instanceGroupManagers } from './instance-groups.ts';
import { KINDS } from './kinds.ts';
import { computeLink, missing } from './links.ts';
import { get, insert, list, patch, remove } from './resources.ts';

const PROJECT = '/compute/(?:v1|beta)/projects/{project}';

const listOf = (items: JsonObject[]): JsonObject => (items.length > 0 ? { items } : {});

function zones({ param, query }: Call): JsonObject[] {
  // The provider picks a region's zones itself, unless it is old enough to send a filter.
  const [, filtered] = /regions\/([-\w]+)/.exec(query.get('filter') ?? '') ?? [];
  return (filtered ? [filtered] : LISTED_REGIONS).flatMap(zonesOf).map((name) => ({
    kind: 'compute#zone',
    id: digitsOf(name, 4),
    name,
    status: 'UP',
    region: computeLink(`projects/${param('project')}/regions/${regionOf(name)}`),
    selfLink: computeLink(`projects/${param('project')}/zones/${name}`),
  }));
}

function named(resources: JsonObject[], name: string): JsonObject {
  const resource = resources.find((candidate) => candidate.name === name);
  if (!resource) throw missing(name);
  return resource;
}

const managers = ({ cloud, param }: Call): JsonObject[] =>
  instanceGroupManagers(cloud, `projects/${param('project')}/zones/${param('zone')}`);

const listInAllRegions: Answer = ({ cloud, param }) => {
  const collection = param('collection');
  const items: Record<string, JsonObject> = {};
  for (const resource of resourcesIn(cloud, `projects/${param('project')}/regions/*/${collection}`)) {
    const scope = `regions/${lastSegment(textAt(resource, 'region'))}`;
    items[scope] = { [collection]: [...objectsAt(items[scope], collection), resource] };
  }
  return { items };
};

/** The provider asks Compute for the id of a bucket's project, of which it has only the number. */
const getProject: Answer = ({ param }) => ({
  kind: 'compute#project',
  name: param('project'),
  selfLink: computeLink(`projects/${param('project')}`),
});

/** The list is always empty, since only reservations of dense accelerator capacity have blocks. */
const listReservationBlocks: Answer = (call) => {
  // Throws 404 where there is no such reservation.
  get(call);
  return listOf([]);
};

export const COMPUTE_METHODS = [
  ...apiMethods({
    [`GET ${PROJECT}`]: getProject,
    [`GET ${PROJECT}/zones`]: (call) => listOf(zones(call)),
    [`GET ${PROJECT}/zones/{name}`]: (call) => named(zones(call), call.param('name')),
    [`GET ${PROJECT}/zones/{zone}/instanceGroupManagers`]: (call) => listOf(managers(call)),
    [`GET ${PROJECT}/zones/{zone}/instanceGroupManagers/{name}`]: (call) => named(managers(call), call.param('name')),
    [`GET ${PROJECT}/{scope=global|regions/*|zones/*}/{collection=operations}/{name}`]: get,
    [`GET ${PROJECT}/{scope=zones/*}/{collection=reservations}/{name}/reservationBlocks`]: listReservationBlocks,
    [`GET ${PROJECT}/aggregated/{collection=subnetworks|routers}`]: listInAllRegions,
    [`POST ${PROJECT}/{scope=regions/*}/{collection=subnetworks}/{name}/setPrivateIpGoogleAccess`]: patch,
    [`POST ${PROJECT}/{scope=global|regions/*}/{collection=addresses}/{name}/setLabels`]: patch,
  }),
  ...Object.entries(KINDS).flatMap(([name, { scope }]) => {
    const collection = `${PROJECT}/{scope=${scope}}/{collection=${name}}`;
    return apiMethods({
      [`GET ${collection}`]: (call) => listOf(list(call)),
      [`POST ${collection}`]: insert,
      [`GET ${collection}/{name}`]: get,
      [`PATCH ${collection}/{name}`]: patch,
      [`DELETE ${collection}/{name}`]: remove,
    });
  }),
];
