// Finds the new fields that are absent from their resource's page.
import type { MissingDocs } from '../../model/findings.ts';
import { splitResourceName } from '../../model/schema.ts';
import type { ResourceChange } from '../schema/difference.ts';
import { fieldsToDocument } from '../schema/exemptions.ts';
import { lookUp } from './lookup.ts';
import type { DocsSite } from './site.ts';

export function findMissingDocs(site: DocsSite, changes: readonly ResourceChange[]): MissingDocs[] {
  return changes
    .filter(({ isNew, added }) => isNew || added.length > 0)
    .map(({ resource, schema, added }) => {
      // A data source's page usually points to its resource, so it only has to exist.
      const isData = splitResourceName(resource).kind === 'data';
      return checkDocs(site, resource, isData ? [] : fieldsToDocument(resource, schema, added));
    })
    .filter(({ pageExists, fields }) => !pageExists || fields.length > 0);
}

export function checkDocs(site: DocsSite, resource: string, wanted: readonly string[]): MissingDocs {
  const { path, exists } = site.locate(resource);
  const answers = new Map(wanted.map((field) => [field, exists ? lookUp(site, path, field) : 'no']));
  return {
    resource,
    path: `/${path}`,
    pageExists: exists,
    fields: wanted.filter((field) => answers.get(field) !== 'here'),
    documentedByReference: wanted.filter((field) => answers.get(field) === 'by-reference'),
  };
}
