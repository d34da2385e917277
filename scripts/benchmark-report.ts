// Times `tfvcr report` on real changes to the google provider, with the schemas at hand.
// Usage: npx jiti scripts/benchmark-report.ts [--runs N] CHECKOUT BASE OLD_PROVIDER NEW_PROVIDER [CHECKOUT BASE …]
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Findings } from '../harness/model/findings.ts';
import { countFindings, FINDING_KINDS } from '../harness/verdict/fail-on.ts';
import { median } from './bench/scaling.ts';
import { usageOf } from './tfvcr.ts';

type Measure = Awaited<ReturnType<typeof usageOf>>;

const measure = (cwd: string, args: readonly string[]): Promise<Measure> =>
  usageOf(['report', '--fail-on', 'none', ...args], cwd);

const located = (provider: string): string => (existsSync(provider) ? resolve(provider) : provider);

async function benchmark([checkout = '', base = '', before = '', after = '']: string[], runs: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'tfvcr-benchmark-'));
  const json = join(folder, 'findings.json');
  const args = ['--base', base, '--old-provider', located(before), '--new-provider', located(after)];
  try {
    // This run gets the schemas into tfvcr's cache, and the checkout into the system's.
    await measure(checkout, [...args, '--json', json]);
    const measures: Measure[] = [];
    while (measures.length < runs) measures.push(await measure(checkout, args));
    const findings = JSON.parse(readFileSync(json, 'utf8')) as Findings;
    const [wall, cpu] = (['wall', 'cpu'] as const).map((key) => median(measures.map((one) => one[key])).toFixed(1));
    const peak = Math.max(...measures.map(({ megabytes }) => megabytes)).toFixed(0);
    console.log(`${checkout} against ${base}: ${wall} s wall, ${cpu} s CPU (without git's), ${peak} MB at the peak`);
    console.log(`  ${FINDING_KINDS.map((kind) => `${kind} ${countFindings(kind, findings, [])}`).join(', ')}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
});
if (positionals.length === 0 || positionals.length % 4 !== 0) {
  console.error('Give CHECKOUT BASE OLD_PROVIDER NEW_PROVIDER for each change.');
  process.exit(2);
}
console.log(`Median of ${values.runs} runs on ${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0]}`);
while (positionals.length > 0) await benchmark(positionals.splice(0, 4), Number(values.runs));
