// The store that the small services share. It keeps each resource under its relative name.
import type { JsonObject } from '../../../text/json.ts';
import { alreadyExists, notFound } from '../errors.ts';
import { uuidOf } from '../ids.ts';
import type { GoogleCloud } from '../state.ts';

export function create(cloud: GoogleCloud, name: string, resource: JsonObject): JsonObject {
  if (cloud.resources.has(name)) throw alreadyExists(`Resource ${name} already exists.`);
  cloud.resources.set(name, resource);
  return resource;
}

export function read(cloud: GoogleCloud, name: string): JsonObject {
  const resource = cloud.resources.get(name);
  if (!resource) throw notFound(`Resource ${name} was not found.`);
  return resource;
}

/** Removes the resource and its children, such as a secret's versions. Throws 404 where there is no such resource. */
export function remove(cloud: GoogleCloud, name: string): JsonObject {
  read(cloud, name);
  for (const key of cloud.resources.keys()) {
    if (key === name || key.startsWith(`${name}/`)) cloud.resources.delete(key);
  }
  return {};
}

/** A long-running operation that was over before it was answered, so that nobody polls it. */
export const doneOperation = (response: JsonObject): JsonObject => ({
  name: `operations/${uuidOf(response)}`,
  done: true,
  response,
});
