// The user's project, as the analysis of a change needs it.
import type { ManualTest } from '../model/findings.ts';
import type { TestCase } from '../model/test.ts';

export interface Project {
  root: string;
  suites: readonly TestCase[];
  /** The tests in `suites/` of another copy of the project, such as the one that the change starts from. */
  loadSuites(root: string): Promise<TestCase[]>;
  /** The runner's own answer, with the command by which a person can run the test. Undefined where presubmit runs it. */
  whyNotRun(test: TestCase): Promise<Pick<ManualTest, 'reason' | 'command'> | undefined>;
}
