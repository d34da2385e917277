// Fields that the GA provider accepts and cannot send: GKE has them in v1beta1 and not in v1.

import { type ApiField, type GkeApi, gkeApi } from '../../emulator/google/gke/api.ts';
import type { BetaLeak } from '../../model/findings.ts';
import { nameOf, parentOf, type ResourceSchema, type Schema } from '../../model/schema.ts';
import type { ResourceChange } from './difference.ts';

const ROOT_MESSAGES = { google_container_cluster: 'Cluster', google_container_node_pool: 'NodePool' };

export const LEAKS_ONLY_IN_GKE = `Beta leaks were looked for only in ${Object.keys(ROOT_MESSAGES).join(' and ')}.`;

export function findBetaLeaks(gaSchema: Schema, changes: readonly ResourceChange[]): BetaLeak[] {
  return Object.entries(ROOT_MESSAGES).flatMap(([resource, root]) => {
    const schema = gaSchema.get(resource);
    if (!schema) return [];
    const inBeta = pathsInApi(schema, gkeApi('v1beta1'), root);
    const inGa = pathsInApi(schema, gkeApi('v1'), root);
    // A field that neither version has is Terraform's own, such as deletion_protection, unless its parent leaks.
    const leaks = new Set<string>();
    for (const path of schema.fields.keys()) {
      if (leaks.has(parentOf(path)) || (inBeta.has(path) && !inGa.has(path))) leaks.add(path);
    }
    const added = changes.find((change) => change.resource === resource)?.added.filter((path) => leaks.has(path));
    return leaks.size > 0 ? [{ resource, fields: [...leaks].sort(), added: added ?? [] }] : [];
  });
}

/** The API's type for each path that has a counterpart in it. */
function pathsInApi({ fields }: ResourceSchema, api: GkeApi, root: string): Map<string, string> {
  const types = new Map([['', root]]);
  for (const path of fields.keys()) {
    const message = api.messages[types.get(parentOf(path)) ?? ''];
    const counterpart = message && counterpartOf(nameOf(path), Object.entries(message));
    if (counterpart) types.set(path, counterpart.type);
  }
  return types;
}

const squash = (name: string): string => name.replaceAll('_', '').toLowerCase();

/** Terraform names a field after the API's field, its singular (`node_pool`), or its type (a pool's `node_config`). */
function counterpartOf(name: string, candidates: [string, ApiField][]): ApiField | undefined {
  const wanted = squash(name);
  const [, field] =
    candidates.find(([key]) => squash(key) === wanted) ??
    candidates.find(([key]) => squash(key) === `${wanted}s`) ??
    candidates.find(([, { type }]) => squash(nameOf(type)) === wanted) ??
    [];
  return field;
}
