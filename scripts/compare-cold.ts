// Replays the same tests with warm providers and with `--cold`, and fails where a verdict differs. A replay passes only
// if it sends each recorded write once, so two passes on one cassette have also sent the same writes.
// Usage: npx jiti scripts/compare-cold.ts [CHECKOUT [OUTPUT_FOLDER [FLAGS OF tfvcr run]]]
// Without a checkout it takes the bundled suites. With one, it takes the cassettes that provider-tests.ts made.
import { join, resolve } from 'node:path';
import { hasPassed, type TestResult } from '../harness/model/result.ts';
import { runTests, testFilesIn } from './provider/checkout.ts';
import { inScratchFolder, ROOT } from './tfvcr.ts';

const [checkout, folder = '.cache/provider-tests', ...flags] = process.argv.slice(2);

function runChosenTests(wayFlags: string[]): Promise<TestResult[]> {
  if (checkout)
    return runTests(resolve(folder), [
      ...testFilesIn(checkout),
      '--allow',
      'gpu,tpu',
      '--go',
      'interpreted',
      ...flags,
      ...wayFlags,
    ]);
  const env = { VCR_PATH: join(ROOT, 'cassettes') };
  return inScratchFolder((scratch) => runTests(scratch, [join(ROOT, 'suites'), ...wayFlags], env));
}

async function replay(way: string, ...wayFlags: string[]): Promise<TestResult[]> {
  const started = performance.now();
  const results = await runChosenTests(wayFlags);
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${way}: ${results.filter(hasPassed).length} of ${results.length} tests replay, in ${seconds} s`);
  return results;
}

const verdictOf = (result: TestResult | undefined): string => result?.failure?.kind ?? result?.status ?? 'absent';
const warm = await replay('warm');
const cold = await replay('cold', '--cold');
const differing = warm.filter((result, index) => verdictOf(result) !== verdictOf(cold[index]));
console.log([`${differing.length} verdicts differ`, ...differing.map(({ name }) => name)].join('\n  '));
if (differing.length > 0 || !warm.some(hasPassed)) process.exitCode = 1;
