// What became of a test or a command, once its traffic has been taken and kept.
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { failureOf } from '../model/errors.ts';
import type { TestResult, WireChange } from '../model/result.ts';

export interface Outcome
  extends Pick<TestResult, 'failure' | 'notes' | 'cassette' | 'upstream' | 'changes' | 'ignored' | 'replacements'> {
  /** The user stopped it, so its failure says nothing about the test. */
  wasInterrupted?: boolean;
  /** Its recording was kept, and can be verified again without its upstream. */
  canResume?: boolean;
  /** Checks that passed without comparing anything. A pass with any of them is `partial`. */
  unproven?: string[];
  /** Why it ended without a verdict, as at a t.Skip. */
  skipped?: string;
  /** For a Go test, or that of a module. */
  ran?: Pick<TestResult, 'go' | 'providers'>;
}

export const asOutcome = (error: unknown): Outcome => ({ failure: failureOf(error) });

export function redactOutcome(outcome: Outcome, scrubber: Scrubber): Outcome {
  const redact = (text: string): string => scrubber.redact(text);
  const redactValues = ({ recorded, sent, ...change }: WireChange): WireChange => ({
    ...change,
    recorded: recorded && redact(recorded),
    sent: sent && redact(sent),
  });
  const { failure, changes, ignored, notes, unproven, cassette, wasInterrupted, canResume, skipped, ran } = outcome;
  return {
    ran,
    replacements: outcome.replacements,
    skipped: skipped && redact(skipped),
    canResume,
    cassette,
    wasInterrupted,
    failure: failure && { ...failure, message: redact(failure.message), changes: failure.changes?.map(redactValues) },
    changes: changes?.map(redactValues),
    ignored: ignored?.map(redactValues),
    notes: notes?.map(redact),
    unproven: unproven?.map(redact),
  };
}
