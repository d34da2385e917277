// Records the tests of scripts/chance/ again and again, and replays each recording, with several rounds at once as CPU load.
// Usage: npx jiti scripts/repeat-chance.ts [RECORDINGS [REPLAYS OF EACH [ROUNDS AT ONCE]]]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEmulator } from '../harness/emulator/emulator.ts';
import type { RunResult, TestResult } from '../harness/model/result.ts';
import { serveHandler } from '../harness/proxy/serve.ts';
import { inScratchFolder, ROOT, tfvcr } from './tfvcr.ts';

const [recordings = 10, replays = 5, roundsAtOnce = 5] = process.argv.slice(2).map(Number);
const SUITES = join(ROOT, 'scripts/chance');
const ACCOUNT = { GOOGLE_PROJECT: 'acme-gke-ci' };

const counts = new Map<string, { right: number; all: number }>();

function count(what: string, tests: readonly TestResult[], isRight: (test: TestResult) => boolean): void {
  for (const test of tests) {
    const { right, all } = counts.get(`${test.name} ${what}`) ?? { right: 0, all: 0 };
    counts.set(`${test.name} ${what}`, { right: right + Number(isRight(test)), all: all + 1 });
    if (!isRight(test)) console.error(`${test.name}, where it ${what}: ${test.failure?.message ?? test.status}`);
  }
}

async function runRound(cwd: string): Promise<void> {
  async function run(args: string[], env: Record<string, string> = {}): Promise<TestResult[]> {
    const { exitCode, all } = await tfvcr(['run', ...args, '--concurrency', '3', '--json', 'run.json'], cwd, env);
    if (exitCode === 2) throw new Error(all);
    return (JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')) as RunResult).tests;
  }
  const passes = ({ status }: TestResult): boolean => status === 'passed';
  const isOutOfOrder = ({ failure }: TestResult): boolean => failure?.message.includes('out of order') ?? false;

  writeFileSync(join(cwd, 'tfvcr.config.ts'), `export default { allowedProjects: ['${ACCOUNT.GOOGLE_PROJECT}'] };`);
  const cloud = await serveHandler(createEmulator());
  count(
    'records',
    await run([SUITES, '--mode', 'record', '--upstream', cloud.url], ACCOUNT).finally(cloud.close),
    passes,
  );
  for (let replay = 0; replay < replays; replay++) {
    count('replays', await run([SUITES]), passes);
    count('fails when changed', await run([join(SUITES, 'changed.suite.ts')], { CHANGED: '1' }), isOutOfOrder);
  }
}

let roundsLeft = recordings;
async function takeRounds(): Promise<void> {
  while (roundsLeft > 0) {
    roundsLeft -= 1;
    await inScratchFolder(runRound);
  }
}
await Promise.all(Array.from({ length: roundsAtOnce }, takeRounds));

for (const [what, { right, all }] of [...counts].sort()) console.log(`${what}: ${right} of ${all}`);
if ([...counts.values()].some(({ right, all }) => right < all)) process.exitCode = 1;
