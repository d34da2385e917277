// The breaking changes that a run's recordings show.
import type { BreakingChange } from '../model/findings.ts';
import { replacementsOf, type TestResult } from '../model/result.ts';
import { idOf } from '../model/test-id.ts';
import { counted } from '../text/markdown.ts';

/** One for each attribute that forces a replacement where an older recording had an update. */
export function breakingChangesIn(tests: readonly TestResult[]): BreakingChange[] {
  const seen = tests.flatMap((test) =>
    replacementsOf(test).flatMap(({ resource, forcedBy, step, address }) =>
      forcedBy.map((field) => ({ resource, field, where: `${address} in step ${step} of ${idOf(test)}` })),
    ),
  );
  return seen.flatMap((first) => {
    const { resource, field, where } = first;
    const same = seen.filter((it) => it.resource === resource && it.field === field);
    if (same[0] !== first) return [];
    const others = same.length > 1 ? `, and in ${counted(same.length - 1, 'other place')}` : '';
    const message = `A change to it forces replacement, where the earlier recording has an update: ${where}${others}.`;
    return { resource, field, rule: 'update-became-replacement', message };
  });
}
