// How much of one whole resource is tested and documented, with or without a change.
import { UsageError } from '../model/errors.ts';
import { type Coverage, undocumentedFields } from '../model/findings.ts';
import type { ResourceSchema, Schema } from '../model/schema.ts';
import { checkDocs } from './docs/missing.ts';
import type { DocsSite } from './docs/site.ts';
import { fieldsToDocument, fieldsToTest } from './schema/exemptions.ts';
import type { TestReview } from './tests/review-tests.ts';

export function resourcesNamed(names: readonly string[], schema: Schema): Schema {
  const find = (name: string): [string, ResourceSchema] => {
    const found = schema.get(name);
    if (found) return [name, found];
    const near = [...schema.keys()].filter((other) => other.includes(name)).slice(0, 5);
    const hint = near.length > 0 ? ` It has ${near.join(', ')}.` : '';
    throw new UsageError(`--coverage ${name}: the provider has no such resource.${hint}`);
  };
  return new Map(names.map((name) => find(name.trim().toLowerCase())));
}

export async function coverageOf(
  resource: string,
  schema: ResourceSchema,
  tests: TestReview,
  site?: DocsSite,
): Promise<Coverage> {
  const fields = fieldsToTest(resource, schema, schema.fields.keys());
  const { untested, manualOnly, unreadTests } = await tests.sort(resource, fields);
  const covered = fields.length - untested.length - manualOnly.length;
  return {
    resource,
    tests: { total: fields.length, covered, manualOnly, untested, unreadTests },
    ...(site && { docs: docsCoverage(resource, schema, site) }),
  };
}

function docsCoverage(resource: string, schema: ResourceSchema, site: DocsSite): Coverage['docs'] {
  const fields = fieldsToDocument(resource, schema, schema.fields.keys());
  const docs = checkDocs(site, resource, fields);
  const undocumented = undocumentedFields(docs);
  const covered = fields.length - undocumented.length;
  return { total: fields.length, covered, path: docs.path, byReference: docs.documentedByReference, undocumented };
}
