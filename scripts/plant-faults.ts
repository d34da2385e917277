// Plants one fault at a time between the provider and the emulator, and counts those that the provider's tests catch.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEmulator } from '../harness/emulator/emulator.ts';
import type { Handler } from '../harness/model/exchange.ts';
import type { TestResult } from '../harness/model/result.ts';
import { serveHandler } from '../harness/proxy/serve.ts';
import { runTests, stop, testFilesIn } from './provider/checkout.ts';
import { FAULTS, type Fault, withFault } from './provider/faults.ts';

const [checkout, ...flags] = process.argv.slice(2);
if (!checkout) stop('Usage: npx jiti scripts/plant-faults.ts CHECKOUT [FLAGS OF tfvcr run]');
const files = testFilesIn(checkout);

const FOLDER = '.cache/plant-faults';
const PROJECT = 'planted-faults';
mkdirSync(FOLDER, { recursive: true });
writeFileSync(join(FOLDER, 'tfvcr.config.ts'), `export default { allowedProjects: ['${PROJECT}'] };\n`);

async function runAgainst(upstream: Handler, faults: Fault[]): Promise<TestResult[]> {
  const { url, close } = await serveHandler(upstream);
  const grep = `^TestAccContainer(${faults.map(({ test }) => test).join('|')})$`;
  const args = [...files, '--grep', grep, '--mode', 'live', '--upstream', url, '--go', 'interpreted', ...flags];
  const env = { GOOGLE_PROJECT: PROJECT, GOOGLE_OAUTH_ACCESS_TOKEN: 'made-up' };
  return runTests(FOLDER, args, env).finally(close);
}

const unfaulted = await runAgainst(createEmulator(), FAULTS);

/** A failure counts only where the test passes without the fault, and the fault struck. */
async function verdictOn(fault: Fault): Promise<string> {
  const control = unfaulted.find(({ name }) => name === `TestAccContainer${fault.test}`);
  if (control?.status !== 'passed') return 'void: the test does not pass without the fault';
  let strikes = 0;
  const [result] = await runAgainst(
    withFault(createEmulator(), fault, () => strikes++),
    [fault],
  );
  if (strikes === 0) return 'void: the test never sent the field';
  return result?.failure ? `caught: ${result.failure.message.split('\n')[0]}` : 'missed';
}

let caught = 0;
for (const fault of FAULTS) {
  const verdict = await verdictOn(fault);
  if (verdict.startsWith('caught')) caught++;
  console.log(`${fault.kind} ${fault.field} in ${fault.test}: ${verdict}`);
}
console.log(`${caught} of ${FAULTS.length} faults were caught.`);
