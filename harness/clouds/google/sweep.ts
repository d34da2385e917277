// What tests leave behind in a Google project, and how its deletions end.
import type { Exchange } from '../../model/exchange.ts';
import { type Deletion, isTestName, type Leftover, type ReadJson, type SweepRules } from '../../model/sweep.ts';
import { type Json, jsonAt, listAt, parseJson, stringAt } from '../../text/json.ts';
import { lastSegment } from '../../text/paths.ts';

const container = (project: string): string => `https://container.googleapis.com/v1/projects/${project}`;
const compute = (project: string): string => `https://compute.googleapis.com/compute/v1/projects/${project}`;
const BUCKETS = 'https://storage.googleapis.com/storage/v1/b';

const nameOf = (item: Json): string => stringAt(item, 'name') ?? '';
const linkedName = (item: Json, key: string): string => lastSegment(stringAt(item, key) ?? '');

async function* pagesOf(url: string, read: ReadJson): AsyncGenerator<Json> {
  const seen = new Set<string>();
  let token = '';
  do {
    if (seen.has(token)) throw new Error('the pages of the list repeat');
    seen.add(token);
    const separator = url.includes('?') ? '&' : '?';
    const page = await read(token ? `${url}${separator}pageToken=${encodeURIComponent(token)}` : url);
    yield page;
    const unreached = [...listAt(page, 'missingZones'), ...listAt(page, 'unreachables')];
    if (unreached.length > 0) throw new Error(`the list lacks ${unreached.join(', ')}, which did not answer`);
    token = stringAt(page, 'nextPageToken') ?? '';
  } while (token !== '');
}

async function* itemsOf(url: string, key: string, read: ReadJson): AsyncGenerator<Json> {
  for await (const page of pagesOf(url, read)) yield* listAt(page, key);
}

const allClusters = (project: string, read: ReadJson): AsyncGenerator<Json> =>
  itemsOf(`${container(project)}/locations/-/clusters`, 'clusters', read);

function asCluster(project: string, item: Json): Leftover {
  const location = stringAt(item, 'location') ?? stringAt(item, 'zone') ?? '';
  const url = `${container(project)}/locations/${location}/clusters/${nameOf(item)}`;
  return { name: nameOf(item), location, url, createdAt: stringAt(item, 'createTime') };
}

async function* clusters(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of allClusters(project, read)) yield asCluster(project, item);
}

async function* nodePools(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of allClusters(project, read)) {
    const cluster = asCluster(project, item);
    // The pools of a test's cluster are deleted with that cluster.
    if (isTestName(cluster.name)) continue;
    for (const pool of listAt(item, 'nodePools').filter((pool) => isTestName(nameOf(pool)))) {
      yield {
        name: nameOf(pool),
        location: `${cluster.location}/${cluster.name}`,
        url: `${cluster.url}/nodePools/${nameOf(pool)}`,
        createdAt: await poolCreatedAt(project, pool, read),
      };
    }
  }
}

/** A pool has no creation time, but it is at least as old as its instance groups. */
async function poolCreatedAt(project: string, pool: Json, read: ReadJson): Promise<string | undefined> {
  const group = /\/zones\/[\w-]+\/instanceGroupManagers\/[\w-]+$/.exec(String(listAt(pool, 'instanceGroupUrls')[0]));
  const manager = group && (await read(compute(project) + group[0]).catch(() => null));
  return stringAt(manager, 'creationTimestamp');
}

function asComputeResource(project: string, collection: string, item: Json): Leftover {
  const region = linkedName(item, 'region');
  return {
    name: nameOf(item),
    location: region || 'global',
    url: `${compute(project)}/${region ? `regions/${region}` : 'global'}/${collection}/${nameOf(item)}`,
    createdAt: stringAt(item, 'creationTimestamp'),
  };
}

async function* aggregated(project: string, collection: string, read: ReadJson): AsyncGenerator<Json> {
  for await (const page of pagesOf(`${compute(project)}/aggregated/${collection}`, read)) {
    yield* Object.values(jsonAt(page, 'items') ?? {}).flatMap((scope) => listAt(scope, collection));
  }
}

