// What `--fail-on` can name, and how much of each a change has.
import { type Findings, undocumentedFields } from '../model/findings.ts';
import type { TestResult } from '../model/result.ts';

type Counter = (findings: Findings, tests: readonly TestResult[]) => number;

const COUNTERS = {
  'breaking-changes': (found) => found.breakingChanges.length,
  'missing-tests': (found) => found.missingTests.flatMap(({ fields }) => fields).length,
  'missing-identity': (found) => found.missingIdentityTests?.length ?? 0,
  'multiple-resources': (found) => found.multipleResources?.length ?? 0,
  'manual-only': (found) => found.manualOnlyCoverage.flatMap(({ fields }) => fields).length,
  'missing-docs': (found) =>
    found.missingDocs.reduce((sum, docs) => sum + (docs.pageExists ? undocumentedFields(docs).length : 1), 0),
  'new-beta-leaks': (found) => found.betaLeaks.flatMap(({ added }) => added).length,
  'beta-leaks': (found) => found.betaLeaks.flatMap(({ fields }) => fields).length,
  'manual-verification': (found) => found.manualVerification.length,
  unreadable: (found) => found.unreadable.length,
  unjudged: (found) => found.unjudged?.length ?? 0,
  'upgrade-not-judged': ({ upgradeTests = [] }) => {
    const judged = upgradeTests.flatMap(({ modules, whyNotJudged }) => (whyNotJudged === undefined ? modules : []));
    return new Set(upgradeTests.flatMap(({ modules }) => modules).filter((it) => !judged.includes(it))).size;
  },
  partial: (_found, tests) => tests.filter(({ status }) => status === 'partial').length,
} satisfies Record<string, Counter>;

export type FindingKind = keyof typeof COUNTERS;
export const FINDING_KINDS = Object.keys(COUNTERS) as FindingKind[];
export const DEFAULT_FAIL_ON: FindingKind[] = [
  'breaking-changes',
  'missing-tests',
  'missing-identity',
  'multiple-resources',
  'missing-docs',
  'new-beta-leaks',
];

export const countFindings = (kind: FindingKind, findings: Findings, tests: readonly TestResult[]): number =>
  COUNTERS[kind](findings, tests);
