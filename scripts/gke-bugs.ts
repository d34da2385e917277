// Runs a test for each of some bugs of released Google providers against the emulator, on the release with the bug and
// on the one with its fix. Usage: npx jiti scripts/gke-bugs.ts [REGEXP OF NAMES]
import { join } from 'node:path';
import type { TestResult } from '../harness/model/result.ts';
import { BUGS } from './gke-bugs/all.ts';
import type { Bug } from './gke-bugs/bug.ts';
import { runTests, stop } from './provider/checkout.ts';
import { inScratchFolder, ROOT } from './tfvcr.ts';

const SUITE = join(ROOT, 'scripts/gke-bugs/bugs.suite.ts');
const CAUGHT = 'caught';

async function runOn(version: string, { name }: Bug): Promise<TestResult | undefined> {
  const flags = ['--mode', 'live', '--upstream', 'emulator', '--provider', `google=${version}`];
  const [result] = await inScratchFolder((folder) => runTests(folder, [SUITE, '--grep', `^${name}$`, ...flags]));
  return result;
}

/** A failure counts only where it gives the bug's own reason, and the fix ends it. */
async function verdictOn(bug: Bug): Promise<string> {
  const failure = (await runOn(bug.buggy, bug))?.failure;
  if (!failure) return `missed: it does not fail on ${bug.buggy}`;
  if (!bug.reason.test(failure.message)) return `void: it fails on ${bug.buggy} for another reason`;
  const onFix = await runOn(bug.fixed, bug);
  return onFix?.status === 'passed' ? CAUGHT : `void: it does not pass on ${bug.fixed}`;
}

const names = new RegExp(process.argv[2] ?? '');
const bugs = BUGS.filter(({ name }) => names.test(name));
if (bugs.length === 0) stop(`No bug's name matches ${names}.`);

let caught = 0;
for (const bug of bugs) {
  const verdict = await verdictOn(bug);
  if (verdict === CAUGHT) caught++;
  console.log(`${bug.name} (#${bug.fix}, ${bug.buggy} to ${bug.fixed}): ${verdict}`);
}
console.log(`${caught} of ${bugs.length} bugs were caught.`);
process.exitCode = caught === bugs.length ? 0 : 1;
