// The section on new fields that are absent from their page.
import type { Findings, MissingDocs } from '../../model/findings.ts';
import { code } from '../../text/markdown.ts';
import { bullets, paragraphs, section } from './blocks.ts';

export function missingDocsSection({ missingDocs }: Findings): string {
  const ofResource = ({ resource, path, pageExists, fields, documentedByReference }: MissingDocs): string => {
    const heading = `Resource: ${code(resource)}, expected in ${code(path)}`;
    if (!pageExists) return `${heading}, which does not exist.`;
    const item = (field: string): string =>
      documentedByReference.includes(field) ? `${code(field)} (documented by reference)` : code(field);
    return paragraphs(heading, bullets(fields.map(item)));
  };
  return section('Missing doc report', [
    missingDocs.length > 0 && "These new fields are absent from their place on the resource's page.",
    ...missingDocs.map(ofResource),
    missingDocs.some(({ documentedByReference }) => documentedByReference.length > 0) &&
      'A field that is documented by reference is described where the page sends the reader. It does not block.',
  ]);
}
