// The sections on tests: fields that none sets, tests that only a person can run, and configs that could not be read.
import { type Findings, isAboutModule, type ManualTest, type MissingTests } from '../../model/findings.ts';
import { code, counted, text } from '../../text/markdown.ts';
import { alert, bullets, codeList, fence, type OptionalBlock, paragraphs, section } from './blocks.ts';

const fileAndLine = ({ file, line }: { file: string; line?: number }): string => code(line ? `${file}:${line}` : file);

export const unreadWarning = ({ length }: readonly string[]): string | false =>
  length > 0 && `⚠️ ${counted(length, 'test')} could not be read and may set these fields: see "Could not read".`;

const VERBS = new Map([
  ['var', 'sets'],
  ['output', 'reads'],
]);

function ofModule({ resource, fields }: MissingTests): string {
  const item = (field: string): string =>
    `No test or example ${VERBS.get(field.split('.')[0] ?? '') ?? 'creates'} ${code(field)}.`;
  return paragraphs(`New in ${code(resource)}:`, bullets(fields.map(item)));
}

export function missingTestsSection({ missingTests }: Findings): string {
  const ofResource = ({ resource, testCount, stepCount, skeleton, unreadTests }: MissingTests): string =>
    paragraphs(
      `Resource: ${code(resource)} (${counted(testCount, 'test')} in total, with ${counted(stepCount, 'step')})`,
      fence(skeleton, 'hcl'),
      unreadWarning(unreadTests),
    );
  const ofProvider = missingTests.filter((it) => !isAboutModule(it));
  return section('Missing test report', [
    ofProvider.length > 0 && 'No test sets these new or changed fields. Add them to an acceptance test.',
    ...ofProvider.map(ofResource),
    ...missingTests.filter(isAboutModule).map(ofModule),
  ]);
}

function manualTestList(tests: readonly ManualTest[]): string {
  const item = (test: ManualTest): string =>
    paragraphs(
      `${code(test.name)} (${fileAndLine(test)}): ${text(test.reason)}`,
      test.command && fence(test.command, 'sh'),
    );
  return bullets(tests.map(item));
}

export function manualOnlySection({ manualOnlyCoverage, manualTests }: Findings): string {
  const parts = manualOnlyCoverage.flatMap(({ resource, fields, tests }) => [
    `Resource: ${code(resource)}`,
    codeList(fields),
    'Set by:',
    manualTestList(manualTests.filter(({ name }) => tests.includes(name))),
  ]);
  return section('Covered only by manual tests', [
    manualOnlyCoverage.length > 0 &&
      'Every test that sets these fields is skipped, manual-only, or beyond what tfvcr can run, so presubmit never tries them.',
    ...parts,
  ]);
}

export function unreadableSection({ unreadable }: Findings): string {
  const items = unreadable.map(
    (note) => `${fileAndLine(note)}${note.test ? `, ${code(note.test)}` : ''}: ${text(note.message)}`,
  );
  return section('Could not read', [
    items.length > 0 && 'What these configs set is not known, and is not counted as tested.',
    bullets(items),
  ]);
}

export function manualVerificationSection({ manualVerification, manualTests }: Findings): string {
  const tests = manualTests.filter(({ name }) => manualVerification.includes(name));
  const added = tests.filter(({ ranBefore }) => !ranBefore);
  const stopped = tests.filter(({ ranBefore }) => ranBefore);
  const list = (sentence: string, some: ManualTest[]): OptionalBlock =>
    some.length > 0 && paragraphs(`${sentence} Run by hand before merging:`, manualTestList(some));
  return section('Manual Verification Required', [
    tests.length > 0 &&
      alert(
        'IMPORTANT',
        list(`This change adds ${counted(added.length, 'test')} that presubmit cannot run.`, added),
        list(`This change takes ${counted(stopped.length, 'test')} out of presubmit.`, stopped),
      ),
  ]);
}
