// What `terraform test -json` or `tofu test -json` says of one file.
import { type Json, jsonAt, listAt, stringAt } from '../text/json.ts';
import { errorOfDiagnostic, errorsIn, eventsIn } from './errors.ts';
import type { Output } from './process.ts';

export interface TestError {
  /** Absent for an error of the whole file. */
  run?: string;
  /** The run came to its end, and an assertion or an expected failure did not hold. */
  isCheck: boolean;
  /** It came after the last run, as Terraform destroyed. */
  isCleanUp?: boolean;
  text: string;
}

export interface TestReport {
  /** By name, in the file's order: `pass`, `fail`, `error`, `skip`, or undefined where it did not end. */
  runs: Map<string, string | undefined>;
  errors: TestError[];
  /** The addresses of what the clean-up could not destroy. */
  left: string[];
}

const CHECK_SUMMARY = /^(Test assertion failed|Missing expected failure|Check block assertion failed)/;

/** The condition, and the values in it. Terraform itself leaves out those that are sensitive. */
function conditionOf(diagnostic: Json): string[] {
  const values = listAt(diagnostic, 'snippet', 'values');
  return [
    stringAt(diagnostic, 'snippet', 'code')?.trim() ?? '',
    ...values.map((value) => `  ${stringAt(value, 'traversal')} ${stringAt(value, 'statement')}`),
  ];
}

function errorOf(event: Json, isCleanUp: boolean): TestError[] {
  const diagnostic = jsonAt(event, 'diagnostic') ?? null;
  if (stringAt(diagnostic, 'severity') !== 'error') return [];
  const isCheck = CHECK_SUMMARY.test(stringAt(diagnostic, 'summary') ?? '');
  const { text, where } = errorOfDiagnostic(diagnostic);
  const lines = [text, ...(isCheck ? conditionOf(diagnostic) : []), where && `(${where})`];
  return [
    { run: stringAt(event, '@testrun') || undefined, isCheck, isCleanUp, text: lines.filter(Boolean).join('\n') },
  ];
}

export function readTestReport(output: Output): TestReport {
  const events = eventsIn(output);
  const runs: TestReport['runs'] = new Map();
  for (const event of events) {
    for (const name of Object.values(jsonAt(event, 'test_abstract') ?? {}).flatMap((names) => names ?? []))
      runs.set(String(name), undefined);
    const status = stringAt(event, 'test_run', 'status');
    if (status) runs.set(stringAt(event, 'test_run', 'run') ?? '', status);
  }
  const cleanUpAt = events.findIndex((event) => jsonAt(event, 'test_cleanup') !== undefined);
  const errors = events.flatMap((event, at) => errorOf(event, cleanUpAt >= 0 && at > cleanUpAt));
  const left = events.flatMap((event) => listAt(event, 'test_cleanup', 'failed_resources'));
  const isUnexplained = output.exitCode !== 0 && errors.length === 0;
  return {
    runs,
    errors: isUnexplained ? errorsIn(output).map(({ text }) => ({ isCheck: false, text })) : errors,
    left: left.map((resource) => stringAt(resource, 'instance') ?? ''),
  };
}