async function* networks(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of itemsOf(`${compute(project)}/global/networks`, 'items', read)) {
    yield asComputeResource(project, 'networks', item);
  }
}

/** What is in a network keeps it from being deleted, whatever its own name. GKE names its firewall rules itself. */
const inNetwork = (project: string, collection: string, item: Json): Leftover => ({
  ...asComputeResource(project, collection, item),
  blocks: linkedName(item, 'network'),
});

async function* firewalls(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of itemsOf(`${compute(project)}/global/firewalls`, 'items', read)) {
    yield inNetwork(project, 'firewalls', item);
  }
}

async function* routers(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of aggregated(project, 'routers', read)) yield inNetwork(project, 'routers', item);
}

async function* subnetworks(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  // An auto mode network has a subnetwork of its own name in each region, which goes only with the network.
  const automatic = new Set<string>();
  for await (const network of itemsOf(`${compute(project)}/global/networks`, 'items', read)) {
    if (jsonAt(network, 'autoCreateSubnetworks') === true) automatic.add(nameOf(network));
  }
  for await (const item of aggregated(project, 'subnetworks', read)) {
    const isAutomatic = automatic.has(nameOf(item)) && linkedName(item, 'network') === nameOf(item);
    if (!isAutomatic) yield inNetwork(project, 'subnetworks', item);
  }
}

async function* buckets(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  for await (const item of itemsOf(`${BUCKETS}?project=${encodeURIComponent(project)}`, 'items', read)) {
    const location = stringAt(item, 'location') ?? '';
    yield { name: nameOf(item), location, url: `${BUCKETS}/${nameOf(item)}`, createdAt: stringAt(item, 'timeCreated') };
  }
}

/** Every version of every object, where the URL is a bucket's. */
async function contentsOf(url: string, read: ReadJson): Promise<string[]> {
  const bucket = url.replace(/\?.*/, '');
  if (bucket !== `${BUCKETS}/${lastSegment(bucket)}`) return [];
  const objects: string[] = [];
  for await (const item of itemsOf(`${bucket}/o?versions=true`, 'items', read)) {
    objects.push(`${bucket}/o/${encodeURIComponent(nameOf(item))}?generation=${stringAt(item, 'generation')}`);
  }
  return objects;
}

async function* serviceAccounts(project: string, read: ReadJson): AsyncGenerator<Leftover> {
  const url = `https://iam.googleapis.com/v1/projects/${project}/serviceAccounts`;
  for await (const item of itemsOf(url, 'accounts', read)) {
    const email = stringAt(item, 'email') ?? '';
    const name = email.split('@')[0] ?? '';
    // App Engine's own account has the project's name, which may start as a test's does.
    if (email.endsWith('.iam.gserviceaccount.com')) yield { name, location: 'global', url: `${url}/${email}` };
  }
}

function deletionIn({ request, response }: Exchange): Deletion {
  const operation = parseJson(response.body);
  const status = stringAt(operation, 'status');
  if (status !== undefined && status !== 'DONE') {
    // The operation lives in the location of what it deletes.
    const scope = /^.*?\/projects\/[^/]+\/(global|(?:regions|zones|locations)\/[^/]+)/.exec(request.url)?.[0];
    return { state: 'running', pollUrl: `${scope}/operations/${stringAt(operation, 'name')}` };
  }
  const error = jsonAt(operation, 'error');
  if (!error) return { state: 'done' };
  const message = stringAt(error, 'message') ?? stringAt(listAt(error, 'errors')[0], 'message');
  return { state: 'failed', message: message ?? JSON.stringify(error) };
}

export const sweep: SweepRules = {
  probe: 'data "google_compute_network" "probe" {\n  name = "tf-test-sweep"\n}\n',
  kinds: [
    { name: 'node pool', list: nodePools },
    { name: 'cluster', list: clusters },
    { name: 'firewall rule', list: firewalls },
    { name: 'router', list: routers },
    { name: 'subnetwork', list: subnetworks },
    { name: 'network', list: networks },
    { name: 'bucket', list: buckets },
    { name: 'service account', list: serviceAccounts },
  ],
  contentsOf,
  deletionIn,
};
