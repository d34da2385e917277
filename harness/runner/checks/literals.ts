// The values that the checks of a test compare with.
import { isImportStep, type TestStep } from '../../model/test.ts';

function literalsIn(value: unknown): string[] {
  if (value === undefined || value === null || value instanceof RegExp) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(literalsIn) : [String(value)];
}

export function checkedValuesOf(steps: readonly TestStep[]): string[] {
  return steps.flatMap((step) => {
    if (isImportStep(step)) return [];
    const { expect, checks = [], expectRequests } = step;
    const compared = checks.flatMap((check) =>
      Object.entries(check).filter(([key]) => key === 'equals' || key === 'contains'),
    );
    return literalsIn([expect, compared.map(([, value]) => value), expectRequests]);
  });
}
