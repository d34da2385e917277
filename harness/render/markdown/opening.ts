// The first three lines of a report: its verdict, what the tests showed, and what to do next.
import type { RunResult } from '../../model/result.ts';
import { code, counted } from '../../text/markdown.ts';
import { labelFor } from '../../verdict/labels.ts';
import type { Concern, Verdict } from '../../verdict/verdict.ts';
import { describeConcern } from '../concerns.ts';
import { describeTotals, totalsOf } from '../totals.ts';

/** The most urgent comes first: what costs money, then what hides other findings. */
const NEXT_STEPS: [Concern['kind'], string][] = [
  ['leaked', 'Delete what the tests left running. Each failure below says how.'],
  ['build-failed', 'Make the provider build.'],
  ['failed', 'Mend the tests that failed. Each has the command that runs it again.'],
  ['breaking-changes', 'Undo the breaking changes, or keep them for a major release.'],
  ['unrecorded', 'Record the tests with the command under "Step 2".'],
  ['cloud-overruled', 'Record those tests in the cloud.'],
  ['missing-tests', 'Add a test that sets the new fields.'],
  ['missing-identity', 'Add a test step that imports by the identity.'],
  ['missing-docs', 'Document the new fields.'],
  ['new-beta-leaks', 'Keep the new fields out of the GA provider.'],
  ['multiple-resources', 'Split the change into one for each resource.'],
];
const MOST_NAMED = 3;

const isCounted = (concern: Concern): boolean => 'count' in concern && concern.kind !== 'one-shard';

function verdictLine({ state, blocking, notable, lifted }: Verdict): string {
  if (state === 'pending') return '🟡 **No verdict yet:** this is one shard of several.';
  if (state === 'success') {
    const labels = lifted.length > 0 ? `, by ${counted(lifted.length, 'override')}` : '';
    const others = notable.length > 0 ? ` ${counted(notable.length, 'thing is', 'things are')} worth a look.` : '';
    return `${notable.length + lifted.length > 0 ? '🟡' : '🟢'} **This change may merge${labels}.**${others}`;
  }
  // The others are whole sentences, which the closing lists.
  const named = blocking
    .filter(isCounted)
    .slice(0, MOST_NAMED)
    .map((concern) => describeConcern(concern, code));
  const rest = blocking.length - named.length;
  const more = named.length > 0 ? `and ${rest} more` : counted(rest, 'thing needs attention', 'things need attention');
  return `🔴 **This change may not merge yet:** ${[...named, ...(rest > 0 ? [more] : [])].join('; ')}.`;
}

function nextStep({ state, blocking, notable }: Verdict, placeOfList: string): string {
  if (state === 'pending') return 'Merge the results of all shards.';
  const [first] = blocking;
  if (!first) {
    const hasManualTests = notable.some(({ kind }) => kind === 'manual-verification');
    if (hasManualTests) return 'Run the tests under "Manual Verification Required" by hand.';
    return notable.length > 0 ? `Read the list ${placeOfList}.` : 'Nothing.';
  }
  const [kind, step] = NEXT_STEPS.find(([wanted]) => blocking.some((it) => it.kind === wanted)) ?? [first.kind];
  const label = labelFor(kind);
  const override = label ? ` A maintainer can overrule this with the label ${code(label)}.` : '';
  return `${step ?? `${describeConcern(first, code)}.`}${override}`;
}

/** `placeOfList` says where the reader finds the list of all concerns. */
export function opening(verdict: Verdict, results: RunResult | undefined, placeOfList = 'at the end'): string {
  const tests = results ? `${describeTotals(totalsOf(results.tests))}.` : 'None ran, as this is only a review.';
  // Two spaces end a line within a paragraph.
  return [verdictLine(verdict), `**Tests:** ${tests}`, `**Next:** ${nextStep(verdict, placeOfList)}`].join('  \n');
}
