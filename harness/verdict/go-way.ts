// Which way a Go test runs.
import type { GoWay, Mode } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { ALLOW_SKIPPED } from './can-run.ts';

export interface WayFacts {
  test: TestCase;
  /** The way in which its cassette was recorded, where it has one. */
  recorded: GoWay | undefined;
  /** Undefined where Go can build it. */
  whyNotCompiled: string | undefined;
  /** Whether the interpreter lacks a provider that the test uses. */
  lacksProvider: boolean;
}

export interface WayConditions {
  go: GoWay | 'auto';
  mode: Mode;
  allow: readonly string[];
}

/** Whether the interpreter would do less than Go, or would only foretell what Go does. */
function leavesOut({ skip, omitted, prerequisites, certainFailure }: TestCase, mode: Mode): boolean {
  const skipsForTfvcr = skip?.when === 'unreadable' || (skip?.when === 'cassette' && mode !== 'live');
  return skipsForTfvcr || [skip?.isAssumed, omitted, prerequisites, certainFailure].some(Boolean);
}

/** A replay takes the way of its cassette, whatever is chosen. It may then be one that cannot be taken. */
export function wayOf(facts: WayFacts, conditions: WayConditions): GoWay {
  const { test, recorded, whyNotCompiled, lacksProvider } = facts;
  const { go, mode, allow } = conditions;
  const isOutgrown = recorded === 'interpreted' && test.skip?.when === 'unreadable';
  if (mode === 'replay' && recorded && !isOutgrown) return recorded;
  if (go !== 'auto') return go;
  // Only the interpreter can pass over a t.Skip.
  const overridesSkip = test.skip?.when === 'always' && allow.includes(ALLOW_SKIPPED);
  if (whyNotCompiled !== undefined || overridesSkip) return 'interpreted';
  const tests = [test, ...(test.go?.together ?? [])];
  return test.isEdited || lacksProvider || tests.some((it) => leavesOut(it, mode)) ? 'compiled' : 'interpreted';
}

/** What remains of the interpreter's reasons to skip a test, once Go runs it. */
export function skipWhenCompiled({ skip, go }: TestCase, obstacle: string | undefined): TestCase['skip'] {
  if (skip?.when === 'always' && !skip.isAssumed) return skip;
  const reason = go?.runsWithin ? `Go runs it as a part of ${go.runsWithin}` : obstacle;
  return reason === undefined ? undefined : { when: 'unreadable', reason };
}
