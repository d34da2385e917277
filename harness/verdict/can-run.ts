// Can this test run? The one answer, for the runner, for `list` and for the analysis of a change.
import { type CassetteSource, isFromCloud, type Mode } from '../model/result.ts';
import type { RouteName } from '../model/route.ts';
import type { TestCase } from '../model/test.ts';

/** `--allow` takes this word for Go tests that call t.Skip. */
export const ALLOW_SKIPPED = 'skipped';

/** What is known of a test before it runs. */
export interface TestFacts {
  skip: TestCase['skip'];
  /** What makes it manual-only, such as `gpu`. */
  needs: readonly string[];
  /** Such as `requires gpu (inferred: the config sets guest_accelerator)`. */
  needsReason: string;
  /** Undefined where it has no cassette that can be read. */
  cassetteSource: CassetteSource | undefined;
  /** The providers that it uses, and for which neither a version nor a build is known. */
  missingProviders: readonly string[];
  /** A provider that it uses, and that has no endpoint settings. */
  proxyOnlyProvider: string | undefined;
}

export interface Conditions {
  mode: Mode;
  allow: readonly string[];
  route: RouteName;
}

function reasonInGo({ skip }: TestFacts, { mode, allow }: Conditions): string[] {
  if (skip === undefined) return [];
  if (skip.when === 'always' && allow.includes(ALLOW_SKIPPED)) return [];
  if (skip.when === 'cassette' && mode === 'live') return [];
  return [skip.reason];
}

function reasonOfRoute({ proxyOnlyProvider }: TestFacts, { route }: Conditions): string[] {
  if (route === 'proxy' || proxyOnlyProvider === undefined) return [];
  return [`the provider ${proxyOnlyProvider} has no endpoint settings, so it needs the proxy route: run it on Linux`];
}

function reasonOfNeeds({ needs, needsReason, cassetteSource }: TestFacts, { mode, allow }: Conditions): string[] {
  if (needs.every((need) => allow.includes(need))) return [];
  // The emulator has no GPUs and no allowlist, so only a real cloud's cassette shows what such a test is about.
  if (mode === 'replay' && isFromCloud(cassetteSource)) return [];
  return [`manual-only: ${needsReason}`];
}

/** Undefined where the test can run. */
export function whyNotRun(facts: TestFacts, conditions: Conditions): string | undefined {
  const reasons = [
    ...reasonInGo(facts, conditions),
    ...reasonOfRoute(facts, conditions),
    ...reasonOfNeeds(facts, conditions),
    ...facts.missingProviders.map(
      (name) => `the provider ${name} is not configured: pass --provider ${name}=PATH (or =VERSION, or =build:FOLDER)`,
    ),
  ];
  return reasons.length > 0 ? reasons.join('; ') : undefined;
}

/** Whether the test itself asks to be left to people: it needs something special, or it skips itself. */
export const isManual = ({ needs, skip }: TestFacts): boolean =>
  needs.length > 0 || (skip !== undefined && (skip.when !== 'unreadable' || skip.skipsItself === true));

/** The words of `--allow` that a test asks for. */
export const allowancesFor = ({ needs, skip }: Pick<TestFacts, 'needs' | 'skip'>): string[] =>
  skip?.when === 'always' ? [...needs, ALLOW_SKIPPED] : [...needs];

/** The conditions nearest to `wanted` under which the test runs, once it has its providers. Undefined where there are none. */
export function conditionsToRun(facts: TestFacts, wanted: Mode, route: RouteName): Conditions | undefined {
  const mode = facts.skip?.when === 'cassette' ? 'live' : wanted;
  const conditions = { mode, allow: allowancesFor(facts), route };
  return whyNotRun({ ...facts, missingProviders: [] }, conditions) === undefined ? conditions : undefined;
}
