// Property tests with a fixed seed, so that a failure repeats.
import fc from 'fast-check';

/** Fails with the smallest input that fast-check finds for which the property is false or throws. */
export function holds(t, property, numRuns = 100) {
  const result = fc.check(property, { seed: 1, numRuns });
  t.equal(fc.defaultReportMessage(result), undefined, `holds for ${result.numRuns} inputs`, {
    error: result.errorInstance?.message,
  });
}
