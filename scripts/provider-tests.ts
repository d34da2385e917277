// Records each of the provider's cluster and node pool tests against the emulator, and sorts the results by cause.
// A recording passes only when its replay passes too. With ROUGH=SEED the emulator is the rough one, by URL.
import { resolve } from 'node:path';
import type { TestResult } from '../harness/model/result.ts';
import { runTests, stop, testFilesIn } from './provider/checkout.ts';
import { type Upstream, withRoughCloud } from './rough-cloud.ts';
import { RECORD_FROM_EMULATOR } from './tfvcr.ts';

const [checkout, folder, ...flags] = process.argv.slice(2);
if (!checkout) stop('Usage: npx jiti scripts/provider-tests.ts CHECKOUT [OUTPUT_FOLDER [FLAGS OF tfvcr run]]');

function causeOf({ status, reason = '', failure }: TestResult): string {
  const [unmodelled] = /does not model \w+ \S+/.exec(failure?.message ?? '') ?? [];
  if (unmodelled) return `failed: the emulator ${unmodelled.replaceAll(/\/[^/]*tf-test[^/]*/g, '/…')}`;
  return failure ? `failed: ${failure.kind}` : `${status}: ${reason.replaceAll(/\S+\.go:\d+:? ?/g, '')}`;
}

const output = resolve(folder ?? '.cache/provider-tests');
const files = testFilesIn(checkout);
// Accelerators cost nothing in the emulator.
const record = (upstream: Upstream): Promise<TestResult[]> =>
  runTests(output, [...files, ...upstream.flags, '--allow', 'gpu,tpu', ...flags], upstream.env);
const seed = process.env.ROUGH;
const results = await (seed ? withRoughCloud(seed, output, record) : record({ flags: RECORD_FROM_EMULATOR, env: {} }));

const rest = results.filter(({ status }) => status !== 'passed');
console.log(`${results.length - rest.length} of ${results.length} tests pass in full and replay. See ${output}.`);
for (const cause of [...new Set(rest.map(causeOf))].sort()) {
  const names = rest.filter((result) => causeOf(result) === cause).map(({ name }) => name);
  console.log(`\n${names.length} ${cause}\n${names.map((name) => `  ${name}`).join('\n')}`);
}
