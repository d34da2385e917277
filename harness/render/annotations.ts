// Findings as the workflow commands that GitHub Actions shows beside the lines of a pull request.
import { type Findings, type NamedResource, type ResourceFields, undocumentedFields } from '../model/findings.ts';
import type { FindingKind } from '../verdict/fail-on.ts';
import type { Verdict } from '../verdict/verdict.ts';

/** What a finding is about. */
interface Subject extends NamedResource {
  field?: string;
}

interface Annotation extends Subject {
  kind: FindingKind;
  title: string;
  message: string;
}

/** GitHub shows ten of each level for a step. */
const MOST_OF_A_LEVEL = 10;

const eachField = ({ resource, provider, lines }: ResourceFields, fields: readonly string[]): Subject[] =>
  fields.map((field) => ({ resource, provider, field, at: lines?.[field] }));

function annotationsOf(findings: Findings): Annotation[] {
  const annotations: Annotation[] = [];
  function add(kind: FindingKind, title: string, message: string, subjects: readonly Subject[] = []): void {
    for (const subject of subjects) annotations.push({ ...subject, kind, title, message });
  }
  for (const it of findings.breakingChanges) add('breaking-changes', `Breaking change (${it.rule})`, it.message, [it]);
  for (const it of findings.missingTests)
    add('missing-tests', 'Missing test', 'No test sets it.', eachField(it, it.fields));
  for (const it of findings.missingDocs) {
    const wholePage = { ...it, at: Object.values(it.lines ?? {})[0] };
    const subjects = it.pageExists ? eachField(it, undocumentedFields(it)) : [wholePage];
    add('missing-docs', 'Missing docs', `It is not documented in ${it.path}.`, subjects);
  }
  for (const it of findings.betaLeaks)
    add('new-beta-leaks', 'Beta leak', 'Only the beta API has it.', eachField(it, it.added));
  add('missing-identity', 'Missing identity test', 'No test uses its identity.', findings.missingIdentityTests);
  add('multiple-resources', 'Several new resources', 'Give it a change of its own.', findings.multipleResources);
  for (const it of findings.manualOnlyCoverage) {
    add('manual-only', 'Only manual tests', 'Presubmit cannot run the tests that set it.', eachField(it, it.fields));
  }
  for (const it of findings.unjudged ?? [])
    add('unjudged', 'Could not judge', it.reason, [{ resource: 'The provider', ...it }]);
  return annotations;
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
  const command = (level: string, { title, message, resource, field, provider, at }: Annotation): string => {
    const subject = field ? `${field} of ${resource}` : resource;
    const place = at ? `file=${escapeProperty(pathOf(at.file, provider))},line=${at.line},` : '';
    return `::${level} ${place}title=${escapeProperty(title)}::${escapeData(`${subject}: ${message}`)}`;
  };
  const levels = Object.entries({ error: all.filter(blocks), warning: all.filter((it) => !blocks(it)) });
  return levels.flatMap(([level, some]) => some.slice(0, MOST_OF_A_LEVEL).map((it) => command(level, it)));
}
