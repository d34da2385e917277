// Findings as the workflow commands that GitHub Actions shows beside the lines of a pull request.
import { type Findings, type ResourceFields, type SourceLine, undocumentedFields } from '../model/findings.ts';
import type { FindingKind } from '../verdict/fail-on.ts';
import type { Verdict } from '../verdict/verdict.ts';

interface Annotation {
  kind: FindingKind;
  title: string;
  message: string;
  provider?: string;
  at?: SourceLine;
}

/** GitHub shows ten of each level for a step. */
const MOST_OF_A_LEVEL = 10;

const nameOf = (resource: string, field?: string): string => (field ? `${field} of ${resource}` : resource);

function annotationsOf(findings: Findings): Annotation[] {
  const {
    breakingChanges,
    missingDocs,
    betaLeaks,
    missingIdentityTests = [],
    multipleResources = [],
    unjudged = [],
  } = findings;
  const ofFields = (kind: FindingKind, title: string, items: readonly ResourceFields[], words: string): Annotation[] =>
    items.flatMap(({ resource, provider, fields, lines }) =>
      fields.map((field) => ({
        kind,
        title,
        provider,
        at: lines?.[field],
        message: `${nameOf(resource, field)} ${words}`,
      })),
    );
  const pages = missingDocs
    .filter(({ pageExists }) => pageExists)
    .map((it) => ({ ...it, fields: undocumentedFields(it) }));
  return [
    ...breakingChanges.map(
      (it): Annotation => ({
        ...it,
        kind: 'breaking-changes',
        title: `Breaking change (${it.rule})`,
        message: `${nameOf(it.resource, it.field)}: ${it.message}`,
      }),
    ),
    ...ofFields('missing-tests', 'Missing test', findings.missingTests, 'is set by no test.'),
    ...ofFields('missing-docs', 'Missing docs', pages, 'is not documented.'),
    ...missingDocs
      .filter(({ pageExists }) => !pageExists)
      .map(
        ({ resource, path, provider, lines = {} }): Annotation => ({
          kind: 'missing-docs',
          title: 'Missing docs',
          provider,
          at: Object.values(lines)[0],
          message: `${resource} has no page at ${path}.`,
        }),
      ),
    ...ofFields(
      'new-beta-leaks',
      'Beta leak',
      betaLeaks.map((it) => ({ ...it, fields: it.added })),
      'is only in the beta API.',
    ),
    ...missingIdentityTests.map(
      (it): Annotation => ({
        ...it,
        kind: 'missing-identity',
        title: 'Missing identity test',
        message: `No test imports ${it.resource} by its identity.`,
      }),
    ),
    ...multipleResources.map(
      (it): Annotation => ({
        ...it,
        kind: 'multiple-resources',
        title: 'Several new resources',
        message: `${it.resource} is one of several new resources.`,
      }),
    ),
    ...ofFields(
      'manual-only',
      'Only manual tests',
      findings.manualOnlyCoverage,
      'is set only by tests that presubmit cannot run.',
    ),
    ...unjudged.map(
      (it): Annotation => ({
        ...it,
        kind: 'unjudged',
        title: 'Could not judge',
        message: `${nameOf(it.resource, it.field)}: ${it.reason}`,
      }),
    ),
  ];
}

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** What blocks is an error, and the rest a warning. `pathOf` gives a file's path from the top of its repository. */
export function renderAnnotations(
  findings: Findings,
  { blocking }: Verdict,
  pathOf: (file: string, provider: string | undefined) => string,
): string[] {
  const all = annotationsOf(findings);
  const blocks = ({ kind }: Annotation): boolean => blocking.some((concern) => concern.kind === kind);
  const command = (level: string, { title, message, provider, at }: Annotation): string => {
    const place = at ? `file=${escapeProperty(pathOf(at.file, provider))},line=${at.line},` : '';
    return `::${level} ${place}title=${escapeProperty(title)}::${escapeData(message)}`;
  };
  const levels = Object.entries({ error: all.filter(blocks), warning: all.filter((it) => !blocks(it)) });
  return levels.flatMap(([level, some]) => some.slice(0, MOST_OF_A_LEVEL).map((it) => command(level, it)));
}
