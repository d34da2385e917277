// The section on how much of one whole resource or module is tested and documented.
import type { Coverage, Share } from '../../model/findings.ts';
import { code } from '../../text/markdown.ts';
import { codeList, details, section, table } from './blocks.ts';
import { unreadWarning } from './missing-tests.ts';

// Rounded down, so that 100% means all.
const shareRow = (label: string, { covered, total }: Share): string[] => [
  label,
  `${covered} of ${total}`,
  `${total === 0 ? 100 : Math.floor((100 * covered) / total)}%`,
];

export function coverageSection({ resource, tests, parts, docs }: Coverage): string {
  const folded = (label: string, fields: readonly string[] = []): string | false =>
    fields.length > 0 && details(`${label}: ${fields.length}`, codeList(fields));
  const ofParts = parts && [
    shareRow('Variables that a test or example sets', parts.variables),
    shareRow('Outputs that one reads', parts.outputs),
    shareRow('Resources and module calls that one creates', parts.resources),
  ];
  const rows = [
    ...(ofParts ?? [shareRow('Tested', tests)]),
    ...(docs
      ? [shareRow(parts ? 'Variables and outputs that are documented' : `Documented in ${code(docs.path)}`, docs)]
      : []),
  ];
  return section(`Coverage of ${code(resource)}`, [
    table(['', 'Fields', 'Share'], rows),
    folded(parts ? 'Reached by no test or example' : 'Set by no test', tests.untested),
    tests.untested.length > 0 && unreadWarning(tests.unreadTests),
    folded('Set only by manual tests', tests.manualOnly),
    folded('Not documented', docs?.undocumented),
    folded('Documented by reference', docs?.byReference),
  ]);
}
