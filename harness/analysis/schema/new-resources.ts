// Whether a change adds more resources than a reviewer can take in at once.
import { splitResourceName } from '../../model/schema.ts';
import type { ResourceChange } from './difference.ts';

export const IAM_SUFFIX = /_iam_(member|binding|policy|audit_config)$/;

/** Empty unless there are several. IAM resources count as one with the resource that they belong to. */
export function severalNewResources(changes: readonly ResourceChange[]): string[] {
  const added = changes.filter(({ resource, isNew }) => isNew && splitResourceName(resource).kind === 'resource');
  const names = added.map(({ resource }) => resource);
  const separate = new Set(
    names.map((name) => {
      const parent = name.replace(IAM_SUFFIX, '');
      return names.includes(parent) ? parent : `${parent}_iam_*`;
    }),
  );
  return separate.size > 1 ? [...separate] : [];
}
