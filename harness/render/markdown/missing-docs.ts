// The section on new fields that are absent from their page.
import { type Findings, isAboutModule, type MissingDocs } from '../../model/findings.ts';
import { code } from '../../text/markdown.ts';
import { bullets, paragraphs, section } from './blocks.ts';

function ofModule({ resource, path, fields, undescribed, unlisted }: MissingDocs): string {
  function item(field: string): string {
    const lacks = [
      undescribed?.includes(field) && 'no description',
      unlisted?.includes(field) && `no row in ${code(path)}`,
    ];
    return `${code(field)} has ${lacks.filter(Boolean).join(' and ')}.`;
  }
  return paragraphs(`In ${code(resource)}:`, bullets(fields.map(item)));
}

export function missingDocsSection({ missingDocs }: Findings): string {
  const ofResource = ({ resource, path, pageExists, fields, documentedByReference }: MissingDocs): string => {
    const heading = `Resource: ${code(resource)}, expected in ${code(path)}`;
    if (!pageExists) return `${heading}, which does not exist.`;
    const item = (field: string): string =>
      documentedByReference.includes(field) ? `${code(field)} (documented by reference)` : code(field);
    return paragraphs(heading, bullets(fields.map(item)));
  };
  const ofProvider = missingDocs.filter((it) => !isAboutModule(it));
  return section('Missing doc report', [
    ofProvider.length > 0 && "These new fields are absent from their place on the resource's page.",
    ...ofProvider.map(ofResource),
    ...missingDocs.filter(isAboutModule).map(ofModule),
    missingDocs.some(({ documentedByReference }) => documentedByReference.length > 0) &&
      'A field that is documented by reference is described where the page sends the reader. It does not block.',
  ]);
}
