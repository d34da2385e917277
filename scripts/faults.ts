// Records against the rough emulator with one more fault in each run, at a seeded request, and counts what must never
// happen. Usage: jiti scripts/faults.ts [RUNS [SEED [FAULT]]], where FAULT keeps only the runs with the fault of that name
import { createHash } from 'node:crypto';
import { type Judged, PROBLEMS, recordBatch } from './faults/batch.ts';
import type { Run } from './faults/cloud.ts';
import { FAULTS, SIGNALS } from './faults/kinds.ts';
import { inScratchFolder } from './tfvcr.ts';

const [count = 1000, seed = 1] = process.argv.slice(2, 4).map(Number);
/** A run spends most of its time in pauses between retries. */
const PROCESSES = 8;

const rounds = [...FAULTS, ...SIGNALS];
const runs = Array.from({ length: count }, (_, index): Run[] => {
  const fault = rounds[index % rounds.length];
  const chance = createHash('sha256').update(`${seed}/${index}`).digest().readUInt32BE();
  return fault ? [{ name: `r${index}`, fault, requestsToPass: chance % fault.within }] : [];
}).flat();

/** The runs of one round share a process, and so its warm provider, except those that a signal ends. */
function batchesOf(round: readonly Run[]): Run[][] {
  const signalled = round.filter(({ fault }) => SIGNALS.includes(fault));
  return [round.filter((run) => !signalled.includes(run)), ...signalled.map((run) => [run])].filter(
    (batch) => batch.length > 0,
  );
}

const isWanted = ({ fault }: Run): boolean => fault.name === (process.argv[4] ?? fault.name);
const waiting: Run[][] = [];
for (let start = 0; start < count; start += rounds.length)
  waiting.push(...batchesOf(runs.slice(start, start + rounds.length).filter(isWanted)));

const judged: Judged[] = [];
async function work(): Promise<void> {
  for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
    const inBatch = await inScratchFolder((cwd) => recordBatch(batch, `${seed}/${batch[0]?.name}`, cwd));
    judged.push(...inBatch);
    for (const { run, result, problems } of inBatch.filter(({ problems }) => problems.length > 0)) {
      console.error(`${run.name}, ${run.fault.name}: ${problems.join(', ')}\n${result?.failure?.message ?? ''}`);
    }
    console.error(`${judged.length} of ${count} runs are done`);
  }
}
await Promise.all(Array.from({ length: PROCESSES }, work));

for (const fault of rounds) {
  const struck = judged.filter(({ run }) => run.fault === fault && run.hasStruck);
  const endings = struck.map(({ result }) => result?.failure?.kind ?? result?.status ?? 'killed');
  const counts = [...new Set(endings)].map((ending) => `${endings.filter((it) => it === ending).length} ${ending}`);
  console.log(`${fault.name}: ${counts.join(', ')}`);
}
const totals = PROBLEMS.map((problem) => `${judged.filter((it) => it.problems.includes(problem)).length} ${problem}`);
console.log(`${judged.length} runs, ${judged.filter(({ run }) => run.hasStruck).length} struck: ${totals.join(', ')}`);
if (judged.some(({ problems }) => problems.length > 0)) process.exitCode = 1;
