// The sections on tests: fields that none sets, tests that only a person can run, and configs that could not be read.
import type { Findings, ManualTest, MissingTests } from '../../model/findings.ts';
import { code, counted, text } from '../../text/markdown.ts';
import { alert, bullets, codeList, fence, paragraphs, section } from './blocks.ts';

const place = ({ file, line }: { file: string; line?: number }): string => code(line ? `${file}:${line}` : file);

export const unreadWarning = ({ length }: readonly string[]): string | false =>
  length > 0 && `⚠️ ${counted(length, 'test')} could not be read and may set these fields: see "Could not read".`;

export function missingTestsSection({ missingTests }: Findings): string {
  const ofResource = ({ resource, testCount, stepCount, skeleton, unreadTests }: MissingTests): string =>
    paragraphs(
      `Resource: ${code(resource)} (${counted(testCount, 'test')} in total, with ${counted(stepCount, 'step')})`,
      fence(skeleton, 'hcl'),
      unreadWarning(unreadTests),
    );
  return section('Missing test report', [
    missingTests.length > 0 && 'No test sets these new or changed fields. Add them to an acceptance test.',
    ...missingTests.map(ofResource),
  ]);
}

function manualTestList(names: readonly string[], all: readonly ManualTest[]): string {
  const item = (test: ManualTest): string =>
    paragraphs(`${code(test.name)} (${place(test)}): ${text(test.reason)}`, fence(test.command, 'sh'));
  const tests = all.filter(({ name }) => names.includes(name));
  return bullets(tests.map(item));
}

export function manualOnlySection({ manualOnlyCoverage, manualTests }: Findings): string {
  const parts = manualOnlyCoverage.flatMap(({ resource, fields, tests }) => [
    `Resource: ${code(resource)}`,
    codeList(fields),
    'Set by:',
    manualTestList(tests, manualTests),
  ]);
  return section('Covered only by manual tests', [
    manualOnlyCoverage.length > 0 &&
      'Every test that sets these fields is skipped or manual-only, so presubmit never tries them.',
    ...parts,
  ]);
}

export function unreadableSection({ unreadable }: Findings): string {
  const items = unreadable.map(
    (note) => `${place(note)}${note.test ? `, ${code(note.test)}` : ''}: ${text(note.message)}`,
  );
  return section('Could not read', [
    items.length > 0 && 'What these configs set is not known, and is not counted as tested.',
    bullets(items),
  ]);
}

export function manualVerificationSection({ manualVerification, manualTests }: Findings): string {
  return section('Manual Verification Required', [
    manualVerification.length > 0 &&
      alert(
        'IMPORTANT',
        `This change adds ${counted(manualVerification.length, 'test')} that presubmit cannot run. Run by hand before merging:`,
        manualTestList(manualVerification, manualTests),
      ),
  ]);
}
