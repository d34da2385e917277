// Which fields need a test or docs. Those that come from code shared by all resources need neither.
import type { ResourceSchema } from '../../model/schema.ts';

export const FROM_THE_SDK = /^(id$|timeouts($|\.))/;
const TESTED_ONCE_FOR_ALL = ['project', 'deletion_policy'];

const isShared = (resource: string, path: string): boolean =>
  FROM_THE_SDK.test(path) || (/_iam_(member|binding|policy)$/.test(resource) && /^condition($|\.)/.test(path));

/** The leaves among `paths` that a config can set. */
export const fieldsToTest = (resource: string, { fields }: ResourceSchema, paths: Iterable<string>): string[] =>
  [...paths]
    .filter((path) => fields.get(path)?.settable && !fields.get(path)?.isParent)
    .filter((path) => !isShared(resource, path) && !TESTED_ONCE_FOR_ALL.includes(path))
    .sort();

/** Providers take deprecated fields out of their docs on purpose. */
export const fieldsToDocument = (resource: string, { fields }: ResourceSchema, paths: Iterable<string>): string[] =>
  [...paths].filter((path) => !isShared(resource, path) && !fields.get(path)?.deprecated).sort();
