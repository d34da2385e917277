// Replays the same tests of one checkout with Google's own VCR and with tfvcr, in turns. docs/figures.md has the results.
// TEST_BINARY is that of the checkout's container package, built with the GOFLAGS that this script is given.
import { join } from 'node:path';
import { runTests, stop, testFilesIn } from '../provider/checkout.ts';
import { openGoogleVcr } from '../provider/google-vcr.ts';
import { inScratchFolder, RECORD_FROM_EMULATOR } from '../tfvcr.ts';
import { median, secondsFor } from './scaling.ts';

const TESTS = [
  'TestAccContainerCluster_basic',
  'TestAccContainerCluster_withAddons',
  'TestAccContainerCluster_withLoggingConfig',
  'TestAccContainerNodePool_basic',
  'TestAccContainerNodePool_resize',
  'TestAccContainerNodePool_withNodeConfig',
];
const ROUNDS = 3;

const [checkout, binary, provider] = process.argv.slice(2);
if (!checkout || !binary)
  stop('Usage: npx jiti scripts/bench/google-vcr.ts CHECKOUT TEST_BINARY [NAME=PROVIDER_BINARY]');

const ways = { compiled: [] as string[], ...(provider && { interpreted: ['--provider', provider] }) };
const selection = [...testFilesIn(checkout), '--grep', `^(${TESTS.join('|')})$`];

await inScratchFolder(async (folder) => {
  const vcr = await openGoogleVcr(checkout, binary, folder);
  async function theirs(mode: 'RECORDING' | 'REPLAYING', parallel: number): Promise<number> {
    const [passed, seconds] = await vcr.run(mode, TESTS, parallel);
    if (passed.length < TESTS.length) throw new Error(`With Google's VCR only these passed: ${passed.join(', ')}`);
    return seconds;
  }
  async function ours(way: string, flags: string[]): Promise<void> {
    const results = await runTests(join(folder, way), [...selection, '--go', way, ...flags]);
    if (!results.every(({ status }) => status === 'passed')) throw new Error(`Not every ${way} test passed.`);
  }

  try {
    await theirs('RECORDING', 1);
    for (const [way, flags] of Object.entries(ways)) await ours(way, [...flags, ...RECORD_FROM_EMULATOR]);
    const times = new Map<string, number[]>();
    const note = (name: string, seconds: number): void => {
      times.set(name, [...(times.get(name) ?? []), seconds]);
    };
    for (let round = 0; round < ROUNDS; round++) {
      note("Google's VCR", await theirs('REPLAYING', 2));
      for (const [way, flags] of Object.entries(ways)) {
        note(`tfvcr, ${way}`, await secondsFor(() => ours(way, [...flags, '--concurrency', '2'])));
      }
    }
    const baseline = median(times.get("Google's VCR") ?? []);
    for (const [name, seconds] of times) {
      console.log(`${name.padEnd(20)} ${median(seconds).toFixed(1)} s: ${(baseline / median(seconds)).toFixed(1)}x`);
    }
  } finally {
    vcr.close();
  }
});
