// Creates, reads, changes and deletes the Compute resources of kinds.ts. Their operations are done when first seen.
import type { JsonObject } from '../../../text/json.ts';
import { lastSegment } from '../../../text/paths.ts';
import type { Call } from '../api-method.ts';
import { alreadyExists, inUse, invalid } from '../errors.ts';
import { fillIn, relativeName, textAt } from '../fields.ts';
import { clusterName } from '../gke/names.ts';
import { digitsOf, now, uuidOf } from '../ids.ts';
import { LISTED_REGIONS } from '../locations.ts';
import { type GoogleCloud, resourcesIn } from '../state.ts';
import { KINDS } from './kinds.ts';
import { computeLink, missing } from './links.ts';

/** The scope of a call: `projects/…/global`, `projects/…/regions/…` or `projects/…/zones/…`. */
const scopeOf = ({ param }: Call): string => `projects/${param('project')}/${param('scope')}`;
const collectionOf = (call: Call): string => `${scopeOf(call)}/${call.param('collection')}`;
const nameOf = (call: Call): string => `${collectionOf(call)}/${call.param('name')}`;

function scopeLink(scope: string): JsonObject {
  const [, kind] = /\/(region|zone)s\//.exec(scope) ?? [];
  return kind ? { [kind]: computeLink(scope) } : {};
}

/** The resource with the fields that the server adds: kind, id, links and defaults. */
function withServerFields(name: string, fields: JsonObject, query = new URLSearchParams()): JsonObject {
  const [, scope = '', collection = ''] = /^(.*)\/(.*)\/.*$/.exec(name) ?? [];
  const int64s = (KINDS[collection]?.int64s ?? []).filter((field) => field in fields);
  const resource = {
    // A null clears its field.
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
    ...Object.fromEntries(int64s.map((field) => [field, String(fields[field])])),
    ...scopeLink(scope),
    kind: `compute#${collection.replace(/ies$/, 'y').replace(/(?<=ss)es$|s$/, '')}`,
    id: digitsOf(name, 19),
    name: lastSegment(name),
    selfLink: computeLink(name),
  };
  return fillIn(resource, { creationTimestamp: now(), ...KINDS[collection]?.defaults(resource, query) });
}

/** Automatic subnetworks are /20 blocks: 10.128.0.0 in us-central1, and every other block from 10.132.0.0 elsewhere. */
function automaticRangeIn(region: string): string {
  const secondOctet = region === 'us-central1' ? 128 : 132 + 2 * LISTED_REGIONS.indexOf(region);
  return `10.${secondOctet}.0.0/20`;
}

/** The default network of every project, and the subnetwork that an automatic network has in every region. */
function automaticResource(cloud: GoogleCloud, name: string): JsonObject | undefined {
  const creationTimestamp = '2020-01-01T00:00:00.000Z';
  if (name.endsWith('/global/networks/default')) {
    return withServerFields(name, { autoCreateSubnetworks: true, creationTimestamp });
  }
  const [, project, region = '', id] = /^(.*)\/regions\/(.*)\/subnetworks\/(.*)$/.exec(name) ?? [];
  const network = id === undefined ? undefined : find(cloud, `${project}/global/networks/${id}`);
  if (!network?.autoCreateSubnetworks) return undefined;
  const ipCidrRange = automaticRangeIn(region);
  return withServerFields(name, { network: textAt(network, 'selfLink'), ipCidrRange, creationTimestamp });
}

const find = (cloud: GoogleCloud, name: string): JsonObject | undefined =>
  cloud.resources.get(name) ?? automaticResource(cloud, name);

function existing(cloud: GoogleCloud, name: string): JsonObject {
  const resource = find(cloud, name);
  if (!resource) throw missing(name);
  return resource;
}

function doneOperation(call: Call, operationType: string, target: string): JsonObject {
  const scope = scopeOf(call);
  const name = `operation-${uuidOf([operationType, target])}`;
  const operation = {
    ...scopeLink(scope),
    kind: 'compute#operation',
    name,
    operationType,
    targetLink: computeLink(target),
    targetId: digitsOf(target, 19),
    status: 'DONE',
    progress: 100,
    selfLink: computeLink(`${scope}/operations/${name}`),
  };
  call.cloud.resources.set(`${scope}/operations/${name}`, operation);
  return operation;
}

export const get = (call: Call): JsonObject => existing(call.cloud, nameOf(call));

export const list = (call: Call): JsonObject[] => resourcesIn(call.cloud, collectionOf(call));

/** A request may name another resource by any form of link. The server keeps the full one. */
function resolveLinks({ cloud, param }: Call, resource: JsonObject): void {
  const links = KINDS[param('collection')]?.links ?? [];
  for (const field of links.filter((it) => it in resource)) {
    resource[field] = textAt(existing(cloud, relativeName(textAt(resource, field))), 'selfLink');
  }
}

export function insert(call: Call): JsonObject {
  const { cloud, body, query } = call;
  const id = textAt(body, 'name');
  if (!/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/.test(id)) throw invalid(`Invalid value for field 'resource.name': '${id}'.`);
  const name = `${collectionOf(call)}/${id}`;
  if (find(cloud, name)) throw alreadyExists(`The resource '${name}' already exists`);
  resolveLinks(call, body);
  cloud.resources.set(name, withServerFields(name, body, query));
  return doneOperation(call, 'insert', name);
}

export function patch(call: Call): JsonObject {
  const name = nameOf(call);
  const { fingerprint: _, labelFingerprint: _labels, ...resource }: JsonObject = { ...get(call), ...call.body };
  resolveLinks(call, resource);
  call.cloud.resources.set(name, withServerFields(name, resource));
  return doneOperation(call, 'patch', name);
}

/** The name of a cluster or resource that refers to this resource, and so keeps it from being deleted. */
function dependentOf(cloud: GoogleCloud, name: string): string | undefined {
  const cluster = [...cloud.clusters.values()].find(({ fields, pools }) =>
    JSON.stringify([fields, pools]).includes(`"${name}"`),
  );
  if (cluster) return clusterName(cluster);
  for (const [otherName, other] of cloud.resources) {
    const collection = otherName.split('/').at(-2) ?? '';
    const linkFields = KINDS[collection]?.links ?? [];
    if (linkFields.some((field) => other[field] === computeLink(name))) return otherName;
  }
  return undefined;
}

export function remove(call: Call): JsonObject {
  const name = nameOf(call);
  const kind = textAt(get(call), 'kind').replace('compute#', '');
  const dependent = dependentOf(call.cloud, name);
  if (dependent) throw inUse(`The ${kind} resource '${name}' is already being used by '${dependent}'`);
  const isAutomatic = !call.cloud.resources.has(name);
  if (isAutomatic) throw invalid(`The ${kind} resource '${name}' is automatic and cannot be deleted.`);
  call.cloud.resources.delete(name);
  return doneOperation(call, 'delete', name);
}
