// The benchmark of docs/figures.md. Usage: npm run bench [-- [compare] [start] [scale] [aliases] [pauses] [memory] [--rounds=N]]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { loadTests } from '../../harness/commands/load-tests.ts';
import { isImportStep, SAMPLE_CONTEXT, type Step } from '../../harness/model/test.ts';
import { ROOT, tfvcr } from '../tfvcr.ts';
import { recordLargeValue, replayPauses, replayTwoConfigurations } from './hard-cases.ts';
import { runPlainly } from './plain-terraform.ts';
import { median, replayCopies, replayRequests, secondsFor } from './scaling.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '1' } },
});

const row = (label: string, figure: string): void => console.log(`${label.padEnd(50)} ${figure}`);

async function succeed(...args: string[]): Promise<void> {
  const { failed, all } = await tfvcr(args, ROOT);
  if (failed) throw new Error(all);
}

const isPlain = (step: Step): boolean =>
  isImportStep(step) || !(step.providers || step.planOnly || step.expectError || step.expectNonEmptyPlan);

async function compare(): Promise<void> {
  const bundled = await loadTests(['suites/gke'], ROOT);
  const tests = bundled
    .filter((test) => test.provider === 'google' && test.steps(SAMPLE_CONTEXT).every(isPlain))
    .slice(0, 10);
  const grep = `^(${tests.map(({ name }) => name).join('|')})$`;
  const replay = (workers: string) => () => succeed('run', 'suites/gke', '--grep', grep, '--concurrency', workers);
  const ways = [() => runPlainly(tests, false), replay('1'), () => runPlainly(tests, true), replay('2')];
  const times = ways.map((): number[] => []);
  // Fills the caches, as any second run finds them.
  await succeed('run', 'suites/gke', '--grep', `^${tests[0]?.name}$`);
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [index, way] of ways.entries()) times[index]?.push(await secondsFor(way));
  }
  const [plain = 0, one = 0, attached = 0, two = 0] = times.map(median);
  row(`(a) ${tests.length} tests as plain terraform commands`, `${plain.toFixed(1)} s`);
  row('(b) the same, with the provider attached', `${attached.toFixed(1)} s`);
  row(
    '(c) tfvcr replay, one worker',
    `${one.toFixed(1)} s: ${(plain / one).toFixed(1)}x (a), ${(attached / one).toFixed(1)}x (b)`,
  );
  row('    two workers', `${two.toFixed(1)} s: ${(one / two).toFixed(2)}x one worker`);
}

async function start(): Promise<void> {
  for (const command of ['--help', 'list']) {
    const times: number[] = [];
    for (let round = 0; round < 7; round++) times.push(await secondsFor(() => succeed(command)));
    row(`tfvcr ${command}`, `${median(times).toFixed(2)} s`);
  }
}

async function scale(): Promise<void> {
  const growth = (small: number, large: number): string =>
    `${small.toFixed(2)} s, ${large.toFixed(2)} s: ${(large / small).toFixed(1)}x`;
  await replayRequests(2000);
  row('2,000 and 20,000 requests', growth(await replayRequests(2000), await replayRequests(20_000)));
  const [few, many] = [await replayCopies(20), await replayCopies(200)];
  row('20 and 200 tests', growth(few.seconds, many.seconds));
  row('peak memory in each quarter of the 200 tests', `${many.peaks.join(', ')} MB`);
}

async function aliases(): Promise<void> {
  for (const { name, cold, warm } of await replayTwoConfigurations(Number(values.rounds))) {
    row(name, `${cold.toFixed(1)} s cold, ${warm.toFixed(1)} s warm: ${(cold / warm).toFixed(1)}x`);
  }
}

async function pauses(): Promise<void> {
  for (const { flags, seconds, megabytes } of await replayPauses()) {
    row(
      `8 tests with a pause, ${flags.join(' ') || 'by default'}`,
      `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB in all`,
    );
  }
}

async function memory(): Promise<void> {
  const [first, again] = await recordLargeValue();
  row("tfvcr's peak memory, recording a 25 MB value", `${first.toFixed(0)} MB`);
  row('the same over an existing cassette', `${again.toFixed(0)} MB`);
}

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, part] of Object.entries({ start, compare, aliases, pauses, memory, scale })) {
  if (positionals.length === 0 || positionals.includes(name)) await part();
}
