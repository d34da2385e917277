// Records the bundled suites against the rough emulator by URL, and replays them, once for each seed.
// Usage: jiti scripts/rough-seeds.ts [SEEDS [FIRST SEED]]
import { join } from 'node:path';
import { runTests } from './provider/checkout.ts';
import { withRoughCloud } from './rough-cloud.ts';
import { inScratchFolder, ROOT } from './tfvcr.ts';

const [count = 20, first = 1] = process.argv.slice(2).map(Number);
const SUITES = join(ROOT, 'suites');

async function passesWith(seed: number, folder: string): Promise<boolean> {
  const recorded = await withRoughCloud(String(seed), folder, ({ flags, env }) =>
    runTests(folder, [SUITES, ...flags], env),
  );
  const replayed = await runTests(folder, [SUITES]);
  const failed = [...recorded, ...replayed].filter(({ status }) => status === 'failed').map(({ name }) => name);
  const passed = replayed.filter(({ status }) => status === 'passed');
  console.log(
    `seed ${seed}: ${passed.length} tests record and replay. Failed: ${[...new Set(failed)].join(', ') || 'none'}`,
  );
  return failed.length === 0 && passed.length > 0;
}

let passes = 0;
for (let seed = first; seed < first + count; seed++) {
  if (await inScratchFolder((folder) => passesWith(seed, folder))) passes += 1;
}
console.log(`The bundled suites record and replay for ${passes} of ${count} seeds.`);
process.exitCode = passes === count ? 0 : 1;
