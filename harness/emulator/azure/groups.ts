// Resource groups, and the list of what they hold.
import { z } from 'zod';
import { jsonResponse } from '../../model/exchange.ts';
import { type Answer, ArmError, type Call, locationName, notModelled, readBody } from './arm.ts';
import { ByName, clustersInScope, findGroup, type Group } from './state.ts';

const SETTINGS = z.object({ tags: z.record(z.string(), z.string()).optional(), managedBy: z.string().optional() });
const GROUP = SETTINGS.extend({ location: z.string().min(1).transform(locationName) });

/** Azure includes `createdTime` only where `$expand` asks for it. */
const expandedFields = ({ url }: Call, { createdTime }: { createdTime: string }): object =>
  url.searchParams.get('$expand')?.includes('createdTime') ? { createdTime } : {};

function show(call: Call, group: Group): object {
  const { id, name, location, settings, provisioningState } = group;
  const type = 'Microsoft.Resources/resourceGroups';
  return { id, name, type, location, ...settings, ...expandedFields(call, group), properties: { provisioningState } };
}

export function requireNotDeleting(group: Group | undefined): void {
  if (group?.provisioningState !== 'Deleting') return;
  throw new ArmError(409, 'ResourceGroupBeingDeleted', `The resource group '${group.name}' is being deleted.`);
}

export const putGroup: Answer = (call) => {
  const { subscription, names } = call;
  const { location, ...settings } = readBody(call, GROUP);
  if (!/^[-\p{L}\p{N}_.()]{1,90}(?<!\.)$/u.test(names.group)) {
    throw new ArmError(400, 'InvalidResourceGroup', `'${names.group}' is not a valid resource group name.`);
  }
  const existing = subscription.groups.get(names.group);
  requireNotDeleting(existing);
  if (existing && existing.location !== location) {
    const message = `The resource group already exists in location '${existing.location}'.`;
    throw new ArmError(409, 'InvalidResourceGroupLocation', message);
  }
  const group: Group = existing ?? {
    id: `/subscriptions/${subscription.id}/resourceGroups/${names.group}`,
    name: names.group,
    location,
    provisioningState: 'Succeeded',
    createdTime: new Date().toISOString(),
    settings,
    clusters: new ByName(),
  };
  group.settings = settings;
  subscription.groups.set(group.name, group);
  return jsonResponse(existing ? 200 : 201, show(call, group));
};

export const patchGroup: Answer = (call) => {
  const group = findGroup(call);
  requireNotDeleting(group);
  Object.assign(group.settings, readBody(call, SETTINGS));
  return jsonResponse(200, show(call, group));
};

export const getGroup: Answer = (call) => jsonResponse(200, show(call, findGroup(call)));

export const listGroups: Answer = (call) =>
  jsonResponse(200, { value: [...call.subscription.groups.values()].map((group) => show(call, group)) });

/** Deleting a group deletes its clusters too. */
export const deleteGroup: Answer = (call) =>
  call.operations.remove(call, findGroup(call), () => call.subscription.groups.delete(call.names.group));

export const listResources: Answer = (call) => {
  if (call.url.searchParams.has('$filter')) throw notModelled('$filter');
  const value = clustersInScope(call).map((cluster) => {
    const { id, name, location, envelope } = cluster;
    const type = 'Microsoft.ContainerService/managedClusters';
    return { id, name, type, location, ...envelope, ...expandedFields(call, cluster) };
  });
  return jsonResponse(200, { value });
};
