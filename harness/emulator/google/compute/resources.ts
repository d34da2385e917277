// Creates, reads, changes and deletes the Compute resources of kinds.ts. Their operations are done when first seen.
import type { JsonObject } from '../../../text/json.ts';
import { alreadyExists, inUse, invalid } from '../errors.ts';
import { fillIn, lastSegment, relativeName, textAt } from '../fields.ts';
import { clusterName } from '../gke/names.ts';
import { digitsOf, now, uuidOf } from '../ids.ts';
import { LISTED_REGIONS } from '../locations.ts';
import type { Call } from '../route.ts';
import { type GoogleCloud, resourcesIn } from '../state.ts';
import { KINDS } from './kinds.ts';
import { computeLink, missing } from './links.ts';

/** `projects/…/global`, or a region or zone. */
const scopeOf = ({ param }: Call): string => `projects/${param('project')}/${param('scope')}`;
const collectionOf = (call: Call): string => `${scopeOf(call)}/${call.param('collection')}`;
const nameOf = (call: Call): string => `${collectionOf(call)}/${call.param('name')}`;

function scopeLink(scope: string): JsonObject {
  const [, kind] = /\/(region|zone)s\//.exec(scope) ?? [];
  return kind ? { [kind]: computeLink(scope) } : {};
}

function described(name: string, fields: JsonObject, query = new URLSearchParams()): JsonObject {
  const [, scope = '', collection = ''] = /^(.*)\/(.*)\/.*$/.exec(name) ?? [];
  const resource = {
    ...fields,
    ...scopeLink(scope),
    kind: `compute#${collection.replace(/ies$/, 'y').replace(/s$/, '')}`,
    id: digitsOf(name, 19),
    name: lastSegment(name),
    selfLink: computeLink(name),
  };
  return fillIn(resource, { creationTimestamp: now(), ...KINDS[collection]?.defaults(resource, query) });
}

/** The default network of every project, and the subnetwork that an automatic network has in every region. */
function implied(cloud: GoogleCloud, name: string): JsonObject | undefined {
  const creationTimestamp = '2020-01-01T00:00:00.000Z';
  if (name.endsWith('/global/networks/default'))
    return described(name, { autoCreateSubnetworks: true, creationTimestamp });
  const [, project, region = '', id] = /^(.*)\/regions\/(.*)\/subnetworks\/(.*)$/.exec(name) ?? [];
  const network = id === undefined ? undefined : find(cloud, `${project}/global/networks/${id}`);
  if (!network?.autoCreateSubnetworks) return undefined;
  const ipCidrRange = `10.${region === 'us-central1' ? 128 : 132 + 2 * LISTED_REGIONS.indexOf(region)}.0.0/20`;
  return described(name, { network: textAt(network, 'selfLink'), ipCidrRange, creationTimestamp });
}

const find = (cloud: GoogleCloud, name: string): JsonObject | undefined =>
  cloud.resources.get(name) ?? implied(cloud, name);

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

export function insert(call: Call): JsonObject {
  const { cloud, body, param, query } = call;
  const id = textAt(body, 'name');
  if (!/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/.test(id)) throw invalid(`Invalid value for field 'resource.name': '${id}'.`);
  const name = `${collectionOf(call)}/${id}`;
  if (find(cloud, name)) throw alreadyExists(`The resource '${name}' already exists`);
  for (const field of KINDS[param('collection')]?.links ?? []) {
    body[field] = textAt(existing(cloud, relativeName(textAt(body, field))), 'selfLink');
  }
  cloud.resources.set(name, described(name, body, query));
  return doneOperation(call, 'insert', name);
}

export function patch(call: Call): JsonObject {
  const name = nameOf(call);
  const { fingerprint: _, ...resource }: JsonObject = { ...get(call), ...call.body };
  call.cloud.resources.set(name, described(name, resource));
  return doneOperation(call, 'patch', name);
}

function userOf(cloud: GoogleCloud, name: string): string | undefined {
  const cluster = [...cloud.clusters.values()].find(({ fields, pools }) =>
    JSON.stringify([fields, pools]).includes(`"${name}"`),
  );
  if (cluster) return clusterName(cluster);
  const linksTo = ([user, resource]: [string, JsonObject]): boolean =>
    (KINDS[user.split('/').at(-2) ?? '']?.links ?? []).some((field) => resource[field] === computeLink(name));
  return [...cloud.resources].find(linksTo)?.[0];
}

export function remove(call: Call): JsonObject {
  const name = nameOf(call);
  const kind = textAt(get(call), 'kind').replace('compute#', '');
  const user = userOf(call.cloud, name);
  if (user) throw inUse(`The ${kind} resource '${name}' is already being used by '${user}'`);
  if (!call.cloud.resources.delete(name))
    throw invalid(`The ${kind} resource '${name}' is automatic and cannot be deleted.`);
  return doneOperation(call, 'delete', name);
}
