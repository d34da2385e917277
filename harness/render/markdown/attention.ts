// What a report's closing alert says of a review's findings.
import { countFindings, FINDING_KINDS, type FindingKind, type Findings } from '../../model/findings.ts';
import { counted } from '../../text/markdown.ts';
import { alert, bullets, paragraphs } from './blocks.ts';

const WORDING: Record<FindingKind, (count: number) => string> = {
  'breaking-changes': (count) => counted(count, 'breaking change'),
  'missing-tests': (count) => `${counted(count, 'field')} without a test`,
  'manual-only': (count) => `${counted(count, 'field')} covered only by manual tests`,
  'missing-docs': (count) => `${counted(count, 'field or page', 'fields or pages')} missing from the docs`,
  'new-beta-leaks': (count) => `${counted(count, 'beta-only field')} added to the GA provider`,
  'beta-leaks': (count) => `${counted(count, 'beta-only field')} in the GA provider`,
  'manual-verification': (count) => `${counted(count, 'new test')} to run by hand`,
  unreadable: (count) => `${counted(count, 'config')} that could not be read`,
};

export interface Attention {
  /** Lines of Markdown for what makes the exit code 1. */
  blocking: string[];
  other: string[];
}

export function attentionOf(findings: Findings, failOn: readonly FindingKind[]): Attention {
  const found = FINDING_KINDS.filter((kind) => countFindings(findings, kind) > 0);
  const line = (kind: FindingKind): string => WORDING[kind](countFindings(findings, kind));
  return {
    blocking: found.filter((kind) => failOn.includes(kind)).map(line),
    other: found.filter((kind) => !failOn.includes(kind)).map(line),
  };
}

export function closingAlert({ blocking, other }: Attention): string {
  const lists = [
    blocking.length > 0 && paragraphs('This needs attention before the change can merge:', bullets(blocking)),
    other.length > 0 && paragraphs('Worth a look, though it does not block:', bullets(other)),
  ];
  if (!lists.some(Boolean)) return alert('TIP', 'Nothing needs attention.');
  return alert(blocking.length > 0 ? 'CAUTION' : 'NOTE', ...lists);
}
