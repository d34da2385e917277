// What tests leave behind in a subscription: clusters, and the resource groups around them.
import type { Exchange } from '../../model/exchange.ts';
import { type Deletion, isTestName, type Leftover, type ReadJson, type SweepRules } from '../../model/sweep.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { isRunning } from './traffic.ts';

const ARM = 'https://management.azure.com';
const RESOURCES_VERSION = 'api-version=2021-04-01';
const CLUSTERS_VERSION = 'api-version=2025-10-01';

/** Every page of a list, with the age of each item. */
async function* itemsOf(path: string, read: ReadJson): AsyncIterable<Json> {
  let url: string | undefined = `${ARM}${path}?${RESOURCES_VERSION}&$expand=createdTime`;
  while (url) {
    const page: Json = await read(url);
    const items = jsonAt(page, 'value');
    if (!Array.isArray(items)) throw new Error(`the answer to GET ${url} is no list`);
    yield* items;
    url = stringAt(page, 'nextLink');
  }
}

const leftoverOf = (item: Json, version: string): Leftover => ({
  name: stringAt(item, 'name') ?? '',
  location: stringAt(item, 'location') ?? '',
  url: `${ARM}${stringAt(item, 'id')}?${version}`,
  createdAt: stringAt(item, 'createdTime'),
});

async function* listClusters(subscription: string, read: ReadJson): AsyncIterable<Leftover> {
  for await (const item of itemsOf(`/subscriptions/${subscription}/resources`, read)) {
    if (stringAt(item, 'type')?.toLowerCase() !== 'microsoft.containerservice/managedclusters') continue;
    const cluster = leftoverOf(item, CLUSTERS_VERSION);
    const group = stringAt(item, 'id')?.match(/\/resourceGroups\/([^/]+)/i)?.[1];
    yield { ...cluster, location: `${cluster.location}/${group}` };
  }
}

/**
 * Deleting a group deletes everything in it. So a group gets the age of its youngest resource, and one that holds a
 * resource without a test's name is no leftover at all.
 */
async function judgeByContents(group: Leftover, read: ReadJson): Promise<Leftover | undefined> {
  const times = [group.createdAt];
  for await (const item of itemsOf(`${new URL(group.url).pathname}/resources`, read)) {
    if (!isTestName(stringAt(item, 'name') ?? '')) return undefined;
    times.push(stringAt(item, 'createdTime'));
  }
  const latest = Math.max(...times.map((time) => Date.parse(time ?? '')));
  return { ...group, createdAt: Number.isNaN(latest) ? undefined : new Date(latest).toISOString() };
}

async function* listGroups(subscription: string, read: ReadJson): AsyncIterable<Leftover> {
  for await (const item of itemsOf(`/subscriptions/${subscription}/resourcegroups`, read)) {
    const group = leftoverOf(item, RESOURCES_VERSION);
    // The group of a cluster's nodes is managed by that cluster, and goes with it.
    if (!isTestName(group.name) || stringAt(item, 'managedBy')) continue;
    const leftover = await judgeByContents(group, read);
    if (leftover) yield leftover;
  }
}

function deletionIn({ request, response }: Exchange): Deletion {
  const json = parseJson(response.body);
  const status = stringAt(json, 'status') ?? '';
  if (/^(failed|cancell?ed)$/i.test(status)) {
    return { state: 'failed', message: stringAt(json, 'error', 'message') ?? status };
  }
  if (!isRunning(response)) return { state: 'done' };
  const pollUrl = response.headers['azure-asyncoperation'] ?? response.headers.location ?? request.url;
  return { state: 'running', pollUrl };
}

export const sweep: SweepRules = {
  probe: 'data "azurerm_resource_group" "probe" { name = "tf-test-probe" }',
  kinds: [
    { name: 'cluster', list: listClusters },
    { name: 'resource group', list: listGroups },
  ],
  deletionIn,
};
