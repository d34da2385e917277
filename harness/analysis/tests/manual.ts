// Why presubmit cannot run a test, and the command with which a person can.
import { relative, sep } from 'node:path';
import { requirementsOf } from '../../hcl/requirements.ts';
import type { ManualTest } from '../../model/findings.ts';
import type { TestCase } from '../../model/test.ts';
import { commandForTest, flagsToRun } from '../../text/shell.ts';

export interface Project {
  root: string;
  suites: readonly TestCase[];
  /** With such a cassette, a manual-only test replays like any other. */
  hasCloudCassette(test: TestCase): boolean;
  /** The provider with the change, where it can be run. A binary's name may not say which provider it is. */
  newProvider?: { name?: string; choice: string };
}

/** Undefined for a test that presubmit runs. */
export async function whyManual(
  test: TestCase,
  project: Project,
): Promise<Pick<ManualTest, 'reason' | 'command'> | undefined> {
  const { needs, reason } = await requirementsOf(test);
  if (!test.skip && (needs.length === 0 || project.hasCloudCassette(test))) return undefined;

  const { name = test.provider, choice } = project.newProvider ?? {};
  const file = relative(project.root, test.file).replaceAll(sep, '/');
  const command = commandForTest({ file, name: test.name }, [
    ...flagsToRun(test, needs, 'record'),
    ...(choice === undefined ? [] : ['--provider', `${name}=${choice}`]),
  ]);
  return { reason: test.skip?.reason ?? reason, command };
}
